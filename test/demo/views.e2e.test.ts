// The overview, decompose, reduction, k-d tree and flock views.

import { expect, test } from "vitest";
import {
  ACCENT,
  eventually,
  goTo,
  isNear,
  pixelsOf,
  placeOn,
  shown,
  shownNumber,
  TEAL,
  useDemo,
  VIOLET,
  verdict,
  WATCH_GPU,
} from "./site.js";

const visit = useDemo();
const mean = (values: number[]) => values.reduce((a, b) => a + b, 0) / values.length;

/** Waits until the page makes no call on the GPU for a while. */
async function expectGpuToRest(page) {
  const callsInAWhile = () =>
    page.evaluate(
      "(async (before) => (await new Promise((done) => setTimeout(done, 500)), queueCalls - before))(queueCalls)",
    );
  await eventually(callsInAWhile).toBe(0);
}

test("the overview runs three workloads that match the CPU, but only while it is in view", async () => {
  const page = await visit("", { before: WATCH_GPU });
  await page.locator(".verdict[data-state]").first().waitFor();
  await page.evaluate("location.hash = 'playground?source='");
  await page.locator("[data-workload=decompose] .verdict[data-state=match]").waitFor({ state: "attached" });
  await expectGpuToRest(page);
  expect(await page.locator("[data-workload=search] .verdict").textContent()).toBe("Waiting…");
  await goTo(page, "Overview");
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
  const page = await visit("decompose", { before: WATCH_GPU });
  expect(await verdict(page)).toMatch(/^Matches the CPU: ([\d,]+) of \1 doubles/);
  expect([await shown(page, "perStep"), await shown(page, "total")]).toEqual(["0 B", "0 B"]);

  // Each step is two dispatches, and each frame adds one to draw.
  const [said, counted] = await page.evaluate(`(async () => {
    const [start, before] = [performance.now(), dispatches];
    await new Promise((done) => setTimeout(done, 1500));
    const text = document.querySelector("[data-show=resident]").textContent;
    return [Number(text.replaceAll(",", "")), (500 * (dispatches - before)) / (performance.now() - start)];
  })()`);
  expect(said).toBeLessThan(1.5 * counted);

  await page.getByRole("button", { name: "Pause" }).click();
  await expectGpuToRest(page);
  const pixels = await pixelsOf(page.locator("canvas"));
  for (const [part, colour] of [ACCENT, TEAL, VIOLET].entries()) {
    const line = pixels.find(colour);
    const swings = line.filter(({ y }) => Math.abs(4 * y - (part + 1.54)) > 0.08);
    expect(line.length).toBeGreaterThan(400);
    expect(line.every(({ y }) => Math.floor(4 * y) === part + 1)).toBe(true);
    expect(Math.floor(3 * mean(swings.map(({ x }) => x)))).toBe(part);
  }

  const paused = await page.evaluate("dispatches");
  await page.getByRole("button", { name: "Check again" }).click();
  await page.getByLabel("Round trip").check();
  expect(await verdict(page)).toMatch(/^Matches the CPU/);
  expect(await page.evaluate("dispatches")).toBe(paused);

  await page.getByRole("button", { name: "Resume" }).click();
  // Seven rows of doubles, down and up again.
  await eventually(() => shown(page, "perStep")).toMatch(/^(115 kB|7\.34 MB)$/);
  expect(await shownNumber(page, "roundTrip")).toBeGreaterThan(0);
  expect(await shownNumber(page, "resident")).toBeGreaterThan(0);
  await page.evaluate("location.hash = 'playground?source='");
  await expectGpuToRest(page);
});

