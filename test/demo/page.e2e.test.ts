// The page around the views: the keyboard, the theme, small screens, failures, and the self-test.

import { expect, test } from "vitest";
import { ACCENT, eventually, goTo, pixelsOf, shown, shownNumber, useDemo, verdict } from "./site.js";

const visit = useDemo();

test("the keyboard alone reaches a view, picks a tool and paints", async () => {
  const page = await visit("playground?source=", { viewport: { width: 700, height: 900 } });
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Enter");
  await verdict(page);
  await press("Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "ArrowRight", "Shift+Tab", "ArrowLeft", "Space");
  await eventually(() => shownNumber(page, "alive")).toBe(100_200);
});

test("the theme follows the system and then the button, on the canvas too, and is remembered", async () => {
  const page = await visit("decompose", { colorScheme: "dark", reducedMotion: "reduce" });
  const canvas = page.locator("canvas");
  await verdict(page);
  await eventually(async () => (await pixelsOf(canvas)).find([0xff, 0x8a, 0x4c]).length).toBeGreaterThan(400);
  expect(Math.max(...(await pixelsOf(canvas)).at(0.9, 0.27))).toBeLessThan(60);
  await page.getByRole("button", { name: "Dark theme" }).click();
  await eventually(async () => (await pixelsOf(canvas)).find(ACCENT).length).toBeGreaterThan(400);
  await page.reload();
  expect(Math.min(...(await pixelsOf(canvas)).at(0.9, 0.27))).toBeGreaterThan(240);
});

test("with no WebGPU, each view says why, fits 320 px, has a title and starts at the top, and the editor translates", async () => {
  const page = await visit("", { before: "delete Navigator.prototype.gpu", viewport: { width: 320, height: 640 } });
  const titles = new Set();
  for (const link of await page.getByRole("navigation").getByRole("link").all()) {
    await page.evaluate("scrollTo(0, 300)");
    await link.dispatchEvent("click");
    await page.locator("section[data-view]:visible .panel").first().waitFor();
    await eventually(() => link.getAttribute("aria-current")).toBe("page");
    await eventually(() => page.evaluate("scrollY")).toBe(0);
    expect(await page.locator("#no-gpu").innerText()).toContain("This browser has no WebGPU");
    expect(await page.locator("main").innerText()).not.toMatch(/navigator\.gpu|In Node, /);
    expect(await page.evaluate("document.documentElement.scrollWidth"), await page.title()).toBe(320);
    titles.add(await page.title());
  }
  expect(titles.size).toBe(7);

  await goTo(page, "Playground");
  const [run, output] = await Promise.all(
    [".primary:visible", ".output"].map((part) => page.locator(part).boundingBox()),
  );
  expect(output.y - run.y).toBeLessThan(80);
  await page.getByLabel("OpenCL C source").fill("kernel void answer(global int* out) { *out = 6 * 7; }");
  await page.getByLabel("Generated WGSL").scrollIntoViewIfNeeded();
  await eventually(() => page.getByLabel("Generated WGSL").innerText()).toMatch(/out\S* = 42/);
});

test("a view that failed to download can be tried again", async () => {
  const page = await visit("playground?source=", { expected: /Failed to load resource/, reducedMotion: "reduce" });
  await page.getByLabel("OpenCL C source").waitFor();
  await page.context().setOffline(true);
  await goTo(page, "Decompose");
  await page.getByText("could not be downloaded").waitFor();
  await page.context().setOffline(false);
  await page.getByRole("button", { name: "Try again" }).click();
  await page.getByText("Matches the CPU").waitFor();
});

test("the self-test passes on a good device, and reports what a bad one gets wrong", async () => {
  const before = `const { getMappedRange } = GPUBuffer.prototype;
    GPUBuffer.prototype.getMappedRange = function (...args) {
      const range = getMappedRange.apply(this, args);
      if (window.spoils && range.byteLength > 200 && this.usage & GPUBufferUsage.MAP_READ) new Uint8Array(range).fill(1, 0, 200);
      return range;
    };`;
  const page = await visit("self-test", { before, permissions: ["clipboard-read", "clipboard-write"] });
  const reportOf = async (names: string) => {
    await page.getByLabel("Only checks").fill(names);
    await page.getByRole("button", { name: "Start" }).click();
    await eventually(() => shown(page, "state")).toContain(`Finished the checks with "${names}"`);
    return page.getByLabel("Report", { exact: true }).inputValue();
  };
  expect(await reportOf("vector-add")).toMatch(
    /^cleat [\d.]+ self-test\nBrowser: .*Chrome.*\nGPU: \w.*\n\n1 passed, 0 failed/s,
  );
  expect(await reportOf("float cbrt")).toContain("1 passed, 0 failed");
  await page.evaluate("spoils = true");
  expect(await reportOf("vector-add")).toMatch(/0 passed, 1 failed.*\nFAILED case \S+vector-add: \w+\[0\] is /s);
  const report = await reportOf("float cbrt");
  expect(report).toMatch(/\nFAILED math float cbrt: off by /);
  await page.getByRole("button", { name: "Copy report" }).click();
  await eventually(() => page.evaluate("navigator.clipboard.readText()")).toBe(report);
  await page.reload();
  await eventually(() => page.getByLabel("Report", { exact: true }).inputValue()).toBe(report);
});

// Last, since it takes the GPU from every page of this browser.
test("when the GPU process crashes, every open view says so at once, and can start again", async () => {
  const page = await visit("reduction", { viewport: { width: 700, height: 900 }, reducedMotion: "reduce" });
  await verdict(page);
  await goTo(page, "Decompose");
  await verdict(page);
  const browser = await page.context().browser().newBrowserCDPSession();
  await browser.send("Browser.crashGpuProcess");
  await eventually(() => page.locator(".verdict").allTextContents()).toEqual(["Stopped", "Stopped"]);
  expect(await page.locator(".failure:visible").innerText()).toBe(
    "The GPU stopped working, and its buffers were lost.Try again",
  );
  await page.getByRole("button", { name: "Try again" }).click();
  expect(await verdict(page.locator("[data-view=decompose]"))).toMatch(/^Matches the CPU/);
  await eventually(async () => (await pixelsOf(page.locator("canvas:visible"))).find(ACCENT).length).toBeGreaterThan(
    200,
  );
});
