// The constants and polynomials of the common `float` functions.

import { correction, itself, ONE, odd, polynomial, reciprocal, square } from "../float-polynomials.js";
import * as math from "../functions.js";
import { floatLiteral, split, words } from "../print.js";
import { type Real, real } from "../real.js";

const { LN2, LN10, PI } = math;
const HALF_PI = PI.scale(-1);

/** Macros for pieces of the given widths that add up to `value`. */
function pieces(name: string, value: Real, ...bits: number[]): string {
  const define = (piece: Real, index: number): string => `#define __${name}_F${index + 1} (${floatLiteral(piece)})`;
  return split(value, ...bits)
    .map(define)
    .join("\n");
}

const constant = (name: string, value: Real): string => `#define __${name}_F ${floatLiteral(value)}`;

const TWO_OVER_PI = words(math.twoOverPi(7 * 32 - 13), 7).map((word, k) => `#define __TWO_OVER_PI_WORD${k} ${word}`);

function logarithm(name: string, from: number, to: number): string {
  const problem = { ...correction(math.log1p, itself, square), from, to, terms: 8 };
  return polynomial(name, `(log(1 + t) - t) / t^2 for t from ${from} to ${to}`, problem);
}

export const definitions = [
  [
    pieces("LN2", LN2, 15, 24),
    pieces("LOG10_2", LN2.div(LN10), 15, 24),
    pieces("LOG2_E", reciprocal(LN2), 24, 24),
    pieces("HALF_PI", HALF_PI, 24, 24, 24),
    pieces("HALF_PI_SHORT", HALF_PI, 12, 12, 12, 24),
    pieces("LOG10_E", reciprocal(LN10), 24, 24),
    constant("LOG2_10", LN10.div(LN2)),
    constant("LOG_ROOT_TWO_PI", math.LOG_ROOT_TWO_PI),
  ].join("\n"),
  `// The bits of 2/pi, from 13 places before the point.\n${TWO_OVER_PI.join("\n")}`,
  polynomial("exp", "(e^t - 1 - t) / t^2 for |t| < 0.347", {
    ...correction(math.expm1, itself, square),
    from: -0.347,
    to: 0.347,
    terms: 5,
  }),
  polynomial("exp2", "(2^t - 1) / t for |t| < 0.501", {
    ...correction(math.exp2, () => ONE, itself),
    from: -0.501,
    to: 0.501,
    terms: 6,
  }),
  logarithm("log", -0.293, 0.415),
  logarithm("log1p", -0.25, 0.5),
  odd("log2_ratio", (x) => math.atanh(x).scale(1).div(LN2), 0.172, 3, real(2).div(LN2)),
  odd("sin", math.sin, 0.79, 3),
  polynomial("cos", "(cos(x) - 1) / x^2, in t = x^2 for |x| < 0.79", {
    ...correction(
      (t) => math.cos(math.sqrt(t)),
      () => ONE,
      itself,
    ),
    from: 0,
    to: 0.79 * 0.79,
    terms: 4,
  }),
  odd("tan", math.tan, 0.79, 6),
];
