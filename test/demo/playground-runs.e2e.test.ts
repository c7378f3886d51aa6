// The playground's steps, its buffers that last, its defaults, and runs that go wrong.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  button,
  cells,
  control,
  editor,
  enter,
  inspect,
  linkTo,
  outcome,
  report,
  run,
  runLog,
  tryRun,
} from "./playground.js";
import { eventually, isNear, pixelsOf, useDemo, WATCH_GPU } from "./site.js";

const visit = useDemo();

const KEYS = `
  kernel void set_keys(global int* keys) { int i = get_global_id(0); keys[i] = 10 * (i + 1); }
  kernel void use_keys(global const int* keys, global int* results) { int i = get_global_id(0); results[i] += keys[i]; }`;

test("the README's example comes first, and every example shows what it computes", async () => {
  const page = await visit("playground");
  const choose = async (name: string) => {
    await enter(page, { Program: name });
    expect(await outcome(page), name).toBe("");
  };
  const printed = () => page.locator("[data-log=printed]").innerText();
  expect(await cells(page)).toBe("1000 2000 4000 8000");
  const kernels = (await editor(page).innerText()).replace(/\/\/.*|\s/g, "");
  expect(readFileSync("README.md", "utf8").replace(/\s/g, "")).toContain(kernels);
  await eventually(() => report(page)).toMatch(/^1,001 launches in .* uploaded 32 B and downloaded 0 B/);
  expect(await run(page)).toBe("2000 4000 8000 16000");
  expect(await report(page)).toMatch(/uploaded 0 B .* kept x, keys, sums/);

  await choose("Game of Life");
  expect((await pixelsOf(page.locator("canvas"))).find([255, 245, 204], 2).length).toBeGreaterThan(5000);
  await choose("Mandelbrot set");
  const fractal = await pixelsOf(page.locator("canvas"));
  expect(new Set(Array.from({ length: 50 }, (_, i) => String(fractal.at(0.1 + i / 64, 0.5)))).size).toBeGreaterThan(20);
  await choose("Square wave");
  expect(Number(await page.getByTitle("The greatest value").innerText())).toBeCloseTo(1.18, 2);
  await choose("Sums in local memory");
  expect(await cells(page)).toBe(Array.from({ length: 32 }, (_, group) => 2016 + 4096 * group).join(" "));
  await choose("Particles in structs");
  expect(await cells(page)).toMatch(/^\S+ 14\.6875 \S+ -10 18446744073709551615 /);
  await choose("Exact double and printf");
  expect(await cells(page)).toBe(Array.from({ length: 16 }, (_, n) => Math.sqrt(n)).join(" "));
  expect(await printed()).toMatch(/1\.4142135623730951 as a double.*\n20! is 2432902008176640000/);
  await choose("Pointers, structs and goto");
  expect(await printed()).toContain("word 30 is ebaa, or 0x61616265");
  await choose("Images and samplers");
  const swirl = await pixelsOf(page.locator("canvas"));
  expect([swirl.at(0.06, 0.04), swirl.at(0.11, 0.04)].map((pixel) => isNear(pixel, [247, 242, 230], 2))).toEqual([
    true,
    false,
  ]);
  expect(await control(page, "Program").locator("optgroup option").count()).toBe(9);
});

test("buffers last between kernels and runs until they are reset, and show as they were after any step", async () => {
  const page = await visit(linkTo(KEYS));
  await enter(page, { "Step 1 global size": "4" });
  expect(await run(page, "Run step 1 alone")).toBe("10 20 30 40");
  for (const _ of [1, 2]) await run(page, "Run step 2 alone");
  expect(await run(page, "Run step 2 alone")).toBe("30 60 90 120");

  await button(page, "Reset all").click();
  await enter(page, { "Step 2 repeats": "3", "Rounds of all steps": "2" });
  await button(page, "Add a step").click();
  expect(await run(page)).toBe("80 160 240 320");
  expect(await report(page)).toMatch(/^10 launches/);
  expect(await inspect(page, "results", "after step 2")).toBe("70 140 210 280");
  expect(await inspect(page, "results", "before the last round")).toBe("40 80 120 160");

  // One step that is switched to another kernel still finds the keys, though no step writes them.
  await button(page, "Remove step 3").click();
  await button(page, "Remove step 2").click();
  await button(page, "Reset results").click();
  await enter(page, { "Rounds of all steps": "", "Step 1 kernel": "use_keys", "Step 1 global size": "2" });
  expect(await run(page)).toBe("10 20");
  expect(await inspect(page, "keys")).toBe("10 20 30 40");
});

