// Scans and compactions against plain loops.

import { expect, test } from "vitest";
import { createCompaction, createScan } from "../../src/algorithms/index.js";
import { createContext } from "../../src/index.js";
import { sharedContext } from "../support/gpu.js";
import { filled, firstDifference, seeded, sizesAround, take } from "./support.js";

const context = await sharedContext();
const SIZES = sizesAround(2, 8, 10, 13, 14, 16);
const add = (a, b) => a + b;

function scanned(data, join, neutral, exclusive) {
  const results = data.slice();
  let before = neutral;
  for (let i = 0; i < data.length; i++) {
    results[i] = join(before, data[i]);
    const after = results[i];
    if (exclusive) results[i] = before;
    before = after;
  }
  return results;
}

async function checkScan(on, settings, sizes, make, join, neutral) {
  const scan = await createScan(on, settings);
  for (const size of sizes) {
    const data = make(size);
    const input = on.createBuffer(data);
    const output = on.createBuffer(input.type, size);
    scan.enqueue(input, output);
    expect(firstDifference(await take(on, output), scanned(data, join, neutral, settings.exclusive))).toBeUndefined();
    input.release();
  }
}

const random = seeded(1);
const words = (size) => filled(new Uint32Array(size), () => random() * 2 ** 32);
const wholeNumbers = (Type) => (size) => filled(new Type(size), () => Math.floor(random() * 200) - 90);

test.each([
  ["uint", "sum", true, SIZES, words, add, 0],
  ["float", "sum", false, SIZES, wholeNumbers(Float32Array), add, 0],
  [
    "int",
    "max",
    false,
    [5, 20_001],
    (size) => filled(new Int32Array(size), (i) => random() * i - 900),
    Math.max,
    -(2 ** 31),
  ],
  ["float", "min", true, [5, 20_001], wholeNumbers(Float32Array), Math.min, Number.POSITIVE_INFINITY],
  ["double", "sum", false, [5, 5121], wholeNumbers(Float64Array), add, 0],
  ["char", "sum", false, [5, 5121], wholeNumbers(Int8Array), add, 0],
  ["long", "sum", true, [5, 5121], (size) => new BigInt64Array(words(2 * size).buffer), add, 0n],
])("%s %s, exclusive: %s", (type, op, exclusive, ...rest) => checkScan(context, { type, op, exclusive }, ...rest));

test("a device with default limits and no subgroups", async () => {
  const plain = await createContext({ device: await (await navigator.gpu.requestAdapter()).requestDevice() });
  await checkScan(plain, { type: "uint", op: "sum" }, sizesAround(12, 15), words, add, 0);
  plain.release();
});

test("the struct that takes the most local memory fits the default limits", async () => {
  const length = 6;
  const plain = await createContext({ device: await (await navigator.gpu.requestAdapter()).requestDevice() });
  const preamble = `typedef struct { uint n[${length}]; } Row;
    Row sum(Row a, Row b) { for (int k = 0; k < ${length}; k++) a.n[k] += b.n[k]; return a; }`;
  const scan = await createScan(plain, { preamble, type: "Row", op: "sum(a, b)", neutral: "(Row){{0}}" });
  const data = words(2100 * length);
  const [input, output] = [plain.createBuffer(data), plain.createBuffer(Uint32Array, data.length)];
  scan.enqueue(input, output);
  for (let i = length; i < data.length; i++) data[i] += data[i - length];
  expect(firstDifference(await take(plain, output), data)).toBeUndefined();
  plain.release();
});

test("an operator need not be commutative, also over several blocks of tiles", async () => {
  const sparse = (size) => filled(new Uint16Array(size), () => (random() < 0.0005 ? random() * 65536 : 0));
  const settings = { type: "ushort", op: "b ? b : a", neutral: "0" };
  await checkScan(context, settings, [...sizesAround(10, 14), 2 ** 19 + 3100], sparse, (a, b) => b || a, 0);
});

// With the groups' ids turned around, each runs while all those before it are stalled, and they wake only later.
const STALLED = "#define get_group_id(axis) (get_num_groups(0) - 1 - get_group_id(0))\n";

