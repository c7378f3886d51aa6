// Reductions against plain loops.

import { describe, expect, test } from "vitest";
import { createReduction } from "../../src/algorithms/index.js";
import { createContext } from "../../src/index.js";
import { ARRAYS } from "../cases/values.js";
import { sharedContext } from "../support/gpu.js";
import { filled, NONE, seeded, sizesAround, take } from "./support.js";

const context = await sharedContext();

async function reduce(reduction, inputs, Output, length = 1, ...parameters) {
  const buffers = [inputs].flat().map((data) => context.createBuffer(data));
  const output = context.createBuffer(Output, length);
  reduction.enqueue(buffers, output, ...parameters);
  for (const buffer of buffers) buffer.release();
  return [...(await take(context, output))];
}

const INTEGERS = Object.entries(ARRAYS).filter(([type]) => /char|short|int|long/.test(type));

describe.each(INTEGERS)("%s", (type, Type) => {
  const bits = 8 * Type.BYTES_PER_ELEMENT;
  const wrap = (value) => (type[0] === "u" ? BigInt.asUintN(bits, value) : BigInt.asIntN(bits, value));
  const lowest = wrap(type[0] === "u" ? 0n : 1n << BigInt(bits - 1));
  const sorted = (values) => values.toSorted((a, b) => Number(a - b));
  const references = {
    sum: (values) => values.reduce((a, b) => wrap(a + b), 0n),
    product: (values) => values.reduce((a, b) => wrap(a * b), 1n),
    min: (values) => sorted(values).at(0) ?? wrap(lowest - 1n),
    max: (values) => sorted(values).at(-1) ?? lowest,
    argmin: (values) => BigInt(values.indexOf(references.min(values)) >>> 0),
    argmax: (values) => BigInt(values.indexOf(references.max(values)) >>> 0),
  };
  // Every type meets every operator in 32 bits and above. The narrow ones share code, and take turns.
  const ops = Object.keys(references).filter(
    (_, index) => bits >= 32 || (index % 2 === Number(type[0] === "u")) ^ (bits >> 4),
  );

  test.each(ops)("%s", async (op) => {
    const reduction = await createReduction(context, { type, op });
    const random = seeded(bits);
    for (const size of [0, 1, 1023, 4099]) {
      // Odd values keep a product from reaching zero.
      const data = new Type(filled(new Uint8Array((size * bits) / 8), () => (random() * 256) | 1).buffer);
      const [result] = await reduce(reduction, data, op.startsWith("arg") ? Uint32Array : Type);
      expect(BigInt(result), `${size} elements`).toBe(references[op](Array.from(data, BigInt)));
    }
  });
});

describe.each([
  ["float", Float32Array],
  ["double", Float64Array],
])("%s", (type, Type) => {
  const random = seeded(1);

  test("sum", async () => {
    const sum = await createReduction(context, { type, op: "sum" });
    for (const size of sizesAround(2, 8, 10, 12, 14, 16)) {
      // Small whole numbers add exactly in any order.
      const data = filled(new Type(size), () => Math.floor(random() * 200) - 90);
      expect(await reduce(sum, data, Type), `${size} elements`).toEqual([data.reduce((a, b) => a + b, 0)]);
    }
  });

  test("product", async () => {
    const product = await createReduction(context, { type, op: "product" });
    const data = filled(new Type(5001), (i) => (i % 1000 === 0 ? -3 : 1));
    expect(await reduce(product, data, Type)).toEqual([729]);
    expect(await reduce(product, new Type(0), Type)).toEqual([1]);
  });

  test.each([
    ["min", 1],
    ["max", -1],
  ])("%s and its index skip NaN, and the first of equals wins", async (op, sign) => {
    const value = await createReduction(context, { type, op });
    const index = await createReduction(context, { type, op: `arg${op}` });
    const data = filled(new Type(20001), (i) => (i % 7 === 0 ? Number.NaN : sign * random()));
    data[19000] = data[2500] = data[2501] = -sign;
    expect(await reduce(value, data, Type)).toEqual([-sign]);
    expect(await reduce(index, data, Uint32Array)).toEqual([2500]);
    for (const nothing of [new Type(0), new Type(5).fill(Number.NaN)]) {
      expect(await reduce(value, nothing, Type)).toEqual([sign * Number.POSITIVE_INFINITY]);
      expect(await reduce(index, nothing, Uint32Array)).toEqual([NONE]);
    }
    expect(await reduce(index, new Type(5).fill(sign * Number.POSITIVE_INFINITY), Uint32Array)).toEqual([0]);
  });
});

test("half", async () => {
  const [one, two, three, six] = [0x3c00, 0x4000, 0x4200, 0x4600];
  const data = Uint16Array.of(two, three, one);
  expect(await reduce(await createReduction(context, { type: "half", op: "sum" }), data, Uint16Array)).toEqual([six]);
  expect(await reduce(await createReduction(context, { type: "half", op: "argmin" }), data, Uint32Array)).toEqual([2]);
});

