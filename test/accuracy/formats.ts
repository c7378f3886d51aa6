// The three floating-point formats, as the accuracy sweep needs them.

import { halfFromBits, halfToBits } from "../../src/compiler/ir/scalars.js";

export type Lanes = Uint16Array | Float32Array | Float64Array;

export interface Format {
  readonly name: "half" | "float" | "double";
  /** Significant bits. */
  readonly bits: number;
  /** The largest finite value is just under 2^(maxExponent + 1), and the least normal one is 2^(1 - maxExponent). */
  readonly maxExponent: number;
  encode(values: readonly number[]): Lanes;
  decode(lanes: Lanes): number[];
  round(value: number): number;
}

export const HALF: Format = {
  name: "half",
  bits: 11,
  maxExponent: 15,
  encode: (values) => Uint16Array.from(values, halfToBits),
  decode: (lanes) => Array.from(lanes, halfFromBits),
  round: (value) => halfFromBits(halfToBits(value)),
};

export const FLOAT: Format = {
  name: "float",
  bits: 24,
  maxExponent: 127,
  encode: (values) => Float32Array.from(values),
  decode: (lanes) => Array.from(lanes),
  round: Math.fround,
};

export const DOUBLE: Format = {
  name: "double",
  bits: 53,
  maxExponent: 1023,
  encode: (values) => Float64Array.from(values),
  decode: (lanes) => Array.from(lanes),
  round: (value) => value,
};

export const FORMATS = [HALF, FLOAT, DOUBLE];

export const isNegative = (x: number): boolean => x < 0 || Object.is(x, -0);
export const withSignOf = (size: number, x: number): number => (isNegative(x) ? -size : size);
/** Neither zero, infinite nor NaN. */
export const isRegular = (x: number): boolean => x !== 0 && Number.isFinite(x);

/** floor(log2 |x|) */
export function exponentOf(x: number): number {
  const guess = Math.round(Math.log2(Math.abs(x)));
  return Math.abs(x) < 2 ** guess ? guess - 1 : guess;
}

/** The power of two of one ulp, for values of this exponent. */
export const ulpPower = (format: Format, exponent: number): number =>
  Math.min(Math.max(exponent, 1 - format.maxExponent), format.maxExponent) + 1 - format.bits;

export function nextAfter(format: Format, x: number, toward: number): number {
  if (Number.isNaN(x) || Number.isNaN(toward)) return Number.NaN;
  if (x === toward) return toward;
  const size = Math.abs(x);
  const ulp = 2 ** ulpPower(format, exponentOf(x));
  if (x === 0 || toward > x === x > 0) return withSignOf(format.round(size + ulp), x || toward);
  if (size === Infinity) return withSignOf(ulp * (2 ** format.bits - 1), x);
  return withSignOf(size - 2 ** ulpPower(format, exponentOf(size - ulp)), x);
}