test("a group does the work of stalled ones, and a float sum has the same bits however it runs", async () => {
  const data = filled(new Float32Array(2 ** 18 + 5), () => (random() - 0.4) * 2 ** (20 * random()));
  const settings = { type: "float", op: "sum", parameters: { visits: "__global uint*" } };
  const map = "i == 0 && atomic_inc(visits) == UINT_MAX ? 0 : x";
  const prompt = await createScan(context, { ...settings, map });
  const stalled = await createScan(context, { ...settings, map, preamble: STALLED });
  async function run(scan, inPlace) {
    const [input, visits] = [context.createBuffer(data), context.createBuffer(Uint32Array, 1)];
    const output = inPlace ? input : context.createBuffer(Float32Array, data.length);
    scan.enqueue(input, output, visits);
    return { sums: await take(context, output), firstTileScans: (await take(context, visits))[0] };
  }
  const { sums } = await run(prompt, false);
  expect(sums.at(-1) / data.reduce(add)).toBeCloseTo(1, 5);
  const late = await run(stalled, false);
  // A real GPU starts this few groups all at once.
  if (context.info.software) expect(late.firstTileScans).toBeGreaterThan(1);
  expect(firstDifference(late.sums, sums)).toBeUndefined();
  expect(firstDifference((await run(stalled, true)).sums, sums)).toBeUndefined();
});

test("stalled groups are made up for across blocks of tiles, in order", async () => {
  const sparse = (size) => filled(new Uint16Array(size), () => (random() < 0.00001 ? random() * 65536 : 0));
  const settings = { type: "ushort", op: "b ? b : a", neutral: "0", preamble: STALLED };
  await checkScan(context, settings, [2 ** 19 + 3100], sparse, (a, b) => b || a, 0);
});

test("in place on a view at any offset, leaving its neighbours alone", async () => {
  const scan = await createScan(context, { type: "uint", op: "sum" });
  for (const offset of [1, 4]) {
    const data = words(30_010);
    const buffer = context.createBuffer(data);
    const view = buffer.subBuffer(offset, 30_001);
    scan.enqueue(view, view);
    data.set(scanned(data.subarray(offset, offset + 30_001), add, 0, false), offset);
    expect(firstDifference(await take(context, buffer), data)).toBeUndefined();
  }
});

test("a segmented sum over a struct, from two inputs", async () => {
  const scan = await createScan(context, {
    preamble: "typedef struct { int sum; int starts; } Run;",
    type: "Run",
    inputs: { value: "int", starts: "uchar" },
    map: "(Run){value, starts}",
    op: "(Run){b.starts ? b.sum : a.sum + b.sum, a.starts | b.starts}",
    neutral: "(Run){0, 0}",
  });
  const values = wholeNumbers(Int32Array)(9001);
  const starts = filled(new Uint8Array(values.length), () => Number(random() < 0.001));
  const output = context.createBuffer(Int32Array, 2 * values.length);
  scan.enqueue([context.createBuffer(values), context.createBuffer(starts)], output);
  let sum = 0;
  const expected = values.map((value, i) => {
    sum = value + (starts[i] ? 0 : sum);
    return sum;
  });
  const sums = (await take(context, output)).filter((_, i) => i % 2 === 0);
  expect(firstDifference(sums, expected)).toBeUndefined();
});

test("a running argmax", async () => {
  const scan = await createScan(context, { type: "float", op: "argmax" });
  const output = context.createBuffer(Uint32Array, 5);
  scan.enqueue(context.createBuffer(Float32Array.of(2, 1, 5, 5, 6)), output);
  expect([...(await take(context, output))]).toEqual([0, 0, 2, 2, 4]);
});

test("compaction keeps the order, and leaves the count on the GPU", async () => {
  const above = await createCompaction(context, { type: "float", parameters: { least: "float" }, keep: "x >= least" });
  const count = context.createBuffer(Uint32Array.of(7));
  for (const [index, size] of SIZES.entries()) {
    const least = [0.5, 0, 1, 0.99][index % 4];
    const data = filled(new Float32Array(size), random);
    const output = context.createBuffer(Float32Array, size);
    above.enqueue(context.createBuffer(data), output, count, least);
    const kept = data.filter((x) => x >= Math.fround(least));
    const expected = new Float32Array(size);
    expected.set(kept);
    expect(firstDifference(await take(context, output), expected)).toBeUndefined();
    expect([...(await context.queue.readBuffer(count))]).toEqual([kept.length]);
  }
});

test("compaction to indices stops at the output's end, and still counts them all", async () => {
  const where = await createCompaction(context, { type: "uint", inputs: { flag: "uchar" }, keep: "flag", map: "i" });
  const flags = context.createBuffer(filled(new Uint8Array(9000), (i) => (i % 3 ? 0 : 200)));
  const results = context.createBuffer(Uint32Array, 6);
  where.enqueue(flags, results.subBuffer(1, 4), results.subBuffer(0, 1));
  expect([...(await take(context, results))]).toEqual([3000, 0, 3, 6, 9, 0]);
});
