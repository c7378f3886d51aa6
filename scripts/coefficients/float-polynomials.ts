// Fits polynomials for `float`, and prints each as a function.

import * as math from "./functions.js";
import { errorNote, floatLiteral } from "./print.js";
import { type Real, real } from "./real.js";
import { fitPolynomial, type Problem } from "./remez.js";

export const ONE = real(1);
export const reciprocal = (x: Real): Real => ONE.div(x);
export const itself = (x: Real): Real => x;

export function polynomial(name: string, about: string, problem: Problem): string {
  const found = fitPolynomial(problem, 24);
  const [top, ...rest] = found.coefficients.map(floatLiteral).reverse();
  const steps = rest.map((coefficient, index) => `__wgsl_fma(${index ? "p" : top}, t, ${coefficient});`);
  const lines = steps.map(
    (step, index) => `  ${index === steps.length - 1 ? "return" : index ? "p =" : "float p ="} ${step}`,
  );
  return `// ${about}: ${errorNote(found)}.\nfloat __${name}_series(float t) {\n${lines.join("\n")}\n}`;
}

/** Fits p in `f(x) = lead(x) + factor(x) p(x)`, for the least relative error of f. */
export function correction(f: (x: Real) => Real, lead: (x: Real) => Real, factor: (x: Real) => Real) {
  return { target: (x: Real) => f(x).sub(lead(x)).div(factor(x)), weight: (x: Real) => factor(x).div(f(x)) };
}

export const square = (x: Real): Real => x.mul(x);

/** p in `f(x) = slope x + x^3 p(x^2)`, for x up to `end`. */
export function odd(name: string, f: (x: Real) => Real, end: number, terms: number, slope = ONE): string {
  const overRoot = (t: Real): Real => f(math.sqrt(t)).div(math.sqrt(t));
  const problem = { ...correction(overRoot, () => slope, itself), from: 0, to: end * end, terms };
  return polynomial(name, `The terms of ${name}(x) after the first, over x^3, in t = x^2 for |x| < ${end}`, problem);
}
