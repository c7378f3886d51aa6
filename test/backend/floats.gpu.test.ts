// Float expressions that drivers are known to rewrite, against IEEE 754 as JavaScript computes it.

import { expect, test } from "vitest";
import { runKernel } from "../support/gpu.js";

const { fround } = Math;
const INFINITY = Number.POSITIVE_INFINITY;
const PAIRS = [
  [1e8, 1],
  [2.5, 0.1],
  [Number.NaN, 1],
  [1, Number.NaN],
  [INFINITY, 2],
  [2 ** 127, 2 ** 127],
].map((pair) => pair.map(fround));

const EXPRESSIONS = {
  "(a + b) - a": (a, b) => fround(a + b) - a,
  "(b - a) + a": (a, b) => fround(b - a) + a,
  "(a + 12582912.0f) - 12582912.0f": (a) => fround(a + 12582912) - 12582912,
  "a - a": (a) => a - a,
  "a * 0.0f": (a) => a * 0,
  "0.0f / (a - a)": (a) => 0 / (a - a),
  "fma(0.0f, a, 1.0f)": (a) => 0 * a + 1,
  "dot((float2)(a, b), (float2)(0, 1))": (a, b) => a * 0 + b,
  "(float)((half)a * 0.0h) + 1": (a) => (Math.abs(a) < 65520 ? 1 : Number.NaN),
  "a / INFINITY": (a) => a / INFINITY,
  "a * ldexp(0.0f, 3)": (a) => a * 0,
  "A > 3.0f ? 3.0f : A": (a) => Math.min(a, 3),
  "A <= B ? B : A": (a, b) => (Number.isNaN(b) ? a : Math.max(a, b)),
  "a * (float)(b > 5)": (a, b) => a * Number(b > 5),
  "b > 0.5f ? 0.0f : -0.0f": (_, b) => (b > 0.5 ? 0 : -0),
  "isnan(a / FLT_MAX)": (a) => Number(Number.isNaN(a)),
  "blend(0.0f, a, b)": (a, b) => 0 * a + b / 2,
  "a * unless_small(as_uint(b) & 255)": (a) => a * 0,
  "a != b": (a, b) => Number(a !== b),
  "a != a": (a) => Number(Number.isNaN(a)),
  "!(a < b)": (a, b) => Number(!(a < b)),
  "a > 3.0f ? 3.0f : a": (a) => Math.min(a, 3),
  "a < b ? a : b": (a, b) => (a < b ? fround(a) : b),
  "rint(a / b)": (a, b) => Math.round(a / b),
};

test.each(Object.entries(EXPRESSIONS))("%s", async (expression, reference) => {
  const source = `#define A pairs[get_global_id(0)].x
  #define B pairs[get_global_id(0)].y
  float blend(float weight, float x, float y) { return weight * x + y * (1 - weight) * (weight + 0.5f); }
  float unless_small(uint bits) { return bits < 999 ? 0.0f : as_float(bits * 3 + (bits >> 4)); }
  kernel void k(global const float2* pairs, global float* out) {
    float a = A, b = B;
    out[get_global_id(0)] = ${expression};
  }`;
  const args = [Float32Array.from(PAIRS.flat()), new Float32Array(PAIRS.length)];
  const [, out] = await runKernel(source, args, { global: PAIRS.length });
  expect([...out]).toEqual(PAIRS.map(([a, b]) => fround(reference(a, b))));
});

test("a double divided by a power of two", async () => {
  const values = [1 / 3, -5e-324, 3e-308, Number.MAX_VALUE];
  const source = `kernel void k(global double2* x) { x[0] /= -4.0; x[1].x /= 8; x[1].y /= 0.5; }`;
  const [x] = await runKernel(source, [Float64Array.from(values)]);
  expect([...x]).toEqual([-4, -4, 8, 0.5].map((divisor, index) => values[index] / divisor));
});

test("the top bits of a ulong become the nearest float", async () => {
  const source = "kernel void k(global const ulong* x, global float* out) { out[0] = *x >> 32; out[1] = *x >> 33; }";
  const bits = 0xfffffe80_00000000n;
  const [, out] = await runKernel(source, [BigUint64Array.of(bits), new Float32Array(2)]);
  expect([...out]).toEqual([bits >> 32n, bits >> 33n].map((top) => Math.fround(Number(top))));
});
