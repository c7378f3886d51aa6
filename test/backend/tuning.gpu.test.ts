// The optimisations that only hardware gets, run here on whatever device there is, against plain JavaScript.

import { describe, expect, test } from "vitest";
import { validateFunc } from "../../src/compiler/ir/validate.js";
import { overrides } from "../../src/runtime/testing.js";
import { runKernel } from "../support/gpu.js";

overrides.target = { software: false, hot: true, validate: validateFunc };
overrides.everyLaunchIsLarge = true;

const filled = (Type, length, at) => Type.from({ length }, (_, index) => at(index));

describe("four work-items in one invocation", () => {
  test.each([
    [4, 3],
    [256, 256],
    [260, 257],
    [1028, 700],
  ])("a guard over %i items that passes %i", async (global, n) => {
    const source = `kernel void k(global int* words, global uchar* bytes, int n) {
      int i = get_global_id(0);
      if (i < n) { WORK; }
    }`;
    const run = (work) =>
      runKernel(source.replace("WORK", work), [new Int32Array(1100), new Uint8Array(1100), n], { global });
    const [words] = await run("words[i] += i + 1");
    expect(words).toEqual(filled(Int32Array, 1100, (i) => (i < n ? i + 1 : 0)));
    const [, bytes] = await run("bytes[i] += i + 1");
    expect(bytes).toEqual(filled(Uint8Array, 1100, (i) => (i < n ? i + 1 : 0)));
  });

  test("with no guard, nothing runs past the range", async () => {
    const source = "kernel void k(global int* x) { atomic_add(x + get_global_id(0), 1); }";
    const [x] = await runKernel(source, [new Int32Array(600)], { global: 516 });
    expect(x).toEqual(filled(Int32Array, 600, (i) => Number(i < 516)));
  });

  test("rows of an odd width, with early returns and branches", async () => {
    const source = `kernel void k(global short* out, int width) {
      int x = get_global_id(0), y = get_global_id(1);
      if (x >= width) return;
      if ((x + y) % 7 == 0) return;
      if (x & 2) out[y * width + x] += x; else out[y * width + x] -= y;
      out[y * width + x] += 1000;
    }`;
    const [out] = await runKernel(source, [new Int16Array(37 * 5), 37], { global: [40, 5] });
    const expected = (x, y) => ((x + y) % 7 ? 1000 + (x & 2 ? x : -y) : 0);
    expect(out).toEqual(filled(Int16Array, 37 * 5, (at) => expected(at % 37, Math.floor(at / 37))));
  });
});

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

  test.each(["<", "<="])("runs the same trips with %s", async (comparison) => {
    const source = `kernel void k(global const int* bounds, global uint* out) {
      int3 b = vload3(get_global_id(0), bounds);
      uint hash = 1;
      int i = b.x;
      for (; i ${comparison} b.y; i += b.z) { if (i & 4) continue; hash = hash * 31 + i; }
      out[get_global_id(0)] = hash ^ i;
    }`;
    const args = [Int32Array.from(BOUNDS.flat()), new Uint32Array(BOUNDS.length)];
    const [, out] = await runKernel(source, args, { global: BOUNDS.length });
    const expected = BOUNDS.map(([start, end, step]) => {
      let [hash, i] = [1, start];
      for (; comparison === "<" ? i < end : i <= end; i += step) if (!(i & 4)) hash = (Math.imul(hash, 31) + i) | 0;
      return hash ^ i;
    });
    expect(out).toEqual(Uint32Array.from(expected));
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

test("neighbouring accesses are not joined across one that overlaps them", async () => {
  const source = `kernel void k(global int* x, global uchar* b, int zero) {
    x[0] = 1; x[1] = x[0] + 1; x[2] = 3; x[zero + 2] += 10; x[3] = x[2];
    int first = x[4]; x[5] = 50; x[6] = first + x[5] + x[6] + x[7];
    b[0] = 1; b[1] = 2; b[0] = 3; b[2] = b[1]; b[3] = b[zero];
  }`;
  const [x, b] = await runKernel(source, [Int32Array.of(0, 0, 0, 0, 4, 5, 6, 7), new Uint8Array(4), 0]);
  expect([...x, ...b]).toEqual([1, 2, 13, 13, 4, 50, 67, 7, 3, 2, 2, 3]);
});