test("a float sum is accurate, and has the same bits on every run and at every alignment", async () => {
  const sum = await createReduction(context, { type: "float", op: "sum" });
  const data = filled(new Float32Array(100_003), seeded(2));
  const input = context.createBuffer(Float32Array, data.length + 1);
  const output = context.createBuffer(Float32Array, 20);
  for (let run = 0; run < output.length; run++) {
    const view = input.subBuffer(run % 2, data.length);
    context.queue.writeBuffer(view, data);
    sum.enqueue(view, output.subBuffer(run, 1));
  }
  const results = await take(context, output);
  expect(new Set(results).size).toBe(1);
  expect(Math.abs(results[0] / data.reduce((a, b) => a + b, 0) - 1)).toBeLessThan(1e-6);
});

test("spans of several tiles", async () => {
  const sum = await createReduction(context, { type: "uint", op: "sum", inputs: { x: "uchar" }, map: "x ^ i" });
  const data = filled(new Uint8Array(2 ** 23 + 5), (i) => i % 251);
  expect(await reduce(sum, data, Uint32Array)).toEqual([data.reduce((total, x, i) => (total + (x ^ i)) >>> 0, 0)]);
});

test("a map over several inputs, with parameters from the host and from the GPU", async () => {
  const dot = await createReduction(context, {
    type: "float",
    op: "sum",
    inputs: { x: "float", y: "short" },
    parameters: { scale: "float", shift: "__global const float*" },
    map: "scale * (x - *shift) * y",
  });
  const x = filled(new Float32Array(20_002), (i) => i % 9);
  const y = filled(new Int16Array(20_002), (i) => (i % 5) - 1);
  const expected = x.reduce((total, each, i) => total + 2 * (each - 3) * y[i], 0);
  expect(await reduce(dot, [x, y], Float32Array, 1, 2, context.createBuffer(Float32Array.of(3)))).toEqual([expected]);
});

test("vectors are reduced lane by lane", async () => {
  const highest = await createReduction(context, { type: "float2", op: "max" });
  const data = filled(new Float32Array(6000), (i) => (i % 2 ? -i : i));
  expect(await reduce(highest, data, Float32Array, 2)).toEqual([5998, -1]);
});

test("an operator over a struct need not be commutative", async () => {
  const compose = await createReduction(context, {
    preamble: "typedef struct { uint scale, shift; } Line;",
    type: "Line",
    op: "(Line){a.scale * b.scale, a.shift * b.scale + b.shift}",
    neutral: "(Line){1, 0}",
  });
  const random = seeded(3);
  for (const size of sizesAround(2, 10, 13)) {
    const data = filled(new Uint32Array(2 * size), () => (random() * 2 ** 32) | 1);
    let [scale, shift] = [1, 0];
    for (let i = 0; i < data.length; i += 2) {
      [scale, shift] = [Math.imul(scale, data[i]) >>> 0, (Math.imul(shift, data[i]) + data[i + 1]) >>> 0];
    }
    expect(await reduce(compose, data, Uint32Array, 2), `${size} elements`).toEqual([scale, shift]);
  }
});

test("the largest struct fits a device with default limits and no subgroups", async () => {
  const plain = await createContext({ device: await (await navigator.gpu.requestAdapter()).requestDevice() });
  const histogram = await createReduction(plain, {
    preamble: `
      typedef struct { uint bins[64]; } Bins;
      Bins one(uint bin) { Bins r = {{0}}; r.bins[bin] = 1; return r; }
      Bins add(Bins a, Bins b) { _Pragma("unroll 1") for (int k = 0; k < 64; k++) a.bins[k] += b.bins[k]; return a; }`,
    type: "Bins",
    inputs: { x: "uint" },
    map: "one(x % 64)",
    op: "add(a, b)",
    neutral: "(Bins){{0}}",
  });
  const output = plain.createBuffer(Uint32Array, 64);
  histogram.enqueue(plain.createBuffer(filled(new Uint32Array(193), (i) => i)), output);
  expect([...(await take(plain, output))]).toEqual([4, ...new Array(63).fill(3)]);
  plain.release();
});

test("a reduction stops a loop with no transfer, and reuses its scratch memory", async () => {
  const program = await context.buildProgram("__kernel void halve(__global uint* x) { x[get_global_id(0)] /= 2; }");
  const halve = program.createKernel("halve");
  const allSmall = await createReduction(context, { type: "uint", op: "min", map: "x < 10" });
  const values = context.createBuffer(new Uint32Array(20_000).fill(100));
  const until = context.createBuffer(Uint32Array, 1);
  allSmall.enqueue(values, until);
  halve.setArgs(values);
  const { bytesUploaded, bytesDownloaded, liveBytes } = context.stats;
  context.queue.enqueueLoop({ maxIterations: 10, until }, () => {
    context.queue.enqueueKernel(halve, { global: values.length });
    allSmall.enqueue(values, until);
  });
  expect(context.stats).toMatchObject({ bytesUploaded, bytesDownloaded, liveBytes });
  expect(new Set(await take(context, values))).toEqual(new Set([6]));
});

test.each([
  ["unsigned int", "max", 7],
  ["F", "min", 3],
  ["F", "argmax", 2],
])("%s, which spells a scalar type another way, has a %s", async (type, op, expected) => {
  const settings = { type, op, preamble: "typedef uint F;" };
  const [values, result] = [context.createBuffer(Uint32Array.of(5, 3, 7)), context.createBuffer(Uint32Array, 1)];
  (await createReduction(context, settings)).enqueue(values, result);
  expect([...(await take(context, result))]).toEqual([expected]);
});
