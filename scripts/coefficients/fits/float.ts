// The constants and polynomials of the `float` library.

import * as math from "../functions.js";
import { errorNote, floatLiteral, split, words } from "../print.js";
import { type Real, real } from "../real.js";
import { fitPolynomial, type Problem } from "../remez.js";

const { LN2, LN10, PI } = math;
const ONE = real(1);
const HALF_PI = PI.scale(-1);
const reciprocal = (x: Real): Real => ONE.div(x);
const itself = (x: Real): Real => x;

/** Macros for pieces of the given widths that add up to `value`. */
function pieces(name: string, value: Real, ...bits: number[]): string {
  const define = (piece: Real, index: number): string => `#define __${name}_F${index + 1} (${floatLiteral(piece)})`;
  return split(value, ...bits)
    .map(define)
    .join("\n");
}

const constant = (name: string, value: Real): string => `#define __${name}_F ${floatLiteral(value)}`;

function polynomial(name: string, about: string, problem: Problem): string {
  const found = fitPolynomial(problem, 24);
  const [top, ...rest] = found.coefficients.map(floatLiteral).reverse();
  const steps = rest.map((coefficient, index) => `__wgsl_fma(${index ? "p" : top}, t, ${coefficient});`);
  const lines = steps.map(
    (step, index) => `  ${index === steps.length - 1 ? "return" : index ? "p =" : "float p ="} ${step}`,
  );
  return `// ${about}: ${errorNote(found)}.\nfloat __${name}_series(float t) {\n${lines.join("\n")}\n}`;
}

/** Fits p in `f(x) = lead(x) + factor(x) p(x)`, for the least relative error of f. */
function correction(f: (x: Real) => Real, lead: (x: Real) => Real, factor: (x: Real) => Real) {
  return { target: (x: Real) => f(x).sub(lead(x)).div(factor(x)), weight: (x: Real) => factor(x).div(f(x)) };
}

const square = (x: Real): Real => x.mul(x);

/** p in `f(x) = slope x + x^3 p(x^2)`, for x up to `end`. */
function odd(name: string, f: (x: Real) => Real, end: number, terms: number, slope = ONE): string {
  const overRoot = (t: Real): Real => f(math.sqrt(t)).div(math.sqrt(t));
  const problem = { ...correction(overRoot, () => slope, itself), from: 0, to: end * end, terms };
  return polynomial(name, `The terms of ${name}(x) after the first, over x^3, in t = x^2 for |x| < ${end}`, problem);
}

const TWO_OVER_PI = words(math.twoOverPi(7 * 32 - 13), 7).map((word, k) => `#define __TWO_OVER_PI_WORD${k} ${word}`);

function logarithm(name: string, from: number, to: number): string {
  const problem = { ...correction(math.log1p, itself, square), from, to, terms: 8 };
  return polynomial(name, `(log(1 + t) - t) / t^2 for t from ${from} to ${to}`, problem);
}

function scaledErfc(t: Real): Real {
  const x = t.add(1).scale(1).div(ONE.sub(t));
  return math
    .erfc(x)
    .mul(math.exp(square(x)))
    .mul(x.scale(1).add(1));
}

function stirlingRest(t: Real): Real {
  const x = math.rsqrt(t);
  return math
    .lgamma(x)
    .sub(x.sub(0.5).mul(math.log(x)))
    .add(x)
    .sub(math.LOG_ROOT_TWO_PI)
    .mul(x);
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
  odd("asin", math.asin, 0.57, 6),
  odd("atan", math.atan, 1, 8),
  odd("sinh", math.sinh, 1, 3),
  odd("tanh", math.tanh, 1, 7),
  odd("erf", math.erf, 1, 6, real(2).div(math.sqrt(PI))),
  polynomial("erf_tail", "log2(erfc(2 + t)) for t from -1 to 2", {
    target: (t) => math.log2(math.erfc(t.add(2))),
    weight: (t) => math.erfc(t.add(2)),
    from: -1,
    to: 2,
    terms: 7,
  }),
  polynomial("erfc", "erfc(x) e^(x^2) (1 + 2x), in t = (x - 2) / (x + 2) for x from 0.5 to 10", {
    target: scaledErfc,
    from: -0.6,
    to: 0.67,
    terms: 9,
  }),
  polynomial("stirling", "x times what Stirling's formula lacks of lgamma(x), in t = 1 / x^2 for x from 3.5", {
    target: stirlingRest,
    from: 0,
    to: 1 / 3.5 ** 2,
    terms: 3,
  }),
  polynomial("gamma", "(1 / gamma(1 + t) - 1) / t for |t| < 0.5", {
    target: (t) =>
      reciprocal(math.tgamma(t.add(1)))
        .sub(1)
        .div(t),
    from: -0.5,
    to: 0.5,
    terms: 9,
  }),
];
