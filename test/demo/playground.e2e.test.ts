// The playground.

import type { Page } from "playwright";
import { expect, test } from "vitest";
import { ACCENT, eventually, isNear, pixelsOf, shown, useDemo } from "./site.js";

const visit = useDemo();
const linkTo = (setup: Record<string, string>) => `playground?${new URLSearchParams(setup)}`;
const cells = (page: Page) => page.locator(".table:visible td").allInnerTexts();
const runLog = (page: Page) => page.locator("[data-log=run]").innerText();

async function finished(page: Page) {
  await page.locator("[data-show=time]:text-matches('time|Finished'), [data-log=run].failed").waitFor();
  expect(await page.locator(".log.failed").allInnerTexts()).toEqual([]);
}

async function run(page: Page) {
  await page.getByRole("button", { name: "Run" }).click();
  await finished(page);
}

test("every example runs, and shows what it computes", async () => {
  const page = await visit("playground");
  const canvas = page.locator("canvas");
  const choose = async (name: string) => {
    await page.getByLabel("Example").selectOption(name);
    await finished(page);
  };
  await finished(page);
  expect(await shown(page, "time")).toMatch(/^(GPU time|Finished in) [\d.,]+ [µm]?s$/);
  const fractal = await pixelsOf(canvas);
  expect(new Set(Array.from({ length: 50 }, (_, i) => String(fractal.at(0.1 + i / 64, 0.5)))).size).toBeGreaterThan(20);

  await choose("Square wave");
  const wave = (await pixelsOf(canvas)).find(ACCENT);
  const heightsAt = (at: number) => wave.filter(({ x }) => Math.abs(x - at) < 0.02).map(({ y }) => y);
  expect(Math.max(...heightsAt(0.15))).toBeCloseTo(0.17, 1);
  expect(Math.min(...heightsAt(0.38))).toBeCloseTo(0.83, 1);

  await choose("Sums in local memory");
  expect(await cells(page)).toEqual(Array.from({ length: 32 }, (_, group) => String(2016 + 4096 * group)));

  await choose("Exact double and printf");
  expect(await cells(page)).toEqual(Array.from({ length: 16 }, (_, n) => String(Math.sqrt(n))));
  expect(await runLog(page)).toMatch(/1\.4142135623730951 as a double.*\n20! is 2432902008176640000/);

  await choose("Pointers, structs and goto");
  expect(await runLog(page)).toContain("word 30 is ebaa, or 0x61616265");

  await choose("Images and samplers");
  expect((await pixelsOf(canvas)).find([247, 242, 230], 2).length).toBeGreaterThan(30_000);
  expect(await page.getByLabel("Example").locator("option:not([hidden])").count()).toBe(6);
});

test("typing underlines errors, and a fix brings WGSL and controls from the signature", async () => {
  const page = await visit(linkTo({ global: "3" }));
  const editor = page.getByLabel("OpenCL C source");
  const source =
    "kernel void ramp(global int2* out, int2 step) {\n  out[get_global_id(0)] = stpe * (int)get_global_id(0);\n}";
  await editor.fill(source);
  expect(await page.locator(".cm-lintRange-error").innerText()).toBe("stpe");
  expect(await page.locator("[data-log=build]").innerText()).toMatch(/^kernel\.cl:2:27: error: .*did you mean 'step'/);

  await editor.fill(source.replace("stpe", "step"));
  await page.getByLabel("step value").fill("10, -1");
  expect(await page.locator(".cm-lintRange-error").count()).toBe(0);
  expect(await page.getByLabel("Generated WGSL").innerText()).toContain("@compute");
  await editor.press("Control+Enter");
  await finished(page);
  expect(await cells(page)).toEqual(["0", "0", "10", "-1", "20", "-2"]);

  for (const [label, text, message] of [
    ["step value", "0.5, 1", /step.*whole number/],
    ["step value", "ten", /^step must be a number/],
    ["Global size", "1e12", /at most 16777216/],
    ["Global size", "-4", /^The global size must be/],
  ] as const) {
    await page.getByLabel(label).fill(text);
    await page.getByRole("button", { name: "Run" }).click();
    await eventually(() => runLog(page)).toMatch(message);
  }
});

