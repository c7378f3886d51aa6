// The radix sort against JavaScript's stable sort.

import { expect, test } from "vitest";
import { createSort } from "../../src/algorithms/index.js";
import { buildSort } from "../../src/algorithms/sort.js";
import { createContext } from "../../src/index.js";
import { sharedContext } from "../support/gpu.js";
import { filled, firstDifference, seeded, sizesAround, take } from "./support.js";

const context = await sharedContext();
const random = seeded(1);
const SPECIAL = [0, -0, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, Number.NaN, 1e-40, -1e-40, 5e-324];

/** Random bits, which include NaNs of both signs, with many repeats. */
function keysOf(Type, size) {
  const keys = new Type(filled(new Uint8Array(size * Type.BYTES_PER_ELEMENT), () => random() * 256).buffer);
  for (let i = 1; i < size; i++) {
    if (random() < 0.3) keys[i] = keys[Math.floor(random() * i)];
    else if (Type.name.startsWith("Float") && random() < 0.1) keys[i] = SPECIAL[i % SPECIAL.length];
  }
  return keys;
}

/** The order of `TypedArray.prototype.sort`. */
function compare(a, b) {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(a) - Number.isNaN(b);
  return a === b ? Object.is(b, -0) - Object.is(a, -0) : a < b ? -1 : 1;
}

const indices = (size) => filled(new Uint32Array(size), (i) => i);

async function checkSort(on, sort, keys, sign = 1) {
  const buffers = [on.createBuffer(keys), on.createBuffer(indices(keys.length))];
  sort.enqueue(...buffers);
  const order = [...indices(keys.length)].sort((a, b) => sign * compare(keys[a], keys[b]));
  expect(firstDifference(await take(on, buffers[1]), order)).toBeUndefined();
  const sorted = order.map((index) => keys[index]);
  expect(firstDifference(await take(on, buffers[0]), sorted)).toBeUndefined();
}

test.each([
  ["uint", Uint32Array, sizesAround(1, 8, 12, 16)],
  ["int", Int32Array, [4097]],
  ["float", Float32Array, [4097]],
  ["ulong", BigUint64Array, [4097]],
  ["long", BigInt64Array, [4097]],
  ["double", Float64Array, sizesAround(12)],
])("%s keys, stably", async (keyType, Type, sizes) => {
  const sort = await createSort(context, { keyType, valueType: "uint" });
  for (const size of sizes) await checkSort(context, sort, keysOf(Type, size));
});

test("descending, on a device with default limits and no subgroups", async () => {
  const plain = await createContext({ device: await (await navigator.gpu.requestAdapter()).requestDevice() });
  // So that it gets the tiles of a real GPU.
  Object.defineProperty(plain, "info", { value: { ...plain.info, software: false } });
  const sort = await createSort(plain, { keyType: "float", descending: true });
  await checkSort(plain, sort, keysOf(Float32Array, 10_000), -1);
  await checkSort(plain, sort, new Float32Array(6000).fill(Number.NEGATIVE_INFINITY), -1);
  plain.release();
});

// SwiftShader runs four items in step, so crews of 4 rank their keys in order, and crews of 8 fail the check.
test.each([4, 8])("crews of %i, with small digits and tiles that make three levels of counts", async (crewItems) => {
  const sort = await buildSort(context, { keyType: "int" }, { digitBits: 4, keysPerItem: 3, crewItems });
  for (const size of [47, 49, 50_000]) await checkSort(context, sort, keysOf(Int32Array, size));
});

test("keys alone, in a view, leaving its neighbours alone", async () => {
  const sort = await createSort(context, { keyType: "int" });
  const data = keysOf(Int32Array, 7000);
  const buffer = context.createBuffer(data);
  sort.enqueue(buffer.subBuffer(3, 6990));
  data.subarray(3, 6993).sort();
  expect(firstDifference(await take(context, buffer), data)).toBeUndefined();
});

test.each([
  ["uchar", 1],
  ["Triple", 12],
])("values of %s", async (valueType, bytes) => {
  const sort = await createSort(context, {
    keyType: "uint",
    valueType,
    preamble: "typedef struct { int n[3]; } Triple;",
  });
  const size = 3001;
  const data = keysOf(Uint8Array, size * bytes);
  const values = context.createBuffer(data);
  sort.enqueue(context.createBuffer(indices(size).reverse()), values);
  const expected = data.map((_, at) => data[(size - 1 - Math.floor(at / bytes)) * bytes + (at % bytes)]);
  expect(firstDifference(await take(context, values), expected)).toBeUndefined();
});
