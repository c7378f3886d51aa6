// The constants and polynomials of the `double` functions, in the forms that exact-double/ defines.

import {
  atanpi,
  erf,
  erfc,
  exp,
  exp2,
  expm1,
  LN2,
  LN10,
  lgamma,
  log,
  log2,
  PI,
  sinpi,
  sqrt,
  twoOverPi,
} from "../functions.js";
import { errorNote, table, words } from "../print.js";
import { type Real, real } from "../real.js";
import { type Fit, fitPolynomial, type Problem } from "../remez.js";

const ONE = real(1);
const PLACES = 62;

function wide(name: string, value: Real): string {
  const significand = value.scale(63 - value.magnitude).round();
  return `#define __WIDE_${name} __wide_of(0x${significand.toString(16)}ul, ${value.magnitude}, false)`;
}

function fixedLiteral(value: Real): string {
  if (value.magnitude > 0) throw new RangeError(`${value.toNumber()} is too large for a coefficient`);
  return `${value.sign < 0 ? "-" : ""}0x${value.abs().scale(PLACES).round().toString(16)}l`;
}

/** How many terms, from the highest, Horner's rule can take in limbs. The last always gets whole words. */
function smallTerms({ coefficients }: Fit, { from, to }: Problem): number {
  const terms = coefficients.map((term) => term.toNumber()).reverse();
  const fits = (count: number, t: number): boolean =>
    4 * Math.abs(terms.slice(0, count).reduce((sum, term) => sum * t + term)) + 2 * Math.abs(t) < 2.95;
  const places = Array.from({ length: 65 }, (_, k) => from + ((to - from) * k) / 64);
  let small = 1;
  while (small < terms.length - 1 && places.every((t) => fits(small, t))) small++;
  return small;
}

/** One table for polynomials of one length, each with its highest term first. */
function polynomials(name: string, about: string, ...problems: Problem[]): string {
  const fits = problems.map((problem) => fitPolynomial(problem, 64));
  const items = fits.flatMap(({ coefficients }) => coefficients.map(fixedLiteral).reverse());
  const small = Math.min(...fits.map((fit, index) => smallTerms(fit, problems[index])));
  const count = `#define __${name}_COUNT ${problems[0].terms}\n#define __${name}_SMALL ${small}`;
  return `// ${about}; ${fits.map(errorNote).join(" and ")}.\n${count}\n${table("long", `__${name}_TERMS`, items)}`;
}

/** Fits f(x) / x in x^2, for x up to `reach`. */
const odd = (f: (x: Real) => Real, reach: number, terms: number): Problem => ({
  target: (square) => f(sqrt(square)).div(sqrt(square)),
  from: 0,
  to: reach * reach,
  terms,
});

/** Fits f(x) / x, for x within `reach` of zero. */
const throughZero = (f: (x: Real) => Real, reach: number, terms: number): Problem => ({
  target: (x) => f(x).div(x),
  from: -reach,
  to: reach,
  terms,
});

/** Fits f(x) in (x - middle) / (x + middle), for x from 0 to `end`. */
const mapped = (f: (x: Real) => Real, middle: number, end: number, terms: number): Problem => ({
  target: (t) => f(t.add(1).mul(middle).div(ONE.sub(t))),
  from: -1,
  to: 1 - (2 * middle) / (end + middle),
  terms,
});

const halfLog2Ratio = (s: Real): Real => log2(s.add(1).div(ONE.sub(s))).scale(-1);
const erfcFactor = (x: Real): Real => erfc(x).mul(exp(x.mul(x)));
const gammaFactor = (x: Real): Real => exp(lgamma(x.add(1)).sub(x.add(0.5).mul(log(x.add(1)).sub(1))));

/** The steps in an octave that `__wide_exp2` looks up. */
const STEPS = 128;
/** They reach to x = 29, and erfc is zero from 27.3 on. */
const TAIL_PIECES = 39;
const TAIL_TERMS = 12;

