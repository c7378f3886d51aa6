// Floats keep their bits where a driver could fold them, in the first shader and in a hot one.

import { expect, test } from "vitest";
import { runKernel } from "../support/gpu.js";
import { shaderFor } from "./support.js";

test("adding zero, and subtracting from it, give a positive zero", async () => {
  const [x] = await runKernel(
    `kernel void k(global float* x, int n) {
      float sum = 0;
      for (int i = 0; i < 3; i++) sum += x[n * i];
      x[4] = sum;
      x[0] += 0.0f;
      x[1] = 0.0f - x[1];
      vstore2(vload2(1, x) + (float2)(0, 1), 1, x);
    }`,
    [Float32Array.of(-0, 0, -0, 1, 7), 0],
  );
  expect([...x]).toEqual([0, 0, 0, 2, 0]);
});

test("a term does not cancel, however long the sum", async () => {
  const terms = Array.from({ length: 1200 }, (_, index) => `x[${1 + (index % 12)}]`);
  const source = (count) =>
    `kernel void k(global float* x) { x[13] = x[0] + ${terms.slice(0, count).join(" + ")} - x[0]; }`;
  for (const count of [12, 1200]) expect(shaderFor(source(count)).code).toContain("zero");
  const [x] = await runKernel(source(12), [Float32Array.of(2 ** 30, ...new Array(13).fill(1))]);
  expect(x[13]).toBe(0);
});

test.each([
  ["a conversion", "", "(float)x[0] / n"],
  ["a choice", "", "(float)x[0] / (n > 3 ? 41.0f : 7.0f)"],
  ["a function", "float over(float x, int n) { return x / n + x * x / (n + 1) - x * x / (n + 1); }", "over(x[0], n)"],
  ["the global size", "", "(float)x[0] / get_global_size(0)"],
])("a hot shader hides a float that it has from a steady integer by %s", (_, helper, quotient) => {
  const args = [
    { kind: "buffer", binding: 0, atStart: true, alignment: 16, granule: 16 },
    { kind: "value", constant: Uint8Array.of(41, 0, 0, 0) },
  ];
  const source = `${helper} kernel void k(global int* x, int n) { x[0] = ${quotient}; }`;
  const { code, params } = shaderFor(source, { hot: true, args, globalSize: [41, 1, 1] });
  expect(params).toEqual([{ kind: "zero" }]);
  expect(code).not.toMatch(/41(\.0f|i)/);
});
