// Measures the math functions under -cleat-double=pairs, on the special and random arguments of the accuracy sweep.

import { Real, real } from "../../scripts/coefficients/real.js";
import { DOUBLE, exponentOf, type Format } from "../accuracy/formats.js";
import { inputsFor, literalCallsFor } from "../accuracy/inputs.js";
import { kernelFor, kernelWithLiterals } from "../accuracy/kernels.js";
import type { Arguments, MathFunction } from "../accuracy/math-function.js";
import type { Executor } from "../accuracy/sweep.js";

const { abs, log, max } = Math;

const LEAST_FLOAT = 2 ** -126;
/** Under this size, a second float may be flushed to zero. */
const LEAST_WHOLE_PAIR = 2 ** -78;

/** The nearest number of 48 bits that two floats hold. */
function nearestPair(x: number): number {
  const first = Math.fround(x);
  if (abs(first) < LEAST_FLOAT) return 0 * first;
  if (!Number.isFinite(first)) return first;
  const unit = max(2 ** (exponentOf(x) - 47), LEAST_FLOAT);
  return first + Math.round((x - first) / unit) * unit;
}

const PAIR: Format = { ...DOUBLE, bits: 48, maxExponent: 127, round: nearestPair };

/** How many times its usual size an error may be, where the function magnifies the rounding of a step. */
type Growth = (x: number, result: number) => number;

const withResult: Growth = (_, result) => max(abs(log(abs(result))), 1);
const besideZeros: Growth = (x, result) => max(abs(x / result) * 2 ** -22, 1);
const GROWTH: Record<string, Growth> = {
  pow: withResult,
  pown: withResult,
  powr: withResult,
  rootn: withResult,
  erfc: withResult,
  sin: besideZeros,
  cos: besideZeros,
  sincos: besideZeros,
  // The error of so large an angle may carry it across a pole.
  tan: (x, result) => (abs(x) > 2 ** 60 ? Infinity : max(besideZeros(x, result), besideZeros(x, 1 / result))),
};

/** The greatest allowed error, in parts of 2^48. */
export const MOST_PARTS = 16;

function errorOf(entry: MathFunction, args: Arguments, got: number): number {
  const found = entry.reference(args, DOUBLE);
  const want = typeof found === "object" && "exactly" in found ? found.exactly : found;
  const near = want instanceof Real ? want.toNumber() : want;
  const isPrescribed = !(want instanceof Real) && Object.is(near, Math.fround(near));
  if (isPrescribed || Number.isNaN(got)) return Object.is(got, near) ? 0 : Infinity;
  if (1 / got > 0 !== 1 / near > 0 && abs(near) < LEAST_FLOAT) return Infinity;
  if (!Number.isFinite(got)) return got === Math.fround(near * (1 + 2 ** -23)) ? 0 : Infinity;
  const scale = max(abs(near), entry.leastScale?.(args) ?? 0, LEAST_WHOLE_PAIR);
  const growth = GROWTH[entry.name.split(",")[0]]?.(args[0], max(abs(near), LEAST_FLOAT)) ?? 1;
  const bitsLacking = max(1, ...args.map((arg) => (arg ? LEAST_WHOLE_PAIR / abs(arg) : 1)));
  return (2 ** 48 * abs(real(want).sub(got).toNumber())) / scale / growth / bitsLacking;
}

export interface WorstError {
  /** In parts of 2^48 of the result. A wrong special value is an infinite error. */
  readonly parts: number;
  readonly where: string;
}

/** Tries the special values and `count` random arguments. */
export const worstFunctionError = (entry: MathFunction, count: number, run: Executor): Promise<WorstError> =>
  measure(entry, inputsFor(entry, PAIR, count, 1), kernelFor(entry, PAIR, 1), run);

/** Tries special values as literals beside an argument that is loaded, since drivers fold what they can see. */
export function worstErrorWithLiterals(entry: MathFunction, run: Executor): Promise<WorstError> {
  const calls = literalCallsFor(entry, PAIR).filter(({ positions }) => positions.length === 1);
  const rows = calls.flatMap((call) => call.rows);
  return measure(entry, rows, kernelWithLiterals(entry, PAIR, calls), run);
}

async function measure(entry: MathFunction, rows: Arguments[], source: string, run: Executor): Promise<WorstError> {
  const columns = [0, 1, 2].map((column) => Float64Array.from(rows, (args) => args[column]));
  const integers = Int32Array.from(rows, (args) => args[1]);
  await run(source, [...columns, integers], { global: rows.length, options: "-cleat-double=pairs" });
  let worst = { parts: 0, where: "" };
  for (const [i, args] of rows.entries()) {
    const sign = entry.second?.(args, DOUBLE) ?? integers[i];
    const parts = sign === integers[i] ? errorOf(entry, args, columns[0][i]) : Infinity;
    const where = `${entry.name} of ${args.join(", ")} gave ${columns[0][i]}`;
    if (!(parts <= worst.parts)) worst = { parts: Number.isNaN(parts) ? Infinity : parts, where };
  }
  return worst;
}