/** Each term's words for all the pieces stand together, so that neighbouring work-items read the same cache lines. */
function tailPieces(): string {
  const fits = Array.from({ length: TAIL_PIECES }, (_, piece) => {
    const octave = piece >> 3;
    const target = (t: Real): Real =>
      erfcFactor(
        t
          .add(8.5 + (piece & 7))
          .scale(octave - 3)
          .sub(1),
      ).scale(octave - 1);
    return fitPolynomial({ target, from: -0.5, to: 0.5, terms: TAIL_TERMS }, 64);
  });
  const items = Array.from({ length: TAIL_TERMS }, (_, k) => {
    const terms = fits.map(({ coefficients }) => coefficients[TAIL_TERMS - 1 - k].scale(PLACES).round());
    const lows = terms.map((term) => BigInt.asIntN(30, term));
    return [...lows, ...terms.map((term, piece) => (term - lows[piece]) >> 30n)].map(String);
  });
  const worst = fits.reduce((found, fit) => (fit.error > found.error ? fit : found));
  return `// erfc(x) e^(x^2) 2^(octave - 1), in the place from -1/2 to 1/2 within a piece; ${errorNote(worst)}.
// A term is its low 30 bits for each piece, and then the rest for each.
#define __TAIL_PIECES ${TAIL_PIECES}
#define __TAIL_COUNT ${TAIL_TERMS}
${table("int", "__TAIL_TERMS", items.flat())}`;
}

/** Three words of zeros, then enough places for a window of seven words at the largest exponent. */
const TURN_WORDS = 40;

export const definitions: string[] = [
  [
    wide("PI", PI),
    wide("LN2", LN2),
    wide("LOG2_E", ONE.div(LN2)),
    wide("LOG2_10", LN10.div(LN2)),
    wide("LOG10_2", LN2.div(LN10)),
    wide("THIRD", ONE.div(3)),
  ].join("\n"),
  polynomials(
    "POWER",
    "(2^x - 1) / x",
    throughZero((x) => expm1(x.mul(LN2)), 0.5, 11),
  ),
  polynomials("STEP", "(2^x - 1) / x, within half a step of zero", {
    ...throughZero((x) => expm1(x.mul(LN2)), 0.5 / STEPS, 5),
    weight: (x) => x.abs().add(2 ** -12),
  }),
  `// 2^(k / ${STEPS}) / 2.
${table(
  "long",
  "__HALF_STEPS",
  Array.from({ length: STEPS }, (_, k) => fixedLiteral(exp2(real(k / STEPS - 1)))),
)}`,
  polynomials("LOGARITHM", "log2((1 + x) / (1 - x)) / 2x, in x^2", odd(halfLog2Ratio, 0.172, 9)),
  polynomials(
    "SINE",
    "sin(pi x) / 4x, in x^2",
    odd((x) => sinpi(x).scale(-2), 0.5, 9),
  ),
  polynomials(
    "ANGLE",
    "4 atan(x) / (pi x), in x^2",
    odd((x) => atanpi(x).scale(2), 0.423, 12),
  ),
  polynomials("ERROR", "erf(x) / x, in x^2", odd(erf, 0.25, 7)),
  tailPieces(),
  polynomials(
    "FACTORIAL",
    "x! / ((x + 1) / e)^(x + 1/2), in (x - 2) / (x + 2)",
    mapped(gammaFactor, 2, Number.POSITIVE_INFINITY, 22),
  ),
  polynomials(
    "GAMMA_ZEROS",
    "lgamma(1 + x) / x, then lgamma(2 + x) / x",
    ...[1, 2].map((zero) => throughZero((x) => lgamma(x.add(zero)), 1 / 16, 11)),
  ),
  `// The bits of 1 / (2 pi), from 96 places before the point.
${table("uint", "__TURNS_PER_RADIAN", words(twoOverPi(32 * (TURN_WORDS - 3) - 2), TURN_WORDS))}`,
];
