// Data on its way into the playground, and out of it.

import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { button, cells, control, downloaded, drop, editor, enter, inspect, linkTo, run, tryRun } from "./playground.js";
import { ACCENT, eventually, isNear, pixelsOf, TEAL, useDemo } from "./site.js";

const visit = useDemo();
const note = (page) => page.locator("[data-note]").textContent();

test("typed values, expressions and arguments are read as C reads them, and shown exactly", async () => {
  const source = `typedef struct { ulong id; float weight; } Tag;
    kernel void scale(global Tag* tags, Tag tag, float factor, global float* x) {
      x[get_global_id(0)] *= factor;
      tags[0] = tag;
    }`;
  const page = await visit(linkTo(source));
  await enter(page, {
    "x starts as": "1,2,8230452",
    "Step 1 argument factor": "1.5f",
    "Step 1 argument tag": '{"weight": 0.1, "id": 9007199254740993}',
    "tags starts as": "{1, 2}, {18446744073709551615UL, -0.0}",
    "Step 1 global size": "3",
  });
  expect(await run(page)).toBe("1.5 3 12345678");
  expect(await inspect(page, "tags")).toBe("9007199254740993 0.1 18446744073709551615 -0");
  expect(await page.locator(".table thead").innerText()).toMatch(/id\s+weight/);

  await enter(page, { "Buffer to show": "x", "x starts as": "2 * i", "Step 1 global size": "1,024" });
  await run(page);
  await enter(page, { "First index to show": "1021" });
  expect(await cells(page)).toBe("3063 3066 3069");
  await button(page, "Previous page").click();
  expect(await cells(page)).toMatch(/^2295 2298 /);

  for (const [label, text, message] of [
    ["x size", "1,2,3", /is a list. Values go in the box "Starts as"/],
    ["x starts as", "2 * j", /the expression for x:1:5: error/],
    ["Step 1 argument x", "1, 2", /is not a buffer's name/],
    ["Step 1 argument factor", "ten", /^Step 1, factor: The type float takes one number/],
    ["Step 1 global size", "65,536", /could mean 65536 or 65 x 536/],
    ["Step 1 global size", "1e12", /buffers of up to 268 MB/],
  ] as const) {
    await enter(page, { [label]: text });
    expect(await tryRun(page)).toMatch(message);
    await enter(page, { [label]: "" });
  }
});

test("CSV and binary files fill buffers and outlast a reload, and outputs download", async () => {
  const source =
    "kernel void add(global const float2* a, global const int* b, global float2* sum) { int i = get_global_id(0); sum[i] = a[i] + b[i]; }";
  const page = await visit(linkTo(source));
  await drop(editor(page), { "points.csv": Buffer.from("\ufeffY;X\r\n0,5;1\r\n2;3\r\n\r\n", "utf16le") });
  await eventually(() => note(page)).toBe("a now starts as points.csv.");
  await control(page, "b file").setInputFiles({
    name: "b.bin",
    mimeType: "",
    buffer: Buffer.from(Int32Array.of(10, 20).buffer),
  });
  await button(page, "Remove the file from b").waitFor();
  await page.reload();
  expect(await run(page)).toBe("11 10.5 23 22");
  expect(await editor(page).innerText()).toBe(source);
  expect(String(await downloaded(page, "CSV"))).toBe("x,y\r\n11,10.5\r\n23,22\r\n");
  expect(await downloaded(page, "Binary")).toEqual(Buffer.from(Float32Array.of(11, 10.5, 23, 22).buffer));

  await drop(page.locator("[data-buffer=b]"), { "odd.raw": new Uint8Array(7) });
  await page.getByText("odd.raw", { exact: true }).waitFor();
  expect(await tryRun(page)).toMatch(/^odd\.raw, for b: Its 7 bytes are not a whole number of int/);
  await drop(editor(page), { "broken.png": "no picture" });
  await eventually(() => note(page)).toMatch(/^broken\.png is damaged/);
});

test("a dropped picture fills an image of an integer format, and the result shows and downloads as a picture", async () => {
  const source = `kernel void invert(read_only image2d_t input, write_only image2d_t output) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(output, at, 255 - read_imageui(input, at)); }`;
  const picture = new PNG({ width: 2, height: 2 });
  picture.data.set([255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 10, 20, 30, 255]);
  const page = await visit(linkTo(source));
  await drop(editor(page), { "photo.png": PNG.sync.write(picture) });
  await eventually(() => note(page)).toBe("input now starts as photo.png.");
  await enter(page, { "input channel type": "UNSIGNED_INT8", "output channel type": "UNSIGNED_INT16" });
  expect(await run(page)).toBe("0 255 255 0 255 0 255 0 255 255 0 0 245 235 225 0");
  await control(page, "Image").check();
  const pixels = await pixelsOf(page.locator("canvas"));
  expect([isNear(pixels.at(0.55, 0.25), [255, 0, 255], 2), isNear(pixels.at(0.45, 0.75), [255, 255, 0], 2)]).toEqual([
    true,
    true,
  ]);
  expect([...PNG.sync.read(await downloaded(page, "PNG")).data.subarray(12)]).toEqual([245, 235, 225, 255]);
});

test("the plot shows every lane, and a spike at one point in 100,000", async () => {
  const source =
    "kernel void spike(global float2* out) { int i = get_global_id(0); out[i] = (float2)(i == 25001, -(i == 75003)); }";
  const page = await visit(linkTo(source, { steps: [{ kernel: "spike", global: "100000" }], shownAs: "plot" }));
  expect(await tryRun(page)).toBe("");
  const pixels = await pixelsOf(control(page, "The plot"));
  const tips = [pixels.find(ACCENT).filter(({ y }) => y < 0.1), pixels.find(TEAL).filter(({ y }) => y > 0.9)];
  expect(tips.map((tip) => tip[0].x.toFixed(2))).toEqual(["0.25", "0.75"]);
  await button(page, "x").click();
  expect(await page.locator(".plot span").allTextContents()).toEqual(["0", "-1"]);
});

test("HTML in source, errors, controls, file names and printf stays text", async () => {
  const html = "<img id=injected src=x onerror=alert(1)>";
  const source = `#warning ${html}\nkernel void k(int n, global int* x) { printf("${html}"); }`;
  const page = await visit(linkTo(source, { steps: [{ kernel: "k", global: "1", "arg n": html }, { kernel: html }] }));
  expect(await tryRun(page)).toContain(`not "${html}"`);
  expect(await page.locator("[data-log=build]").innerText()).toContain(html);
  await button(page, "Remove step 2").click();
  await enter(page, { "Step 1 argument n": "1" });
  await drop(editor(page), { [`${html}.csv`]: "5" });
  await eventually(() => note(page)).toContain(html);
  expect(await run(page)).toBe("5");
  expect(await page.locator("[data-log=printed]").innerText()).toBe(html);
  expect(await page.locator("#injected").count()).toBe(0);
});
