// The math functions whose results are exact or correctly rounded, and division and the square root.

import { sqrt } from "../../scripts/coefficients/functions.js";
import { type Real, real } from "../../scripts/coefficients/real.js";
import { DOUBLE, exponentOf, type Format, isRegular, nextAfter, withSignOf } from "./formats.js";
import { type Arguments, limits, type MathFunction } from "./math-function.js";

const INT_MAX = 2 ** 31 - 1;
const CORRECT_ROUNDING = "-cl-fp32-correctly-rounded-divide-sqrt";

function exact(call: string, reference: MathFunction["reference"], rest?: Partial<MathFunction>): MathFunction {
  return { name: call.replace(/\(.*/, ""), call, limits: limits(0, 0), reference, ...rest };
}

const rint = (x: number): number => (isRegular(x) ? withSignOf(Math.abs(Number(real(x).round())), x) : x);
const wholeAside = (x: number, fraction: number): number => (Math.abs(x) === Infinity ? withSignOf(0, x) : fraction);

function fma([x, y, z]: Arguments): number | Real {
  if (!isRegular(x) || !isRegular(y)) return x * y + z;
  if (!Number.isFinite(z)) return z;
  const product = real(x).mul(y);
  // A far smaller addend only breaks ties, which it can do from nearer.
  return product.add(real(z).scale(z ? Math.max(product.magnitude - 180 - exponentOf(z), 0) : 0));
}

function remquo([x, y]: Arguments): [remainder: number, quotient: number] {
  if (!isRegular(x) || !isRegular(y)) return [x % y, 0];
  const [above, below] = [x, y].map((value) => real(Math.abs(value)).scale(1074).floor());
  let quotient = above / below;
  if (2n * (above % below) + (quotient & 1n) > below) quotient++;
  const rest = real(above - quotient * below).scale(-1074);
  return [Math.sign(x) * rest.toNumber(), (Math.sign(x) * Math.sign(y) * Number(quotient & 127n)) | 0];
}

function byMagnitude([x, y]: Arguments, pick: (x: number, y: number) => number): number {
  if (Number.isNaN(x) || Number.isNaN(y)) return Number.isNaN(x) ? y : x;
  if (Math.abs(x) === Math.abs(y)) return pick(x, y);
  return pick(Math.abs(x), Math.abs(y)) === Math.abs(x) ? x : y;
}

const quotient = ([x, y]: Arguments): number => x / y;
const nearMultiple = ([, y, z]: Arguments, amount: number): Arguments => [
  (y * Math.round(amount ** 7 * 1e7)) / 2,
  y,
  z,
];
const cancelling = ([x, y]: Arguments, amount: number, format: Format): Arguments => [
  x,
  y,
  // Either the sum cancels, or the product lies on a tie that the addend may break.
  amount < 0 ? -x * y * (1 + amount ** 40) : x * y * 2 ** (format.bits * (amount < 0.5 ? 1 : -3 * amount)),
];

export const EXACT_FUNCTIONS: readonly MathFunction[] = [
  exact("x / y", quotient, { limits: limits(2.5, 1, 0) }),
  exact("x / y", quotient, { name: "x / y, correctly rounded", limits: { float: 0 }, options: CORRECT_ROUNDING }),
  exact("sqrt(x)", ([x], format) => (format === DOUBLE && x > 0 && x < Infinity ? sqrt(real(x)) : Math.sqrt(x)), {
    limits: limits(3, 1.5, 0),
  }),
  exact("sqrt(x)", ([x]) => Math.sqrt(x), {
    name: "sqrt, correctly rounded",
    limits: { float: 0 },
    options: CORRECT_ROUNDING,
  }),
  exact("fma(x, y, z)", fma, { harden: cancelling }),
  exact("ceil(x)", ([x]) => Math.ceil(x)),
  exact("floor(x)", ([x]) => Math.floor(x)),
  exact("trunc(x)", ([x]) => Math.trunc(x)),
  exact("rint(x)", ([x]) => rint(x)),
  exact("round(x)", ([x]) => withSignOf(Math.round(Math.abs(x)), x)),
  exact("fract(x, &w)", ([x], format) => wholeAside(x, x && Math.min(x - Math.floor(x), 1 - 2 ** -format.bits)), {
    second: ([x]) => Math.floor(x),
  }),
  exact("modf(x, &w)", ([x]) => wholeAside(x, x % 1), { second: ([x]) => Math.trunc(x) }),
  exact("fdim(x, y)", ([x, y]) => (x <= y ? 0 : x - y)),
  exact("maxmag(x, y)", (args) => byMagnitude(args, Math.max)),
  exact("minmag(x, y)", (args) => byMagnitude(args, Math.min)),
  exact("fmod(x, y)", ([x, y]) => x % y, { harden: nearMultiple }),
  exact("remainder(x, y)", (args) => remquo(args)[0], { harden: nearMultiple }),
  // Only the sign and the low seven bits of the quotient are specified.
  exact("remquo(x, y, &k); k %= 128", (args) => remquo(args)[0], {
    harden: nearMultiple,
    second: (args) => remquo(args)[1],
  }),
  exact("frexp(x, &k)", ([x]) => (isRegular(x) ? x / 2 ** exponentOf(x) / 2 : x), {
    second: ([x]) => (isRegular(x) ? exponentOf(x) + 1 : 0),
  }),
  exact("ldexp(x, n)", ([x, n]) => (isRegular(x) ? real(x).scale(Math.min(Math.max(n, -3000), 3000)) : x), {
    harden: ([x], amount, format) => [x, amount * 2.2 * format.maxExponent, 1],
  }),
  exact("logb(x)", ([x]) => exponentOf(x)),
  exact("0; k = ilogb(x)", () => 0, {
    name: "ilogb",
    second: ([x]) => (isRegular(x) ? exponentOf(x) : x === 0 ? -INT_MAX - 1 : INT_MAX),
  }),
  exact("nextafter(x, y)", ([x, y], format) => nextAfter(format, x, y)),
];
