// The overview, decompose, reduction and k-d tree views, and the page around them.

import { expect, test } from "vitest";
import {
  ACCENT,
  eventually,
  isNear,
  pixelsOf,
  placeOn,
  shown,
  shownNumber,
  TEAL,
  useDemo,
  VIOLET,
  verdict,
} from "./site.js";

const visit = useDemo();
const mean = (values: number[]) => values.reduce((a, b) => a + b, 0) / values.length;

test("the overview runs three workloads that match the CPU, and shows the bytes moved", async () => {
  const page = await visit("");
  for (const [name, uploaded, downloaded] of [
    ["decompose", /^(32\.8 kB|2\.1 MB)$/, "0 B"],
    ["sum", /^4 MB$/, "4 B"],
    ["search", /^80\d kB$/, expect.stringMatching(/^\d+ B$/)],
  ] as const) {
    const card = page.locator(`[data-workload=${name}]`);
    expect(await verdict(card)).toMatch(/^Matches the CPU/);
    expect(await shown(card, "uploaded")).toMatch(uploaded);
    expect(await shown(card, "downloaded")).toEqual(downloaded);
  }
});

test("decompose draws each part where its keys are large, and moves bytes only on round trips", async () => {
  const page = await visit("decompose");
  expect(await verdict(page)).toMatch(/^Matches the CPU: ([\d,]+) of \1 doubles/);
  expect([await shown(page, "perStep"), await shown(page, "total")]).toEqual(["0 B", "0 B"]);

  await page.getByRole("button", { name: "Pause" }).click();
  const pixels = await pixelsOf(page.locator("canvas"));
  for (const [part, colour] of [ACCENT, TEAL, VIOLET].entries()) {
    const line = pixels.find(colour);
    const swings = line.filter(({ y }) => Math.abs(4 * y - (part + 1.54)) > 0.08);
    expect(line.length).toBeGreaterThan(400);
    expect(line.every(({ y }) => Math.floor(4 * y) === part + 1)).toBe(true);
    expect(Math.floor(3 * mean(swings.map(({ x }) => x)))).toBe(part);
  }

  await page.getByLabel("Round trip").check();
  expect(await verdict(page)).toMatch(/^Matches the CPU/);
  // Seven rows of doubles, down and up again.
  expect(await shown(page, "perStep")).toMatch(/^(115 kB|7\.34 MB)$/);
  expect(await shownNumber(page, "roundTrip")).toBeGreaterThan(0);
  expect(await shownNumber(page, "resident")).toBeGreaterThan(0);
});

test("the solver stops itself sooner for a looser tolerance, and follows the heater", async () => {
  const page = await visit("reduction");
  const [plate, plot] = [page.locator("[data-plot=field]"), page.locator("[data-plot=residual]")];
  const residual = async () => Number(/^Matches the CPU.* (\S+)$/.exec(await verdict(page))?.[1]);
  const decadesDrawn = async () => Math.max(...(await pixelsOf(plot)).find(ACCENT).map(({ y }) => 16 * y - 2));
  expect(await residual()).toBeLessThanOrEqual(1e-8);
  const iterations = await shownNumber(page, "iterations");
  expect(await shownNumber(page, "skipped")).toBeGreaterThan(0);
  expect(await shown(page, "moved")).toBe("0 B");
  expect(await decadesDrawn()).toBeCloseTo(-Math.log10(await residual()), 0);
  expect(isNear((await pixelsOf(plate)).at(0.3, 0.42), ACCENT, 70)).toBe(true);

  await page.getByRole("slider").fill("3");
  expect(await residual()).toBeGreaterThan(1e-4);
  expect(await shownNumber(page, "iterations")).toBeLessThan(iterations * 0.8);
  expect(await decadesDrawn()).toBeCloseTo(-Math.log10(await residual()), 0);

  await plate.click(await placeOn(plate, 0.25, 0.7));
  expect(await residual()).toBeLessThanOrEqual(1e-3);
  expect(
    mean(
      (await pixelsOf(plate))
        .find(ACCENT, 90)
        .filter(({ x }) => x < 0.9 && x > 0.05)
        .map(({ y }) => y),
    ),
  ).toBeGreaterThan(0.6);
});

