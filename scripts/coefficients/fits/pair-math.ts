// The constants and polynomials of the math functions on pairs of floats.

import * as math from "../functions.js";
import { errorNote, floatLiteral, split, table } from "../print.js";
import { type Real, real } from "../real.js";
import { type Fit, fitPolynomial, type Problem } from "../remez.js";

const { LN2, LN10, PI, sqrt } = math;
const ONE = real(1);
/** A term that is this much smaller than its polynomial needs only one float. */
const NEGLIGIBLE = 2 ** -25;

const floatsOf = (value: Real, ...bits: number[]): string[] => split(value, ...bits).map(floatLiteral);
const vector = (floats: readonly string[]): string => `(float${floats.length})(${floats.join(", ")})`;
const constant = (name: string, value: Real, bits = [24, 24]): string =>
  `#define __PAIR_${name} ${vector(floatsOf(value, ...bits))}`;

/** How many terms, from the lowest, need pairs. It checks that each of their steps suits `__pair_horner`. */
function pairedTerms({ coefficients }: Fit, { from, to }: Problem): number {
  const terms = coefficients.map((term) => term.toNumber());
  const reach = Math.max(-from, to);
  const paired = terms.findLastIndex((term, k) => Math.abs((term * reach ** k) / terms[0]) > NEGLIGIBLE) + 1;
  for (let k = 0; k < paired; k++) {
    const growths = [from, to].map((t) => terms.slice(k).reduceRight((sum, term) => sum * t + term) / terms[k]);
    if (growths.some((growth) => growth < 0.5 || growth > 2))
      throw new RangeError(`Term ${k} is too small: ${growths}`);
  }
  return paired;
}

interface Series {
  readonly fits: readonly Fit[];
  readonly paired: number;
  readonly note: string;
}

function fitAll(problems: readonly Problem[]): Series {
  const fits = problems.map((problem) => fitPolynomial(problem, 48));
  const worst = fits.reduce((found, fit) => (fit.error > found.error ? fit : found));
  return { fits, paired: Math.max(...fits.map((fit, k) => pairedTerms(fit, problems[k]))), note: errorNote(worst) };
}

/** Horner's rule, in floats and then in pairs. `termAt` gives the code for a term's first float, or for both. */
function horner({ fits, paired }: Series, heading: string, termAt: (k: number, floats: number) => string): string {
  const top = fits[0].coefficients.length - 1;
  const lines = [`float high = ${termAt(top, 1)};`];
  for (let k = top - 1; k >= paired; k--) lines.push(`high = __wgsl_fma(high, t.x, ${termAt(k, 1)});`);
  lines.push("__pair p = __PAIR(high);");
  for (let k = paired - 1; k >= 0; k--) lines.push(`p = __pair_horner(p, t, ${termAt(k, 2)});`);
  return `__pair __pair_${heading} {\n${[...lines, "return p;"].map((line) => `  ${line}\n`).join("")}}`;
}

/** With two problems, the function has a flag that chooses the second. */
function series(name: string, about: string, ...problems: Problem[]): string {
  const found = fitAll(problems);
  const termAt = (k: number, floats: number): string => {
    const [first, second] = found.fits.map(({ coefficients }) =>
      floats === 1 ? floatLiteral(coefficients[k]) : vector(floatsOf(coefficients[k], 24, 24)),
    );
    return second && second !== first ? `second ? ${second} : ${first}` : first;
  };
  const heading = `${name}_series(__pair t${problems.length > 1 ? ", bool second" : ""})`;
  return `// ${about}; ${found.note}.\n${horner(found, heading, termAt)}`;
}

/** Fits f(x) in t = x^2, for x up to `reach`. */
const even = (f: (x: Real) => Real, reach: number, terms: number): Problem => ({
  target: (t) => f(sqrt(t)),
  from: 0,
  to: reach * reach,
  terms,
});
const odd = (f: (x: Real) => Real, reach: number, terms: number): Problem => even((x) => f(x).div(x), reach, terms);

