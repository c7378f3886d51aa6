// The math functions that may err by some ulps, with the limits and special values of the OpenCL C specification.

import * as precise from "../../scripts/coefficients/functions.js";
import { type Real, real } from "../../scripts/coefficients/real.js";
import { DOUBLE, type Format, isRegular, withSignOf } from "./formats.js";
import { type Arguments, limits, type MathFunction } from "./math-function.js";

/** JavaScript's value, which is precise enough for `half` and `float`, or nothing where it has none. */
type Estimate = (x: number, y: number) => number | undefined;
type Name = { [K in keyof typeof precise]: (typeof precise)[K] extends (...args: Real[]) => Real ? K : never };

const PRECISE = { ...precise };

function rounded(
  name: Name[keyof Name],
  [limit, halfLimit = 2]: readonly number[],
  estimate: Estimate,
  rest?: Partial<MathFunction>,
): MathFunction {
  const reference: MathFunction["reference"] = ([x, y], format) => {
    const value = estimate(x, y);
    if (value !== undefined) {
      const special = !isRegular(x) || !isRegular(y) || (Math.abs(x) === 1 && name.startsWith("pow"));
      if (special && format.round(value * 4) === value * 4) return { exactly: value };
      if (special || !Number.isFinite(value) || (format !== DOUBLE && value)) return value;
    }
    const result = PRECISE[name](real(x), real(y));
    return result.sign ? result : { exactly: value ?? 0 };
  };
  return { name, call: `${name}(x)`, limits: limits(limit, halfLimit), reference, ...rest };
}

const isOdd = (x: number): boolean => Math.abs(x % 2) === 1;
const overPi =
  (estimate: Estimate): Estimate =>
  (x, y) =>
    (estimate(x, y) as number) / Math.PI;

function sinpi(x: number): number {
  const rest = x % 1;
  if (rest === 0) return withSignOf(0, x);
  const size = Math.sin(Math.PI * Math.min(Math.abs(rest), 1 - Math.abs(rest)));
  return withSignOf(isOdd(x - rest) ? -size : size, x);
}

const cospi = (x: number): number => sinpi(0.5 - Math.abs(x % 2)) + 0;
const pow = (x: number, y: number): number => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y);
const powr = (x: number, y: number): number =>
  x < 0 || Number.isNaN(y * Math.log(x)) ? Number.NaN : pow(Math.abs(x), y);
const rootn = (x: number, n: number): number =>
  n === 0 || (x < 0 && !isOdd(n)) ? Number.NaN : withSignOf(Math.abs(x) ** (1 / n), isOdd(n) ? x : 1);

const isPole = (x: number): boolean => x <= 0 && x === Math.floor(x);
const lgamma: Estimate = (x) => (isPole(x) || !Number.isFinite(x) ? Math.abs(x) + Infinity : undefined);
const tgamma: Estimate = (x) => {
  if (x === 0) return 1 / x;
  if (isPole(x)) return Number.NaN;
  return Number.isFinite(x) ? undefined : x;
};

function gammaSign([x]: Arguments): number | undefined {
  if (!Number.isFinite(x)) return undefined;
  if (isPole(x)) return 0;
  return x < 0 && isOdd(Math.floor(x)) ? -1 : 1;
}

/** Spreads the results over the format's whole range, where the error of the logarithm counts most. */
const fullPower = ([x]: Arguments, amount: number, format: Format): Arguments => [
  x,
  (amount * 1.05 * (format.maxExponent + 1)) / Math.log2(Math.abs(x)),
  1,
];

const fullExponent = (base: number): Partial<MathFunction> => ({
  harden: (_, amount, format) => [(amount * 1.05 * (format.maxExponent + 1)) / Math.log2(base), 1, 1],
});

function scaling(name: string, factor: Real): MathFunction {
  return { name, call: `${name}(x)`, limits: limits(2, 2), reference: ([x]) => (isRegular(x) ? factor.mul(x) : x) };
}