test("the k-d tree follows the pointer, and uploads only what is painted or erased", async () => {
  const page = await visit("kd-tree");
  const canvas = page.locator("canvas");
  const middleOf = async (axis: "x" | "y") =>
    mean((await pixelsOf(canvas)).find(ACCENT, 20).map((place) => place[axis]));
  const inkAround = async (x: number, y: number) => {
    await canvas.hover(await placeOn(canvas, 0.5, 0.95));
    const pixels = await pixelsOf(canvas);
    return mean(
      Array.from({ length: 100 }, (_, i) => 255 - pixels.at(x + ((i % 10) - 5) / 600, y + (i - 50) / 4000)[0]),
    );
  };
  expect(await verdict(page)).toBe("Matches the CPU: 48 of 48 neighbours, by brute force");
  await eventually(() => shownNumber(page, "alive")).toBe(100_000);
  await canvas.hover(await placeOn(canvas, 0.3, 0.6));
  await eventually(() => middleOf("x")).toBeCloseTo(0.3, 1);
  expect(await middleOf("y")).toBeCloseTo(0.6, 1);

  await page.getByLabel("Paint", { exact: true }).check();
  expect(await inkAround(0.06, 0.1)).toBeLessThan(5);
  await canvas.click(await placeOn(canvas, 0.06, 0.1));
  await eventually(() => shownNumber(page, "alive")).toBe(100_200);
  expect(await shown(page, "uploaded")).toBe("1.6 kB");
  await eventually(() => inkAround(0.06, 0.1)).toBeGreaterThan(10);

  await page.getByLabel("Erase", { exact: true }).check();
  expect(await inkAround(0.5, 0.5)).toBeGreaterThan(50);
  await canvas.click(await placeOn(canvas, 0.5, 0.5));
  await eventually(() => shownNumber(page, "alive")).toBeLessThan(99_000);
  const erased = 100_200 - (await shownNumber(page, "alive"));
  expect(Number.parseFloat(await shown(page, "uploaded"))).toBeCloseTo((4 * erased) / 1000, 0);
  expect(await verdict(page)).toMatch(/^Matches the CPU/);
  await eventually(() => inkAround(0.5, 0.5)).toBeLessThan(5);
});

test("the keyboard alone reaches a view, picks a tool and paints", async () => {
  const page = await visit("playground?source=");
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Enter");
  await verdict(page);
  await press("Tab", "Tab", "Tab", "ArrowRight", "Shift+Tab", "ArrowLeft", "Space");
  await eventually(() => shownNumber(page, "alive")).toBe(100_200);
});

test("the theme follows the system and the button, on the canvas too", async () => {
  const page = await visit("decompose", { colorScheme: "dark", reducedMotion: "reduce" });
  const canvas = page.locator("canvas");
  await verdict(page);
  await eventually(async () => (await pixelsOf(canvas)).find([0xff, 0x8a, 0x4c]).length).toBeGreaterThan(400);
  expect(Math.max(...(await pixelsOf(canvas)).at(0.9, 0.27))).toBeLessThan(60);
  await page.getByRole("button", { name: "Dark theme" }).click();
  await eventually(async () => (await pixelsOf(canvas)).find(ACCENT).length).toBeGreaterThan(400);
  expect(Math.min(...(await pixelsOf(canvas)).at(0.9, 0.27))).toBeGreaterThan(240);
});

test("with no WebGPU, every view explains why and fits a phone, and the editor still translates", async () => {
  const page = await visit("", { before: "delete Navigator.prototype.gpu", viewport: { width: 360, height: 740 } });
  for (const name of ["Overview", "Decompose", "Reduction", "k-d tree", "Playground"]) {
    await page.getByRole("navigation").getByRole("link", { name }).click();
    await page.locator(`section[data-view]:visible .panel`).first().waitFor();
    expect(await page.getByRole("alert").innerText()).toContain("navigator.gpu is missing");
    expect(await page.evaluate("document.documentElement.scrollWidth"), name).toBe(360);
  }
  await page.getByLabel("OpenCL C source").fill("kernel void answer(global int* out) { *out = 6 * 7; }");
  await page.getByLabel("Generated WGSL").scrollIntoViewIfNeeded();
  await eventually(() => page.getByLabel("Generated WGSL").innerText()).toMatch(/out\S* = 42/);
});
