// Finds the polynomial of least worst error by Remez's exchange, and rounds its coefficients to a format.

import { polynomial } from "./functions.js";
import { type Real, real } from "./real.js";

export interface Problem {
  /** Never called at an end of the interval, or at its exact middle. */
  readonly target: (x: Real) => Real;
  readonly from: number;
  readonly to: number;
  readonly terms: number;
  /** Multiplies the error. The default, 1 / target, makes it relative. */
  readonly weight?: (x: Real) => Real;
}

export interface Fit {
  /** The constant term is first. */
  readonly coefficients: readonly Real[];
  /** The worst weighted error, with the coefficients as rounded. */
  readonly error: number;
}

interface Sample {
  readonly x: Real;
  readonly value: Real;
  readonly weight: Real;
}

const SAMPLES_PER_TERM = 24;
const EXCHANGES = 6;

/** Gauss-Jordan elimination. The last column is the right-hand side. */
function solve(system: readonly Real[][]): Real[] {
  const rows = [...system];
  for (let column = 0; column < rows.length; column++) {
    rows.push(...rows.splice(column).sort((a, b) => b[column].abs().sub(a[column].abs()).sign));
    const pivot = rows[column].map((cell) => cell.div(rows[column][column]));
    for (const [index, row] of rows.entries()) {
      rows[index] = index === column ? pivot : row.map((cell, k) => cell.sub(pivot[k].mul(row[column])));
    }
  }
  return rows.map((row) => row[rows.length]);
}

function powers(x: Real, count: number): Real[] {
  const result = [real(1)];
  while (result.length < count) result.push(result[result.length - 1].mul(x));
  return result;
}

const errorsOf = (coefficients: readonly Real[], samples: readonly Sample[]): number[] =>
  samples.map(({ x, value, weight }) => polynomial(coefficients, x).sub(value).mul(weight).toNumber());

/** The indices of the peaks of alternating sign, less the smaller ends if there are more than `count`. */
function peaksOf(errors: readonly number[], count: number): number[] {
  const size = (index: number): number => Math.abs(errors[index]);
  const peaks = [0];
  for (const [index, error] of errors.entries()) {
    const last = peaks[peaks.length - 1];
    if (error < 0 !== errors[last] < 0) peaks.push(index);
    else if (size(index) > size(last)) peaks[peaks.length - 1] = index;
  }
  while (peaks.length > count) peaks.splice(size(peaks[0]) < size(peaks[peaks.length - 1]) ? 0 : -1, 1);
  return peaks;
}

function minimax(samples: readonly Sample[], terms: number): Real[] {
  let peaks = Array.from({ length: terms + 1 }, (_, k) => Math.min(k * SAMPLES_PER_TERM, samples.length - 1));
  for (let exchange = 0; ; exchange++) {
    const system = peaks.map((index, k) => {
      const { x, value, weight } = samples[index];
      return [...powers(x, terms), real((-1) ** k).div(weight), value];
    });
    const coefficients = solve(system).slice(0, terms);
    if (exchange === EXCHANGES) return coefficients;
    peaks = peaksOf(errorsOf(coefficients, samples), terms + 1);
    if (peaks.length <= terms) throw new Error("The error does not alternate. Fit an odd or even function in x^2.");
  }
}

/** Rounds from the constant term up. The higher terms absorb each rounding error, by least squares. */
function roundInTurn(exact: readonly Real[], samples: readonly Sample[], bits: number): Real[] {
  let moments = Array.from({ length: 2 * exact.length }, () => real(0));
  for (const { x, weight } of samples) {
    moments = powers(x, moments.length).map((power, k) => moments[k].add(power.mul(weight).mul(weight)));
  }
  const coefficients = [...exact];
  for (let k = 0; k < coefficients.length; k++) {
    const lost = coefficients[k].sub(coefficients[k].roundToBits(bits));
    coefficients[k] = coefficients[k].roundToBits(bits);
    const higher = [...coefficients.keys()].slice(k + 1);
    const shares = solve(higher.map((row) => [...higher, k].map((column) => moments[row + column])));
    for (const [index, j] of higher.entries()) coefficients[j] = coefficients[j].add(shares[index].mul(lost));
  }
  return coefficients;
}

/** The best polynomial whose coefficients have `bits` significant bits. */
export function fitPolynomial({ target, from, to, terms, weight }: Problem, bits: number): Fit {
  const count = SAMPLES_PER_TERM * terms;
  const samples = Array.from({ length: count }, (_, k) => {
    // Smoothstep crowds the samples at the ends as Chebyshev's nodes do, and is the same on every machine.
    const t = (k + 0.5) / count;
    const x = real(from + (to - from) * t * t * (3 - 2 * t));
    const value = target(x);
    return { x, value, weight: (weight?.(x) ?? real(1).div(value)).abs() };
  });
  const coefficients = roundInTurn(minimax(samples, terms), samples, bits);
  return { coefficients, error: Math.max(...errorsOf(coefficients, samples).map(Math.abs)) };
}