const UNIT: Partial<MathFunction> = { range: [-1, 1] };
const NEAR_ONE: Partial<MathFunction> = { range: [0.3, 3] };
const TURNS: Partial<MathFunction> = {
  harden: (_, amount) => [(Math.round(amount ** 5 * 1e6) * Math.PI) / 2, 1, 1],
};
// The specification sets no limit. Beside its negative zeros the function is a difference of larger terms.
const LOG_GAMMA: Partial<MathFunction> = { range: [-12, 12], leastScale: ([x]) => (x < 0 ? 4 : 0) };

export const ROUNDED_FUNCTIONS: readonly MathFunction[] = [
  rounded("acos", [4], Math.acos, UNIT),
  rounded("acosh", [4], Math.acosh, { range: [1, 4] }),
  rounded("acospi", [5], overPi(Math.acos), UNIT),
  rounded("asin", [4], Math.asin, UNIT),
  rounded("asinh", [4], Math.asinh),
  rounded("asinpi", [5], overPi(Math.asin), UNIT),
  rounded("atan", [5], Math.atan),
  rounded("atan2", [6], Math.atan2, { call: "atan2(x, y)" }),
  rounded("atan2pi", [6], overPi(Math.atan2), { call: "atan2pi(x, y)" }),
  rounded("atanh", [5], Math.atanh, UNIT),
  rounded("atanpi", [5], overPi(Math.atan)),
  rounded("cbrt", [2], Math.cbrt),
  rounded("cos", [4], Math.cos, TURNS),
  rounded("cosh", [4], Math.cosh, fullExponent(Math.E)),
  rounded("cospi", [4], cospi),
  scaling("degrees", real(180).div(precise.PI)),
  rounded("erf", [16, 4], (x) => (isRegular(x) ? undefined : Math.sign(x))),
  rounded("erfc", [16, 4], (x) => (isRegular(x) ? undefined : 1 - Math.sign(x)), {
    harden: (_, amount, format) => [Math.abs(amount) * 0.9 * Math.sqrt(format.maxExponent), 1, 1],
  }),
  rounded("exp", [3], Math.exp, fullExponent(Math.E)),
  rounded("exp10", [3], (x) => 10 ** x, fullExponent(10)),
  rounded("exp2", [3], (x) => 2 ** x, fullExponent(2)),
  rounded("expm1", [3], Math.expm1, fullExponent(Math.E)),
  rounded("hypot", [4], Math.hypot, { call: "hypot(x, y)", harden: ([x], amount) => [x, x * amount, 1] }),
  rounded("lgamma", [16, 4], lgamma, LOG_GAMMA),
  rounded("lgamma", [16, 4], lgamma, { ...LOG_GAMMA, name: "lgamma_r", call: "lgamma_r(x, &k)", second: gammaSign }),
  rounded("log", [3], Math.log, NEAR_ONE),
  rounded("log10", [3], Math.log10, NEAR_ONE),
  rounded("log1p", [2], Math.log1p, { range: [-1, 2] }),
  rounded("log2", [3], Math.log2, NEAR_ONE),
  rounded("pow", [16, 4], pow, { ...NEAR_ONE, call: "pow(x, y)", harden: fullPower }),
  rounded("pow", [16, 4], pow, { name: "pown", call: "pown(x, n)", harden: fullPower }),
  rounded("pow", [16, 4], powr, { ...NEAR_ONE, name: "powr", call: "powr(x, y)", harden: fullPower }),
  scaling("radians", precise.PI.div(180)),
  rounded("rootn", [16, 4], rootn, { call: "rootn(x, n)" }),
  rounded("rsqrt", [2, 1], (x) => 1 / Math.sqrt(x)),
  rounded("sin", [4], Math.sin, TURNS),
  rounded("sin", [4], Math.sin, { ...TURNS, name: "sincos, sine", call: "sincos(x, &w)" }),
  rounded("cos", [4], Math.cos, { ...TURNS, name: "sincos, cosine", call: "(sincos(x, &w), w)" }),
  rounded("sinh", [4], Math.sinh, fullExponent(Math.E)),
  rounded("sinpi", [4], sinpi),
  rounded("tan", [5, 2.5], Math.tan, TURNS),
  rounded("tanh", [5], Math.tanh),
  rounded("tanpi", [6], (x) => sinpi(x) / cospi(x)),
  rounded("tgamma", [16, 4], tgamma, { harden: (_, amount, format) => [amount * 3.6 * format.bits, 1, 1] }),
];