test("the defaults suit the program: local memory, structs, random numbers, sizes and the view", async () => {
  const page = await visit("playground");
  await enter(page, { Program: "Mandelbrot set" });
  await editor(page).fill(`
    typedef struct { float a; long b; } Pair;
    kernel void flip(global const float* u, global const float* v, local long4* tile, int n, global Pair* pixels) {
      int i = get_global_id(0), me = get_local_id(0);
      tile[me] = i + n;
      barrier(CLK_LOCAL_MEM_FENCE);
      pixels[i] = (Pair){u[i] == v[i], tile[get_local_size(0) - 1 - me].w};
    }`);
  await enter(page, { "u starts as": "random()", "v starts as": "random()" });
  expect(await control(page, "Step 1 global size").inputValue()).toBe("");
  await enter(page, { "Step 1 global size": "128", "Step 1 local size": "128" });
  expect(await run(page)).toBe(Array.from({ length: 128 }, (_, i) => `0 ${255 - i}`).join(" "));
  const random = (await inspect(page, "u")).split(" ").map(Number);
  expect(random.every((value) => value >= 0 && value < 1)).toBe(true);
  expect(random.reduce((a, b) => a + b) / 128).toBeCloseTo(0.5, 0.7);

  await editor(page).press("Control+z");
  await eventually(() => control(page, "Step 1 argument limit").inputValue()).toBe("300");

  await editor(page).fill("kernel void grid(global int* out, int width) { out[get_global_id(1) * width] = 1; }");
  await eventually(() => control(page, "Step 1 argument width").getAttribute("placeholder")).toBe("128");
  expect(await control(page, "Step 1 global size").getAttribute("placeholder")).toBe("128 × 128");
});

test("a failed run shows its error and its printf text in view, and no old table", async () => {
  const source = `kernel void put(global int* out, int at) { out[at] = 999; if (get_local_id(0) + get_group_id(0) == 0) printf("at %d", at); }`;
  const page = await visit(linkTo(source, { steps: [{ kernel: "put", global: "8" }] }), {
    viewport: { width: 320, height: 640 },
  });
  expect(await run(page)).toBe("0 999 0 0 0 0 0 0");
  await enter(page, { "Step 1 argument at": "1,000" });
  expect(await tryRun(page, "Run step 1 alone")).toMatch(/kernel\.cl:1.*1000/);
  expect(await page.locator(".table").count()).toBe(0);
  expect(await page.locator("[data-log=printed]").innerText()).toBe("at 1000");
  for (const log of ["run", "printed"]) {
    const { y, height } = await page.locator(`[data-log=${log}]`).boundingBox();
    expect(y >= 0 && y + height <= 640, log).toBe(true);
  }
  expect(await inspect(page, "out")).toBe("0 999 0 0 0 0 0 0");

  await enter(page, { "Step 1 argument at": "2", "Step 1 local size": "3" });
  expect(await tryRun(page)).toMatch(/^Step 1: .*divide/);
  await editor(page).fill(source.replace("out[at]", "otu[at]"));
  expect(await tryRun(page)).toMatch(/does not build.*did you mean 'out'/s);
  expect(await page.locator(".cm-lintRange-error").innerText()).toBe("otu");
});

test("a run that does not end says so and can be stopped, and a lost device is noticed, with the program kept", async () => {
  // A real endless kernel would hold the machine's cores until the browser's watchdog fired.
  const before = `${WATCH_GPU}
    for (const [{ prototype }, name] of [[GPUBuffer, "mapAsync"], [GPUQueue, "onSubmittedWorkDone"]]) {
      const original = prototype[name];
      prototype[name] = function (...args) { return window.hangs ? new Promise(() => {}) : original.apply(this, args); };
    }`;
  const page = await visit(linkTo(KEYS, { steps: [{ kernel: "set_keys", global: "2" }] }), { before });
  await run(page);
  await page.evaluate("hangs = true");
  await button(page, "Run").click();
  await page.getByText("may have an endless loop").waitFor();
  await button(page, "Stop").click();
  expect(await runLog(page)).toMatch(/^Stopped/);
  await page.evaluate("hangs = false");
  expect(await run(page)).toBe("10 20");

  await page.evaluate("devices.at(-1).destroy()");
  await eventually(() => runLog(page)).toMatch(/^The GPU stopped working.*Press Run/);
  expect(await run(page)).toBe("10 20");
});
