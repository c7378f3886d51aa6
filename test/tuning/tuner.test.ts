// The tuner's decisions, on a pretend device whose times the test sets.

import { expect, test, vi } from "vitest";
import { GPU_TUNING } from "../../src/compiler/target.js";
import { judge } from "../../src/runtime/tuning/trial.js";
import { Tuner } from "../../src/runtime/tuning/tuner.js";

vi.mock("../../src/compiler/passes/tune/choices.js", () => ({
  CHOICES: [
    { groups: 1 / 4 },
    { groups: 1 / 2 },
    ...["idle", "coarsen", "stage-stores", ..."abcdefgh"].map((pass) => ({ skippedPasses: [pass] })),
  ],
}));

const LIMITS = { maxWorkGroupSize: 1024, maxWorkItemSizes: [1024, 1024, 64] };
const GLOBAL = [2 ** 20, 1, 1];
const skips = (shape, pass) => !!shape.tuning?.skippedPasses?.includes(pass);

/** Launches a kernel whose time `millisecondsOf` gives for each shape. Every shape has code of its own. */
async function tune(millisecondsOf, { launches = 3000, timestamps = true, usesGroups = false, global = GLOBAL } = {}) {
  const built = [];
  const variantOf = (shape) => ({
    shape,
    shader: {
      code: JSON.stringify([shape.hot, shape.localSize, shape.tuning?.skippedPasses ?? []]),
      idlePasses: ["idle"],
    },
    excessBuffers: 0,
    pipeline: { build: async () => built.push(shape) },
  });
  const general = variantOf({ args: [], workDim: 1, localSize: [256, 1, 1] });
  const engine = { info: { timestamps, limits: LIMITS }, target: { tuning: GPU_TUNING }, maxGroups: 65535, epoch: 0 };
  const tuner = new Tuner(
    { engine, kernel: { usesGroups }, compileInBackground: async (shape) => variantOf(shape) },
    general,
  );
  tuner.run({ ...general.shape, hot: true });
  for (let launch = 0; launch < launches; launch++) {
    await Promise.resolve();
    if (!tuner.ready) continue;
    const variant = tuner.choose(global, true);
    tuner.launching(variant, global[0])?.(millisecondsOf(variant.shape, launch));
  }
  return { tuner, built, best: tuner.choose(global, false).shape };
}

test("a hot shader that is slower than the general one is dropped", async () => {
  expect((await tune(({ hot }) => (hot ? 1.2 : 1))).best.hot).toBeUndefined();
  expect((await tune(({ hot }) => (hot ? 1 : 1.2))).best.hot).toBe(true);
});

test("gains add up, and a choice that loses is left out", async () => {
  const { best } = await tune(
    (shape) =>
      (shape.hot ? 1 : 2) *
      (skips(shape, "coarsen") ? 0.8 : 1) *
      (skips(shape, "stage-stores") ? 1.3 : 1) *
      (shape.localSize[0] === 128 ? 0.9 : 1),
  );
  expect([skips(best, "coarsen"), skips(best, "stage-stores"), best.localSize]).toEqual([true, false, [128, 1, 1]]);
});

test("a pass that found nothing to do is not tried without", async () => {
  const { built } = await tune(() => 1);
  expect(["idle", "coarsen"].map((pass) => built.some((shape) => skips(shape, pass)))).toEqual([false, true]);
});

test("a smaller group is not used for a range that it would give too many groups", async () => {
  const { tuner } = await tune(({ localSize }) => localSize[0] / 256);
  expect(tuner.choose([64 * 65535, 1, 1], true).shape.localSize).toEqual([64, 1, 1]);
  expect(tuner.choose([64 * 65535 + 1, 1, 1], true).shape.localSize).toEqual([256, 1, 1]);
});

test("a range with too many small groups for one dimension gets them in a folded grid", async () => {
  const { best } = await tune(({ localSize }) => localSize[0] / 256, { global: [2 ** 23, 1, 1] });
  expect([best.localSize, best.folded]).toEqual([[64, 1, 1], true]);
});

test("a kernel that can see its groups keeps their size", async () => {
  const { built } = await tune(({ localSize }) => localSize[0] / 256, { usesGroups: true });
  expect(new Set(built.map(({ localSize }) => localSize[0]))).toEqual(new Set([256]));
});

test.each([
  ["runs for long", 1, {}, 9],
  ["is soon done with", 1, { launches: 60 }, 1],
  ["takes no longer than a launch's overhead", 0.005, {}, 1],
  ["cannot be timed", 1, { timestamps: false }, 1],
])("a kernel that %s gets a bounded number of pipelines", async (_, milliseconds, settings, pipelines) => {
  expect((await tune(() => milliseconds, settings)).built).toHaveLength(pipelines);
});

test.each([
  ["alternates", (launch) => 1 + (launch % 2)],
  ["dwindles", (launch) => 1 + 100 / (launch + 10)],
  ["is rounded to 0.1 ms", (launch) => (launch % 7 < 2 ? 0.1 : 0)],
])("work that %s does not pass for a difference between shaders", async (_, millisecondsAt) => {
  const { best } = await tune((_, launch) => millisecondsAt(launch), { launches: 20000 });
  expect(best).toEqual({ args: [], workDim: 1, localSize: [256, 1, 1], hot: true, tuning: {} });
});

test("one launch that was held up does not decide a trial", () => {
  expect(judge([0.9, 0.91, 50, 0.9, 0.9, 0.89], [1, 1, 1.01, 1, 0.99, 1])).toBe("faster");
});

test("a few rounded times that happen to agree do not decide one either", () => {
  expect(judge([2, 2, 2, 2, 3, 3], [3, 3, 3, 3, 3, 2])).toBe("level");
});
