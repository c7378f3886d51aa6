// Unrolled loops, against plain JavaScript.

import { describe, expect, test } from "vitest";
import { runKernel } from "../support/gpu.js";
import { filled } from "./hardware.js";

describe("a loop unrolled in part", () => {
  const BOUNDS = [
    [0, 0, 1],
    [5, 3, 1],
    [0, 7, 1],
    [0, 8, 1],
    [-20, 21, 3],
    [2 ** 31 - 100, 2 ** 31 - 8, 7],
    [-(2 ** 31), 2 ** 30, 2 ** 26],
  ];

  const HOLDS = {
    "<": (i, end) => i < end,
    "<=": (i, end) => i <= end,
    ">": (i, end) => i > end,
    ">=": (i, end) => i >= end,
  };

  test.each([
    ["<", "i += b.z"],
    ["<=", "i += b.z"],
    ["<", "i -= -b.z"],
    [">", "i -= b.z"],
    [">=", "i -= b.z"],
    [">=", "i += -b.z"],
  ])("runs the same trips with %s and %s", async (comparison, stepping) => {
    const rises = comparison.startsWith("<");
    const bounds = BOUNDS.map(([start, end, step]) => (rises ? [start, end, step] : [~start, ~end, step]));
    const source = `kernel void k(global const int* bounds, global uint* out) {
      int3 b = vload3(get_global_id(0), bounds);
      uint hash = 1;
      int i = b.x, step = ${stepping.slice(5)};
      for (; i ${comparison} b.y; ${stepping.slice(0, 5)}step) { if (i & 4) continue; hash = hash * 31 + i; }
      out[get_global_id(0)] = hash ^ i;
    }`;
    const args = [Int32Array.from(bounds.flat()), new Uint32Array(bounds.length)];
    const [, out] = await runKernel(source, args, { global: bounds.length });
    const expected = bounds.map(([start, end, step]) => {
      let [hash, i] = [1, start];
      for (; HOLDS[comparison](i, end); i += rises ? step : -step) if (!(i & 4)) hash = (Math.imul(hash, 31) + i) | 0;
      return hash ^ i;
    });
    expect(out).toEqual(Uint32Array.from(expected));
  });

  test.each([
    ["i != 18; i++", (start) => (18 - start) >>> 0],
    ["i != -2; i--", (start) => start + 2],
    ["i != 30; i += 2", (start) => (30 - start) / 2],
  ])("runs the same trips with `%s`", async (control, tripsFrom) => {
    const source = `kernel void k(global int* x) {
      int trips = 0;
      for (int i = x[get_global_id(0)]; ${control}) trips++;
      x[get_global_id(0)] = trips;
    }`;
    const starts = Int32Array.of(-2, 0, 2, 10, 14, 16, 18);
    const [x] = await runKernel(source, [starts.slice()], { global: starts.length });
    expect(x).toEqual(starts.map(tripsFrom));
  });

  test.each([
    ["for (; i < n; i++) if (x[i] == wanted) break;", 37],
    ["while (i < n && x[i] != wanted) i++;", 37],
    ["while (x[i] != wanted & 32 > i) i++;", 32],
    ["for (; i <= 36; i++) if (x[i] == wanted) goto found;", 37],
  ])("leaves `%s` at the right trip", async (loop, end) => {
    const source = `kernel void k(global const int* x, global int* out, int n) {
      int wanted = get_global_id(0), i = 0;
      ${loop}
      found: out[wanted] = i;
    }`;
    const [, out] = await runKernel(source, [filled(Int32Array, 40, (i) => i), new Int32Array(40), 37], { global: 40 });
    expect(out).toEqual(filled(Int32Array, 40, (i) => Math.min(i, end)));
  });

  test("goes on after its counter has wrapped around", async () => {
    const source = `kernel void k(global uint* x) {
      uint trips = 0;
      for (uint i = x[0]; i < 0xf0000000u; i += 0x70000000u) trips++;
      x[0] = trips;
    }`;
    let trips = 0;
    for (let i = 0x30000000; i < 0xf0000000; i = (i + 0x70000000) >>> 0) trips++;
    expect((await runKernel(source, [Uint32Array.of(0x30000000)]))[0][0]).toBe(trips);
  });

  test("leaves a step from outside usable after it", async () => {
    const source = `kernel void k(global uint* x) {
      size_t step = get_global_size(0), i = get_global_id(0);
      if (x[2] == 0) for (; i < 30; i += step) if (i == 20) break;
      x[get_global_id(0)] = i + step;
    }`;
    expect([...(await runKernel(source, [new Uint32Array(3)], { global: 2 }))[0]]).toEqual([22, 33, 0]);
  });

  test("keeps an exit that depends on the data", async () => {
    const source = `kernel void k(global int* out) {
      int n = get_global_id(0) + 1, steps = 0;
      while (n != 1 && steps < 50) { n = n & 1 ? 3 * n + 1 : n / 2; steps++; }
      out[get_global_id(0)] = steps;
    }`;
    const stepsFrom = (n, steps = 0) =>
      n === 1 || steps === 50 ? steps : stepsFrom(n & 1 ? 3 * n + 1 : n / 2, steps + 1);
    const [out] = await runKernel(source, [new Int32Array(40)], { global: 40 });
    expect(out).toEqual(filled(Int32Array, 40, (i) => stepsFrom(i + 1)));
  });
});

test.each(["7", "n"])("a private array sorted by run-time indices, %s long", async (length) => {
  const source = `kernel void k(global int* x, int n) {
    int sorted[7];
    global int* row = x + 7 * get_global_id(0);
    for (int i = 0; i < ${length}; i++) {
      int at = i;
      for (; at > 0 && sorted[at - 1] > row[i]; at--) sorted[at] = sorted[at - 1];
      sorted[at] = row[i];
    }
    for (int i = 0; i < ${length}; i++) row[i] = sorted[i];
  }`;
  const rows = Array.from({ length: 70 }, (_, row) => filled(Array, 7, (i) => (row * 31 + i * i * 17) % 23));
  const [x] = await runKernel(source, [Int32Array.from(rows.flat()), 7], { global: 70 });
  expect([...x]).toEqual(rows.flatMap((row) => row.toSorted((a, b) => a - b)));
});
