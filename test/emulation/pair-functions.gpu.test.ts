// The math functions under -cleat-double=pairs.

import { expect, test } from "vitest";
import { ROUNDED_FUNCTIONS } from "../accuracy/rounded-functions.js";
import { runKernel } from "../support/gpu.js";
import { evaluate } from "./evaluate.js";
import { MOST_PARTS, worstErrorWithLiterals, worstFunctionError } from "./pair-functions.js";

test.for(ROUNDED_FUNCTIONS)("$name keeps within its limit, and has its special values", async (entry) => {
  const { parts, where } = await worstFunctionError(entry, 150, runKernel);
  expect(parts, where).toBeLessThanOrEqual(MOST_PARTS);
});

const upTo = (count: number, at: (k: number) => number) => Float64Array.from({ length: count }, (_, k) => at(k));
const factorial = (k: number): number => (k ? k * factorial(k - 1) : 1);

test.for<[string, Float64Array, Float64Array]>([
  ["pow(10, a)", upTo(13, (k) => k), upTo(13, (k) => 10 ** k)],
  ["exp10(a)", upTo(13, (k) => k), upTo(13, (k) => 10 ** k)],
  ["log10(a)", upTo(15, (k) => 10 ** k), upTo(15, (k) => k)],
  ["pow(2, a) + log2(exp2(a)) - a", upTo(40, (k) => k), upTo(40, (k) => 2 ** k)],
  ["cbrt(a)", upTo(999, (k) => k ** 3), upTo(999, (k) => k)],
  ["tgamma(a)", upTo(15, (k) => k + 1), upTo(15, factorial)],
])("%s gives whole numbers exactly", async ([expression, operands, results]) => {
  expect(await evaluate("double", expression, [operands], { options: "-cleat-double=pairs" })).toEqual(results);
});

test("an argument or a result outside float's range becomes zero or infinity", async () => {
  const a = Float64Array.of(1e300, 1e-300, 100, -100);
  const inPairs = async (expression: string) => [
    ...(await evaluate("double", expression, [a], { options: "-cleat-double=pairs" })),
  ];
  expect((await inPairs("log(a)")).slice(0, 2)).toEqual([Infinity, -Infinity]);
  expect(await inPairs("exp(a)")).toEqual([Infinity, 1, Infinity, 0]);
  expect(await inPairs("floor(a)")).toEqual([1e300, 0, 100, -100]);
});

test("special values are right as literals too", async () => {
  const [hypot] = ROUNDED_FUNCTIONS.filter(({ name }) => name === "hypot");
  const { parts, where } = await worstErrorWithLiterals(hypot, runKernel);
  expect(parts, where).toBeLessThanOrEqual(MOST_PARTS);
});

test("a step whose product lies just over a power of two loses nothing without a fused fma", async () => {
  const a = Float64Array.of(0.003897196752229659, 0.0019497460050876825);
  const results = await evaluate("double", "exp(a)", [a], { options: "-cleat-double=pairs" });
  for (const [i, x] of a.entries()) expect(Math.abs(results[i] - Math.exp(x))).toBeLessThan(4 * 2 ** -48);
});