test("a buffer of pixels shows as an image, row by row", async () => {
  const source = `kernel void flag(global float4* out) {
    out[get_global_id(1) * 2 + get_global_id(0)] = (float4)(get_global_id(0), get_global_id(1), 0.5f, 1); }`;
  const page = await visit(linkTo({ source, global: "2, 2" }));
  await run(page);
  await page.getByLabel("Image", { exact: true }).check();
  const pixels = await pixelsOf(page.locator("canvas"));
  expect(isNear(pixels.at(0.55, 0.25), [255, 0, 128], 2)).toBe(true);
  expect(isNear(pixels.at(0.45, 0.75), [0, 255, 128], 2)).toBe(true);
});

test("a shared link restores the source and the controls, and launches nothing until Run", async () => {
  const author = await visit(linkTo({ source: "kernel void put(global int* out, int n) { *out = n; } // é & #" }));
  await author.getByLabel("n value").fill("77");
  await author.getByLabel("Global size").fill("1");
  await author.getByRole("button", { name: "Copy link" }).click();

  const before = `window.passes = 0;
    const { beginComputePass } = GPUCommandEncoder.prototype;
    GPUCommandEncoder.prototype.beginComputePass = function (...args) { passes++; return beginComputePass.apply(this, args); };`;
  const page = await visit(new URL(author.url()).hash.slice(1), { before });
  await page.getByText("came from a link").waitFor();
  expect(await page.getByLabel("OpenCL C source").innerText()).toContain("// é & #");
  await page.getByLabel("Plot").check();
  await page.getByLabel("Table").check();
  await page.waitForTimeout(1000);
  expect(await page.evaluate("passes")).toBe(0);
  await run(page);
  expect(await page.evaluate("passes")).toBeGreaterThan(0);
  expect(await cells(page)).toEqual(["77"]);
});

test("HTML in source, errors, controls and printf stays text", async () => {
  const html = "<img id=injected src=x onerror=alert(1)>";
  const source = `#warning ${html}\nkernel void k(int n) { printf("${html}"); }`;
  const page = await visit(linkTo({ source, global: "1", kernel: html, "n.value": html }));
  await eventually(() => page.locator("[data-log=build]").innerText()).toContain(html);
  await page.getByRole("button", { name: "Run" }).click();
  await eventually(() => runLog(page)).toContain(`not "${html}"`);
  await page.getByLabel("n value").fill("1");
  await page.getByRole("button", { name: "Run" }).click();
  await eventually(() => runLog(page)).toBe(html);
  expect(await page.locator("#injected").count()).toBe(0);
});

test("a link opened during a run does not show that run's output", async () => {
  const page = await visit(
    linkTo({ source: 'kernel void k(global int* out) { *out = 5; printf("old"); }', global: "1" }),
  );
  await page.getByText("came from a link").waitFor();
  await page.evaluate(
    (link) => {
      document.querySelector("form").requestSubmit();
      location.hash = link;
    },
    linkTo({ source: "kernel void k(global int* out) { *out = 6; }", global: "1" }),
  );
  await eventually(() => page.locator("#device").innerText()).not.toBe("");
  await page.waitForTimeout(2000);
  expect([await cells(page), await page.locator("[data-log=run]").textContent()]).toEqual([[], ""]);
  await run(page);
  expect(await cells(page)).toEqual(["6"]);
});

test("a dropped file replaces the source", async () => {
  const page = await visit(linkTo({ source: "kernel void old() {}" }));
  const text = "kernel void dropped(global long* out) { out[get_global_id(0)] = 1L << 60; }";
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "mine.cl"));
    return transfer;
  }, text);
  await page.getByLabel("OpenCL C source").dispatchEvent("drop", { dataTransfer });
  await eventually(() => page.getByLabel("OpenCL C source").innerText()).toBe(text);
  await run(page);
  expect(new Set(await cells(page))).toEqual(new Set([String(1n << 60n)]));
});
