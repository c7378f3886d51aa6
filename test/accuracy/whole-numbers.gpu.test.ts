// Kernels cast results such as pow(10, 2) to `int`, so these must be exact although the limits allow more.

import { expect, test } from "vitest";
import { runKernel } from "../support/gpu.js";

const upTo = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const factorial = (n) => (n ? n * factorial(n - 1) : 1);
const POWERS = upTo(-40, 40)
  .flatMap((x) => upTo(0, 24).map((y) => [x, y, Number(BigInt(x) ** BigInt(y))]))
  .filter(([, , power]) => Math.abs(power) <= 2 ** 24);

test.each([
  ["pow(x, y)", POWERS],
  ["pown(x, (int)y)", POWERS],
  ["exp2(x)", upTo(-126, 127).map((n) => [n, 0, 2 ** n])],
  ["log2(x)", upTo(-149, 127).map((n) => [2 ** n, 0, n])],
  ["exp10(x)", upTo(0, 10).map((n) => [n, 0, 10 ** n])],
  ["log10(x)", upTo(0, 10).map((n) => [10 ** n, 0, n])],
  ["cbrt(x)", upTo(-256, 256).map((n) => [n ** 3, 0, n])],
  ["hypot(x, y)", upTo(1, 60).map((n) => [n * n - 1, 2 * n, n * n + 1])],
  ["tgamma(x)", upTo(0, 13).map((n) => [n + 1, 0, factorial(n)])],
])("%s is exact where the result is a small whole number or a power of two", async (call, rows) => {
  const [xs, ys, expected] = [0, 1, 2].map((column) => Float32Array.from(rows, (row) => row[column]));
  const source = `__kernel void apply(__global float* xs, __global const float* ys) {
    float x = xs[get_global_id(0)], y = ys[get_global_id(0)];
    xs[get_global_id(0)] = ${call};
  }`;
  await runKernel(source, [xs, ys], { global: rows.length });
  expect(xs).toEqual(expected);
});