/** Fits f(t) / t, for t within `reach` of zero. */
const throughZero = (f: (t: Real) => Real, reach: number, terms: number): Problem => ({
  target: (t) => f(t).div(t),
  from: -reach,
  to: reach,
  terms,
});

/** They reach past x = 10, and erfc is zero from 9.2 on. */
const TAIL_PIECES = 28;
const TAIL_TERMS = 10;

/** Each float of a term stands together for all the pieces, so that neighbouring work-items read the same cache lines. */
function tailSeries(): string {
  const found = fitAll(
    Array.from({ length: TAIL_PIECES }, (_, piece) => {
      const width = 2 ** ((piece >> 3) - 3);
      const target = (t: Real): Real => {
        const x = t.add((8.5 + (piece & 7)) * width - 1);
        return math.erfc(x).mul(math.exp(x.mul(x)));
      };
      return { target, from: -width / 2, to: width / 2, terms: TAIL_TERMS };
    }),
  );
  const items: string[] = [];
  const termAt = (k: number, floats: number): string => {
    const reads = Array.from({ length: floats }, (_, part) => {
      const start = items.length;
      items.push(...found.fits.map(({ coefficients }) => floatsOf(coefficients[k], 24, 24)[part]));
      return `__PAIR_TAIL_TERMS[${start} + piece]`;
    });
    return floats === 1 ? reads[0] : vector(reads);
  };
  const code = horner(found, "tail_series(__pair t, uint piece)", termAt);
  const about = `erfc(x) e^(x^2), in the distance t from the middle of a piece; ${found.note}.`;
  return `${table("float", "__PAIR_TAIL_TERMS", items)}\n\n// ${about}\n${code}`;
}

const STIRLING_START = 10;
const STIRLING_CONSTANT = math.LOG_ROOT_TWO_PI.sub(0.5);

function stirlingRest(inverse: Real): Real {
  const x = ONE.div(inverse);
  return math
    .lgamma(x)
    .sub(x.sub(0.5).mul(math.log(x).sub(1)))
    .sub(STIRLING_CONSTANT);
}

export const definitions: string[] = [
  [
    constant("PI", PI),
    constant("INVERSE_PI", ONE.div(PI)),
    constant("LN2", LN2),
    constant("LN10", LN10),
    constant("LOG2_E", ONE.div(LN2)),
    constant("LOG10_E", ONE.div(LN10)),
    constant("LN2_PIECES", LN2, [16, 16, 24]),
    constant("LOG10_2_PIECES", LN2.div(LN10), [16, 16, 24]),
    constant("STIRLING_CONSTANT", STIRLING_CONSTANT),
    `#define __PAIR_STIRLING_START ${floatLiteral(real(STIRLING_START))}`,
  ].join("\n"),
  series("exp", "(e^t - 1) / t", throughZero(math.expm1, 0.347, 10)),
  series(
    "log",
    "log((1 + x) / (1 - x)) / x, in t = x^2",
    odd((x) => math.atanh(x).scale(1), 0.172, 7),
  ),
  series("sine", "sin(x) / x, or else cos(x), in t = x^2", odd(math.sin, 0.79, 7), even(math.cos, 0.79, 7)),
  series("atan", "atan(x) / x, in t = x^2", odd(math.atan, 0.4143, 10)),
  series("erf", "erf(x) / x, in t = x^2", odd(math.erf, 0.5, 8)),
  tailSeries(),
  series(
    "gamma",
    "lgamma(2 + t) / t",
    throughZero((t) => math.lgamma(t.add(2)), 0.501, 17),
  ),
  series(
    "stirling",
    "What lgamma(x) has beside (x - 1/2)(log(x) - 1) and a constant, times x, in t = 1 / x^2",
    odd(stirlingRest, 1 / STIRLING_START, 5),
  ),
];
