// The optimisations that only hardware gets, run here on whatever device there is, against plain JavaScript.

import { describe, expect, test } from "vitest";
import { validateFunc } from "../../src/compiler/ir/validate.js";
import { overrides } from "../../src/runtime/testing.js";
import { runKernel } from "../support/gpu.js";
import { shaderFor } from "./support.js";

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

test("neighbouring accesses are not joined across one that overlaps them", async () => {
  const source = `kernel void k(global int* x, global uchar* b, int zero) {
    x[0] = 1; x[1] = x[0] + 1; x[2] = 3; x[zero + 2] += 10; x[3] = x[2];
    int first = x[4]; x[5] = 50; x[6] = first + x[5] + x[6] + x[7];
    b[0] = 1; b[1] = 2; b[0] = 3; b[2] = b[1]; b[3] = b[zero];
  }`;
  const [x, b] = await runKernel(source, [Int32Array.of(0, 0, 0, 0, 4, 5, 6, 7), new Uint8Array(4), 0]);
  expect([...x, ...b]).toEqual([1, 2, 13, 13, 4, 50, 67, 7, 3, 2, 2, 3]);
});

test("joined loads do not rise above a store that joined stores have sunk past", async () => {
  const source = `kernel void k(global int* x) { x[0] = 5; x[1] ^= 1; x[2] = x[0]; }`;
  const [x] = await runKernel(source, [Int32Array.of(1, 2, 3, 4)]);
  expect([...x]).toEqual([5, 3, 5, 4]);
});

test("a repeated load sees a store in between", async () => {
  const source = `kernel void k(global int* x, int zero) {
    int first = x[0], second = x[0];
    x[zero] = 7;
    int third = x[0];
    x[0] = 9;
    x[1] = 1000 * first + 100 * second + 10 * third + x[0];
  }`;
  const [x] = await runKernel(source, [Int32Array.of(2, 0), 0]);
  expect(x[1]).toBe(2279);
});

test.each([
  ["uchar", Uint8Array],
  ["short", Int16Array],
])("a window of %s is read from any start, even one before the buffer", async (type, Type) => {
  const source = `kernel void k(global const ${type}* x, global int* out) {
    int i = get_local_id(0), sum = 0;
    for (int j = -3; j < 16; j++) { int value = x[i + j]; sum = 3 * sum + (i + j < 0 ? 0 : value); }
    out[i] = sum;
  }`;
  const x = filled(Type, 32, (i) => 7919 * (i + 1));
  const [, out] = await runKernel(source, [x, new Int32Array(16)], { global: 16, local: 16 });
  const window = (i) => filled(Array, 19, (j) => x[i + j - 3] ?? 0);
  expect(out).toEqual(filled(Int32Array, 16, (i) => window(i).reduce((sum, value) => (3 * sum + value) | 0)));
});

describe("a group stores its structs together", () => {
  const sourceFor = (words, ending = "") => `typedef struct { int word[${words}]; } Record;
    kernel void k(global Record* records, global int* marks, int count) {
      int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
      if (i % 5 == 3) return;
      if (i < count) {
        global Record* place = records + (count - 1 - i);
        Record record = *place;
        for (int w = 0; w < ${words}; w++) record.word[w] += i * w;
        *place = record;
        marks[i] = 1 ${ending};
      }
    }`;

  test.each([
    [5, 256],
    [8, 300],
    [6, [20, 15]],
    [8, [32, 8]],
  ])("of %i words, over %j items", async (words, global) => {
    const count = 250;
    const source = sourceFor(words);
    expect(shaderFor(source, { coarsenable: true }).code).toContain("var<workgroup>");
    const before = filled(Int32Array, words * count, (at) => at);
    const [records, marks] = await runKernel(source, [before.slice(), new Int32Array(count), count], { global });
    const added = (i, w) => (i % 5 === 3 ? 0 : i * w);
    expect(records).toEqual(before.map((at) => at + added(count - 1 - Math.floor(at / words), at % words)));
    expect(marks).toEqual(filled(Int32Array, count, (i) => Number(i % 5 !== 3)));
  });

  test("but not past the end of a ragged range", async () => {
    const source = "kernel void k(global int8* x) { x[get_global_id(0)] += 1; }";
    const [x] = await runKernel(source, [new Int32Array(8 * 512)], { global: 260 });
    expect(x).toEqual(filled(Int32Array, 8 * 512, (at) => Number(at < 8 * 260)));
  });

  test("but not if the work-item reads them again", async () => {
    const args = [new Int32Array(8 * 4), new Int32Array(4), 4];
    const [, marks] = await runKernel(sourceFor(8, "+ place->word[count]"), args, { global: 4 });
    expect([...marks]).toEqual([1, 5, 9, 0]);
  });
});

describe.each([
  ["uchar", Uint8Array],
  ["short", Int16Array],
])("neighbours in a subgroup store their %s values together", (type, Type) => {
  test.each([
    ["in order", "i", 999, (i) => i],
    ["backwards", "127 - i", 999, (i) => 127 - i],
    ["off a word's start", "i + 1", 999, (i) => i + 1],
    ["spread out", "3 * i % 128", 999, (i) => (3 * i) % 128],
    ["all but some", "i", 37, (i) => i],
  ])("%s", async (_, place, period, placeOf) => {
    const stores = (i) => (i + 1) % period !== 0;
    const source = `kernel void k(global ${type}* x, global int* seen) {
      int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
      if ((i + 1) % ${period}) { x[${place}] = i + 1; seen[i] = x[(${place}) ^ seen[i]]; }
    }`;
    expect(shaderFor(source, { hot: true }, { subgroups: true }).code).toContain("subgroupShuffleXor");
    const args = [new Type(256).fill(200), new Int32Array(128)];
    const [x, seen] = await runKernel(source, args, { global: 128, local: 64 });
    const expected = new Type(256).fill(200);
    for (let i = 0; i < 128; i++) if (stores(i)) expected[placeOf(i)] = i + 1;
    expect(x).toEqual(expected);
    expect(seen).toEqual(filled(Int32Array, 128, (i) => (stores(i) ? i + 1 : 0)));
  });
});

test("the top bits of a ulong become the nearest float", async () => {
  const source = "kernel void k(global const ulong* x, global float* out) { out[0] = *x >> 32; out[1] = *x >> 33; }";
  const bits = 0xfffffe80_00000000n;
  const [, out] = await runKernel(source, [BigUint64Array.of(bits), new Float32Array(2)]);
  expect([...out]).toEqual([bits >> 32n, bits >> 33n].map((top) => Math.fround(Number(top))));
});

test.each([
  ["char", "tile[63 - i]", "array<u32, 64>", (i) => ((1000 * (63 - i)) << 24) >> 24],
  ["ushort", "tile[63 - i]", "array<u32, 64>", (i) => 1000 * (63 - i)],
  ["ushort", "((local uchar*)tile)[2 * i + 1]", "array<atomic<u32>, 32>", (i) => (1000 * i) >> 8],
])("a __local array of %s read as %s is an %s", async (type, read, declared, expected) => {
  const source = `kernel void k(global int* out) {
    local ${type} tile[64];
    int i = get_local_id(0);
    tile[i] = 1000 * i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = ${read};
  }`;
  expect(shaderFor(source, { hot: true }).code).toContain(`tile: ${declared}`);
  const [out] = await runKernel(source, [new Int32Array(64)], { global: 64, local: 64 });
  expect(out).toEqual(filled(Int32Array, 64, expected));
});