test("the solver stops itself sooner for a looser tolerance, and follows the heater", async () => {
  const page = await visit("reduction", { hasTouch: true });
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

  const heaterHeight = async () => {
    expect(await residual()).toBeLessThanOrEqual(1e-3);
    const warm = (await pixelsOf(plate)).find(ACCENT, 90).filter(({ x, y }) => Math.min(x, y, 1 - x, 1 - y) > 0.05);
    return mean(warm.map(({ y }) => y));
  };
  await plate.tap(await placeOn(plate, 0.25, 0.7));
  expect(await heaterHeight()).toBeGreaterThan(0.6);
  await plate.hover(await placeOn(plate, 0.25, 0.1));
  await plate.press("ArrowLeft");
  expect(await heaterHeight()).toBeGreaterThan(0.6);

  // A finger that is dragged over the plate scrolls the page.
  await page.setViewportSize({ width: 320, height: 640 });
  const { x, y } = await plate.boundingBox();
  const touch = await page.context().newCDPSession(page);
  for (const [type, down] of [
    ["touchStart", 200],
    ["touchMove", 150],
    ["touchMove", 100],
    ["touchMove", 50],
    ["touchEnd"],
  ]) {
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints: down ? [{ x: x + 100, y: y + down }] : [] });
  }
  await eventually(() => page.evaluate("scrollY")).toBeGreaterThan(50);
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

test("the k-d tree takes whole strokes, says when it is full, and can be emptied", async () => {
  const page = await visit("kd-tree", { viewport: { width: 400, height: 800 } });
  const canvas = page.locator("canvas");
  /** Draws lines in one stroke, with no reports of the pointer between their ends. */
  const stroke = async (tool: string, places: number[][]) => {
    await page.getByLabel(tool, { exact: true }).check();
    await canvas.evaluate((canvas, places) => {
      const { x, y, width, height } = canvas.getBoundingClientRect();
      for (const [at, [across, down]] of [...places, places.at(-1)].entries()) {
        const where = { clientX: x + across * width, clientY: y + down * height };
        canvas.dispatchEvent(new PointerEvent("pointermove", { ...where, buttons: Number(at < places.length) }));
      }
    }, places);
  };
  const rows = (count: number) =>
    Array.from({ length: 2 * count }, (_, at) => [((at + 1) >> 1) % 2, (at >> 1) / (count - 1)]);
  await verdict(page);
  // The canvas fills only if the erased points give up their room.
  await stroke("Erase", [[0.5, 0.9]]);
  const full = page.getByText("The canvas is full");
  while (!(await full.isVisible())) {
    await stroke("Paint", rows(2));
    await eventually(() => shown(page, "edit")).toMatch(/^\+/);
  }
  await eventually(() => shown(page, "alive")).toMatch(/^(125|500),000$/);
  await eventually(() => verdict(page)).toMatch(/^Matches the CPU: 48 of 48/);

  const all = await shown(page, "alive");
  await stroke("Erase", rows(15));
  await eventually(() => shown(page, "alive")).toBe("0");
  expect(await shown(page, "edit")).toBe(`−${all}`);
  await eventually(() => verdict(page)).toBe("Matches the CPU: the tree is empty");

  await stroke("Paint", [
    [0.1, 0.5],
    [0.9, 0.5],
  ]);
  await eventually(() => shownNumber(page, "alive")).toBeGreaterThan(10_000);
  expect(await shown(page, "edit")).toBe(`+${await shown(page, "alive")}`);
  const gaps = async () => {
    const pixels = await pixelsOf(canvas);
    const isBlank = (x) =>
      Array.from({ length: 11 }, (_, i) => pixels.at(x, 0.475 + i / 200)[0]).every((red) => red > 245);
    return Array.from({ length: 60 }, (_, i) => 0.15 + i / 100).filter(isBlank);
  };
  await eventually(gaps).toEqual([]);
});

test("the flock moves on the GPU alone, and its tree follows it", async () => {
  const page = await visit("flock", { viewport: { width: 700, height: 900 } });
  const pause = page.locator("[name=pause]");
  const birds = async () => (await pixelsOf(page.locator("canvas"))).find(TEAL, 60).map(({ x, y }) => `${x} ${y}`);
  expect(await verdict(page)).toBe("Matches the CPU: 512 of 512 neighbours, by brute force");
  await pause.click();
  const [before, steps] = [new Set(await birds()), await shownNumber(page, "steps")];
  expect(before.size).toBeGreaterThan(1000);
  await pause.click();
  await eventually(() => shownNumber(page, "steps")).toBeGreaterThan(steps + 5);
  await pause.click();
  await page.getByRole("button", { name: "Check again" }).click();
  expect(await verdict(page)).toMatch(/^Matches the CPU: 512 of 512/);
  expect((await birds()).filter((place) => !before.has(place)).length).toBeGreaterThan(before.size / 2);
  expect(await shown(page, "moved")).toBe("0 B");
});
