// A draft shares each emulated operation among its uses, and is replaced once its kernel is launched again.

import { afterAll, expect, test, vi } from "vitest";
import { GPU_TUNING } from "../../src/compiler/target.js";
import { createContext } from "../../src/index.js";
import { overrides } from "../../src/runtime/testing.js";
import { shaderFor } from "../backend/support.js";
import { doubles, mismatches } from "./operands.js";

Object.assign(overrides, { target: { tuning: GPU_TUNING }, specialise: true });
const context = await createContext();
Object.assign(overrides, { target: undefined, specialise: undefined });
afterAll(() => context.release());

const STEPS = "s = s * x - y; y = y * s + x; if (x < y) x = -x; s += x * y; x = (s - x) * y; y = y * y - s * x;";
const SOURCE = `kernel void k(global const double* in, global double* out) {
  double x = in[get_global_id(0)], y = 0.75, s = 3;
  for (int trip = 0; trip <= get_global_id(0) % 2; trip++) { ${STEPS} }
  out[get_global_id(0)] = y;
}`;
// Those statements are JavaScript too.
const reference = new Function(
  "x",
  "last",
  `let y = 0.75, s = 3; for (let t = 0; t <= last; t++) { ${STEPS} } return y;`,
);

const range = { global: 512 };
const operands = doubles(range.global, 1).map((x, i) => (i % 4 ? (i - 200) / 97 : x));

async function newKernel(settings = {}) {
  const kernel = (await context.buildProgram(SOURCE, settings)).createKernel("k");
  const out = context.createBuffer(Float64Array, range.global);
  kernel.setArgs(context.createBuffer(operands), out);
  async function launch(times: number) {
    for (let i = 0; i < times; i++) context.queue.enqueueKernel(kernel, range);
    const results = await context.queue.readBuffer(out);
    expect(mismatches(results, (i) => reference(operands[i], i % 2), operands)).toEqual([]);
  }
  return { kernel, launch, isDraft: () => kernel.wgsl(range).includes("slots[") };
}

test("a draft calls each operation from one place, and a short kernel gets none", () => {
  const { code, isDraft } = shaderFor(SOURCE, { draft: true });
  expect([isDraft, code.match(/(?<!fn )unpacked_(add|mul)\(/g)?.length]).toEqual([true, 2]);
  expect(shaderFor(SOURCE, { draft: true, tuning: { skippedPasses: ["share-doubles"] } }).isDraft).toBeUndefined();
  expect(shaderFor("kernel void k(global double* x) { x[0] *= x[1] * x[2]; }", { draft: true }).isDraft).toBe(false);
});

test("a draft gives exact results, and a second launch has it replaced in the background", async () => {
  const { launch, isDraft } = await newKernel();
  await launch(1);
  expect(isDraft()).toBe(true);
  await launch(1);
  await vi.waitFor(() => expect(isDraft()).toBe(false), { timeout: 60_000 });
  await launch(1);
});

test("a burst of launches does not stay on the draft", async () => {
  const { launch, isDraft } = await newKernel();
  const burst = launch(9);
  expect(isDraft()).toBe(false);
  await burst;
});

test("a kernel that is prepared, or is not to be specialised, gets no draft", async () => {
  const prepared = await newKernel();
  await prepared.kernel.prepare(range);
  expect([prepared.isDraft(), (await newKernel({ specialize: false })).isDraft()]).toEqual([false, false]);
});
