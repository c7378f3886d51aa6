// OpenCL's scalar types in plain arithmetic: ranges, edge values and rounding.

import { DOUBLE, exponentOf, FLOAT, HALF, nextAfter, ulpPower } from "../accuracy/formats.js";
import { ARRAYS, type ScalarName } from "../cases/values.js";

const FORMATS = { half: HALF, float: FLOAT, double: DOUBLE };

export type FloatName = keyof typeof FORMATS;
/** A lane's value: a bigint for every integer type, and a number for every floating-point one. */
export type Lane = bigint | number;
export type Rounding = "rte" | "rtz" | "rtp" | "rtn";

export const INTEGER_NAMES = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"] as const;
export const FLOAT_NAMES = ["half", "float", "double"] as const;
export const ROUNDINGS = ["rte", "rtz", "rtp", "rtn"] as const;

export const isFloatName = (type: ScalarName): type is FloatName => type in FORMATS;
export const bitsOf = (type: ScalarName): number => 8 * ARRAYS[type].BYTES_PER_ELEMENT;
export const integerName = (bits: number, signed: boolean): ScalarName =>
  INTEGER_NAMES[2 * Math.log2(bits / 8) + (signed ? 0 : 1)];

export const wrap = (type: ScalarName, x: bigint): bigint =>
  type[0] === "u" ? BigInt.asUintN(bitsOf(type), x) : BigInt.asIntN(bitsOf(type), x);

export function rangeOf(type: ScalarName): [bigint, bigint] {
  const least = type[0] === "u" ? 0n : -(2n ** BigInt(bitsOf(type) - 1));
  return [least, least + 2n ** BigInt(bitsOf(type)) - 1n];
}

export function saturate(type: ScalarName, x: bigint): bigint {
  const [least, greatest] = rangeOf(type);
  return x < least ? least : x > greatest ? greatest : x;
}

export const leastNormal = (type: FloatName): number => 2 ** (1 - FORMATS[type].maxExponent);
const greatestFinite = (type: FloatName): number => nextAfter(FORMATS[type], Number.POSITIVE_INFINITY, 0);

/** The distance between neighbouring values of the type at `x`. */
export const ulp = (type: FloatName, x: number): number => 2 ** ulpPower(FORMATS[type], exponentOf(x));

export function roundToInteger(x: number, mode: Rounding): number {
  if (mode !== "rte") return { rtz: Math.trunc, rtp: Math.ceil, rtn: Math.floor }[mode](x);
  return Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);
}

/** The value of the type that `x` rounds to. */
export function roundToFloat(type: FloatName, x: Lane, mode: Rounding = "rte"): number {
  if (typeof x === "bigint") {
    // A long's top bits are set aside, in whole steps of an even count, to leave a part that a number holds exactly.
    const digits = (x < 0n ? -x : x).toString(2).length;
    if (digits <= 53 || type === "half") return roundToFloat(type, Number(x), mode);
    const step = 2n ** BigInt(digits - FORMATS[type].bits);
    const rest = x % (2n * step);
    return Number(x - rest + BigInt(roundToInteger(Number(rest) / Number(step), mode)) * step);
  }
  if (x === 0 || !Number.isFinite(x)) return x;
  const step = ulp(type, x);
  const rounded = roundToInteger(x / step, mode) * step;
  if (Math.abs(rounded) <= greatestFinite(type)) return rounded;
  const outward = mode === "rte" || mode === (x > 0 ? "rtp" : "rtn");
  return Math.sign(x) * (outward ? Number.POSITIVE_INFINITY : greatestFinite(type));
}

/** The ends of the type's range, values near zero, and a few with busy bits. There is no `float` denormal. */
export function edgeValues(type: ScalarName): Lane[] {
  if (isFloatName(type)) {
    const tiny = type === "float" ? [] : [ulp(type, 0)];
    const sizes = [0, 1, 2.5, 0.3, ...tiny, leastNormal(type), greatestFinite(type), Number.POSITIVE_INFINITY];
    return [...sizes.flatMap((size) => [size, -size]).map((x) => roundToFloat(type, x)), Number.NaN];
  }
  const [least, greatest] = rangeOf(type);
  const busy = [0x9e3779b97f4a7c15n, 0x243f6a8885a308d3n, 2n ** BigInt(bitsOf(type) / 2), BigInt(bitsOf(type) + 3)];
  const values = [0n, 1n, 2n, -1n, -2n, least, least + 1n, greatest, greatest / 2n + 1n, ...busy];
  return [...new Set(values.map((x) => wrap(type, x)))];
}

/** Every way to take one value from each list. */
export const combinations = (...lists: readonly Lane[][]): Lane[][] =>
  lists.reduce<Lane[][]>((rows, list) => rows.flatMap((row) => list.map((value) => [...row, value])), [[]]);
