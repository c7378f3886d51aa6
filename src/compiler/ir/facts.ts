// What is known of an integer: a range that holds it, and those of its bits that are certain.

import { isInteger, isSigned, laneBits, type Type } from "./types.js";

/** Holds for every lane of a vector. A `bool` is 0 or 1, and a pointer is a `u32`. */
export interface Fact {
  readonly min: number;
  readonly max: number;
  /** Masks of the bits that are surely 0 and surely 1, among the low 32 of the value in two's complement. */
  readonly zeros: number;
  readonly ones: number;
}

/** Arithmetic on bounds is exact below this. A 64-bit bound beyond it is widened to its type's own. */
const EXACT = 2 ** 53;

export const hasFacts = (type: Type): boolean => isInteger(type) || type.kind === "bool" || type.kind === "pointer";
const widthOf = (type: Type): number => (type.kind === "bool" ? 1 : laneBits(type));
export const lowMask = (bits: number): number => (bits >= 32 ? -1 : 2 ** bits - 1);
const trailingOnes = (mask: number): number => (mask === -1 ? 32 : 31 - Math.clz32(~mask & (mask + 1)));
export const knownLowBits = ({ zeros, ones }: Fact): number => trailingOnes(zeros | ones);
export const trailingZeros = ({ zeros }: Fact): number => trailingOnes(zeros);
export const isExact = ({ min, max }: Fact): boolean => min === max;

const widest = new Map<Type, Fact>();

/** What holds for any value of a type. This is the careful answer wherever an analysis gives up. */
export function anyOf(type: Type): Fact {
  let fact = widest.get(type);
  if (!fact) {
    const width = widthOf(type);
    const min = isSigned(type) ? -(2 ** (width - 1)) : 0;
    fact = { min, max: min + 2 ** width - 1, zeros: min ? 0 : ~lowMask(width), ones: 0 };
    widest.set(type, fact);
  }
  return fact;
}

/** Whether every value that a fact allows is a value of `type`. */
export function fits({ min, max }: Fact, type: Type): boolean {
  const any = anyOf(type);
  return min >= any.min && max <= any.max;
}

/** The fact with these bounds and bits, each sharpened by the other. The bounds must lie within the type's. */
export function bounded(type: Type, least: number, most: number, knownZeros = 0, knownOnes = 0): Fact {
  const width = widthOf(type);
  const any = anyOf(type);
  let min = least <= -EXACT ? any.min : Math.min(least, EXACT - 1);
  let max = most >= EXACT ? any.max : Math.max(most, 1 - EXACT);
  const own = lowMask(width);
  const zeros = knownZeros & own;
  const ones = knownOnes & own;
  const sign = 1 << (width - 1);
  if (width <= 32 ? !any.min || min >= 0 || zeros & sign : min >= 0 && max < 2 ** 32) {
    const possible = any.min && width <= 32 ? own & ~sign : own;
    min = Math.max(min, ones >>> 0);
    max = Math.min(max, (~zeros & possible) >>> 0);
  }
  // Only code that never runs has facts that contradict each other.
  if (min > max || zeros & ones) return any;
  // Neighbouring numbers share their leading bits.
  const shared = max - min < 2 ** 31 ? ~lowMask(32 - Math.clz32(min ^ max)) : 0;
  return { min, max, zeros: zeros | (~min & shared) | any.zeros, ones: ones | (min & shared) };
}

/** The fact for a result that lies between these bounds before it wraps to its type. */
export function wrapped(type: Type, min: number, max: number, zeros = 0, ones = 0): Fact {
  const any = anyOf(type);
  if (min > -EXACT && max < EXACT) {
    const span = 2 ** widthOf(type);
    const turns = min >= any.min && max <= any.max ? 0 : Math.floor((min - any.min) / span);
    const isExactlyKnown = !turns || span < EXACT;
    if (isExactlyKnown && min - turns * span >= any.min && max - turns * span <= any.max)
      return bounded(type, min - turns * span, max - turns * span, zeros, ones);
  }
  return withBits(type, zeros, ones);
}

export function withBits(type: Type, zeros: number, ones: number): Fact {
  const { min, max } = anyOf(type);
  return bounded(type, min, max, zeros, ones);
}

export function exactly(type: Type, value: number | bigint): Fact {
  const ones = typeof value === "bigint" ? Number(BigInt.asIntN(32, value)) : value | 0;
  const number = Number(value);
  return Math.abs(number) < EXACT
    ? { min: number, max: number, zeros: ~ones, ones }
    : bounded(type, number, number, ~ones, ones);
}

/** What holds if one of two facts does. */
export const either = (a: Fact, b: Fact): Fact => ({
  min: Math.min(a.min, b.min),
  max: Math.max(a.max, b.max),
  zeros: a.zeros & b.zeros,
  ones: a.ones & b.ones,
});

export const sameFact = (a: Fact, b: Fact): boolean =>
  a.min === b.min && a.max === b.max && a.zeros === b.zeros && a.ones === b.ones;
