// Measures the error of -cleat-double=pairs, in parts of 2^48 of the result, or for a sum of its largest term.

import type { Context } from "../../src/index.js";
import { generator } from "../accuracy/inputs.js";
import { evaluate } from "./evaluate.js";

const { abs, sqrt, max } = Math;

/** An expression, its greatest allowed error, and its true value followed by any terms of its sum. */
export type PairCase = [expression: string, limit: number, reference: (a: number, b: number, c: number) => number[]];

export const PAIR_CASES: readonly PairCase[] = [
  ["a + b", 6, (a, b) => [a + b, a, b]],
  ["a - b", 6, (a, b) => [a - b, a, b]],
  ["a * b", 8, (a, b) => [a * b]],
  ["a / b", 8, (a, b) => [a / b]],
  ["sqrt(fabs(a))", 6, (a) => [sqrt(abs(a))]],
  ["rsqrt(fabs(a))", 8, (a) => [1 / sqrt(abs(a))]],
  ["fma(a, b, c)", 16, (a, b, c) => [a * b + c, a * b, c]],
  ["(a + b) - a", 12, (a, b) => [b, a]],
  ["a * c + b * c - (a + b) * c", 32, (a, b, c) => [0, a * c, b * c]],
  ["a * a - 0.1 * b + a * 3", 24, (a, b) => [a * a - 0.1 * b + a * 3, a * a, 0.1 * b, a * 3]],
  ["length((double3)(a, b, c))", 12, (a, b, c) => [Math.hypot(a, b, c)]],
  ["exp(a / (fabs(a) + 1)) * atan(b)", 24, (a, b) => [Math.exp(a / (abs(a) + 1)) * Math.atan(b)]],
  ["(float)(a * b) - a * b", 2 ** 24, (a, b) => [0, a * b]],
];

/** The operands are seeded doubles with all 53 bits, so their own rounding to pairs counts too. */
export async function worstPairError(
  [expression, , reference]: PairCase,
  count: number,
  context: Context,
): Promise<number> {
  const random = generator(7);
  const draw = (): number => (random() < 0.5 ? -1 : 1) * (1 + random()) * 2 ** Math.floor(240 * (random() - 0.5) ** 3);
  const [a, b, c] = [0, 1, 2].map(() => new Float64Array(count).map(draw));
  const results = await evaluate("double", expression, [a, b, c], { context, options: "-cleat-double=pairs" });
  return results.reduce((worst, result, i) => {
    const terms = reference(a[i], b[i], c[i]);
    return max(worst, (2 ** 48 * abs(result - terms[0])) / max(...terms.map(abs)));
  }, 0);
}
