// The playground keeps edits, and opens links and files.

import { expect, test } from "vitest";
import { button, cells, control, drop, editor, enter, linkTo, run, runLog } from "./playground.js";
import { addressOf, eventually, goTo, useDemo, WATCH_GPU } from "./site.js";

const visit = useDemo();
const PUT = "kernel void put(global int* out, int value) { *out = value; } // é & #";

test("edits outlast a reload, Back after Copy link, an example, a file and another tab", async () => {
  const page = await visit(linkTo(PUT));
  const expectEdit = async (value: string, comment: string) => {
    await eventually(() => control(page, "Step 1 argument value").inputValue()).toBe(value);
    expect(await editor(page).innerText()).toBe(PUT + comment);
  };
  await enter(page, { "Step 1 argument value": "7" });
  await editor(page).fill(`${PUT} one`);
  await page.reload();
  await expectEdit("7", " one");

  await button(page, "Copy link").click();
  await goTo(page, "Playground");
  await editor(page).fill(`${PUT} two`);
  await page.goBack();
  await expectEdit("7", " two");
  await page.reload();
  await expectEdit("7", " two");

  const saved = await control(page, "Program").inputValue();
  await enter(page, { Program: "Square wave" });
  await drop(editor(page), { "mine.cl": "kernel void mine() {}" });
  await eventually(() => editor(page).innerText()).toBe("kernel void mine() {}");
  await enter(page, { Program: saved });
  await expectEdit("7", " two");

  // A kernel that is renamed keeps its step.
  await page.evaluate((key) => localStorage.setItem(key, localStorage[key].replace(" two", " by another tab")), saved);
  await editor(page).fill(PUT.replace("put", "store"));
  await eventually(() => control(page, "Step 1 kernel").inputValue()).toBe("store");
  expect(await control(page, "Step 1 argument value").inputValue()).toBe("7");
  await enter(page, { Program: saved });
  await expectEdit("7", " by another tab");

  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Delete").click();
  expect(await page.locator("optgroup[label='Your programs'] option").allTextContents()).toEqual([
    expect.stringMatching(/^store/),
    expect.stringMatching(/^mine/),
  ]);
});

test("where the storage is full, the page says so and asks before it drops an edit", async () => {
  const page = await visit(linkTo(PUT), { before: "Storage.prototype.setItem = () => { throw new Error('full'); }" });
  await editor(page).fill(`${PUT} kept`);
  await page.getByText("not being saved").waitFor();
  page.once("dialog", (dialog) => dialog.dismiss());
  await enter(page, { Program: "Square wave" });
  expect(await editor(page).innerText()).toBe(`${PUT} kept`);
});

test("a link brings the source, its headers and the controls, and runs nothing until Run", async () => {
  const author = await visit(linkTo(""));
  await drop(editor(author), { "put.cl": `#include "two.h"\n${PUT.replace("= value", "= TWO * value")}` });
  await author.getByText("'two.h' file not found; drop it on this page").waitFor();
  await drop(editor(author), { "two.h": "#define TWO 2" });
  await enter(author, { "Step 1 argument value": "77", "Step 1 global size": "1" });
  await button(author, "Copy link").click();

  const page = await visit(new URL(author.url()).hash.slice(1), { before: WATCH_GPU });
  await page.getByText("came from a link").waitFor();
  expect(await editor(page).innerText()).toContain("// é & #");
  await control(page, "Plot").check();
  await control(page, "Table").check();
  await page.reload();
  await page.getByText("came from a link").waitFor();
  expect(await page.evaluate("devices.length")).toBe(0);
  expect(await run(page)).toBe("154");

  // A link that arrives during a run does not show that run's output. This one describes a single launch.
  const single = new URLSearchParams({
    source: PUT,
    global: "1",
    "value.value": "6",
    "out.length": "2",
    "out.fill": "index",
  });
  await page.evaluate(async (link) => {
    document.querySelector("form").requestSubmit();
    await undefined;
    location.hash = link;
  }, `playground?${single}`);
  await page.getByText("came from a link").waitFor();
  await page.waitForTimeout(300);
  expect([await page.locator(".stage").innerText(), await runLog(page)]).toEqual(["Press Run to see the output.", ""]);
  await button(page, "Run").click();
  expect(await cells(page)).toBe("6 1");

  await page.goto(addressOf(linkTo(PUT).slice(0, -8)));
  await page.getByText("damaged or cut short").waitFor();
  expect(await editor(page).innerText()).toBe(PUT);
});
