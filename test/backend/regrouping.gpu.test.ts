// Work-items that share an invocation or their stores, against plain JavaScript.

import { describe, expect, test } from "vitest";
import { runKernel } from "../support/gpu.js";
import { filled } from "./hardware.js";
import { shaderFor } from "./support.js";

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
    expect(shaderFor(source, { hot: true }, { capabilities: { subgroups: true } }).code).toContain("subgroupShuffle");
    const args = [new Type(256).fill(200), new Int32Array(128)];
    const [x, seen] = await runKernel(source, args, { global: 128, local: 64 });
    const expected = new Type(256).fill(200);
    for (let i = 0; i < 128; i++) if (stores(i)) expected[placeOf(i)] = i + 1;
    expect(x).toEqual(expected);
    expect(seen).toEqual(filled(Int32Array, 128, (i) => (stores(i) ? i + 1 : 0)));
  });
});

describe.each([
  ["uchar", 3, Uint8Array],
  ["uchar", 7, Uint8Array],
  ["short", 3, Int16Array],
])("runs of %s values, %i long, that straddle words", (type, length, Type) => {
  test.each([
    ["side by side", `${length} * i + skip`, (i) => length * i + 1],
    ["with gaps", `${length} * i + skip * (i / 5)`, (i) => length * i + Math.floor(i / 5)],
  ])("%s", async (_, start, startOf) => {
    const source = `kernel void k(global ${type}* x, int skip) {
      int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
      if (i % 11 != 9) for (int j = 0; j < ${length}; j++) x[${start} + j] = 8 * i + j;
    }`;
    expect(shaderFor(source, { hot: true }, { capabilities: { subgroups: true } }).code).toContain("subgroupShuffleUp");
    const [x] = await runKernel(source, [new Type(512).fill(200), 1], { global: 64, local: 32 });
    const expected = new Type(512).fill(200);
    for (let i = 0; i < 64; i++)
      if (i % 11 !== 9)
        expected.set(
          filled(Type, length, (j) => 8 * i + j),
          startOf(i),
        );
    expect(x).toEqual(expected);
  });
});

test.each([0, 1, 5])("two work-items in one invocation store shorts %i further along their row", async (shift) => {
  // The chain makes the kernel too long to coarsen.
  const source = `kernel void k(global short* x, global const int* live) {
    uint i = get_global_id(0), h = i;
    if (live[i] % 3 == 0) { if (live[i]) x[400 + i] = -1; return; }
    ${"h = h * h + 1;".repeat(600)}
    x[i / 24 * 24 + (i + ${shift}) % 24] = i + (h == 7);
  }`;
  expect(shaderFor(source, { hot: true, coarsenable: true }).itemsPerInvocation).toBe(2);
  const live = filled(Int32Array, 120, (i) => (i * i + 1) % 7);
  const [x] = await runKernel(source, [new Int16Array(520).fill(200), live], { global: 120 });
  const expected = new Int16Array(520).fill(200);
  for (const [i, value] of live.entries()) {
    if (value % 3) expected[i - (i % 24) + ((i + shift) % 24)] = i;
    else if (value) expected[400 + i] = -1;
  }
  expect(x).toEqual(expected);
});
