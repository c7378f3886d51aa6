// The specification allows these `double` results to be some ulps off, but programs count on their being exact.

import { expect, test } from "vitest";
import { runKernel } from "../support/gpu.js";

const upTo = (last: number): number[] => Array.from({ length: last }, (_, k) => k + 1);
const powersOfTen = upTo(22).map((k) => Number(`1e${k}`));
const factorial = (n: number): number => upTo(n).reduce((product, k) => product * k, 1);

test.for<[string, number[], (x: number, index: number) => number]>([
  ["exp2(x - 1075)", upTo(2098), (x) => 2 ** (x - 1075)],
  ["log2(x)", upTo(2098).map((k) => 2 ** (k - 1075)), (_, index) => index - 1074],
  ["pow(10.0, x)", upTo(22), (_, index) => powersOfTen[index]],
  ["exp10(x)", upTo(22), (_, index) => powersOfTen[index]],
  ["log10(x)", powersOfTen, (_, index) => index + 1],
  ["pow(x, 2.0)", upTo(5000).map((k) => k * 18973), (x) => x * x],
  ["pown(-x, 3)", upTo(5000), (x) => -x * x * x],
  ["cbrt(x * x * x)", upTo(5000), (x) => x],
  ["hypot(3 * x, 4 * x)", upTo(5000), (x) => 5 * x],
  ["tgamma(x)", upTo(23), (x) => factorial(x - 1)],
  ["tanpi(x + 0.25)", upTo(10), () => 1],
  ["atan2(x, x)", upTo(10), () => Math.PI / 4],
])("%s", async ([expression, inputs, reference]) => {
  const source = `__kernel void apply(__global double* values) {
    double x = values[get_global_id(0)];
    values[get_global_id(0)] = ${expression};
  }`;
  const [results] = await runKernel(source, [Float64Array.from(inputs)], { global: inputs.length });
  expect([...results]).toEqual(inputs.map(reference));
});
