// Arithmetic on constants, by C's rules. Each function gives `undefined` where C defines no result.

import type { BinaryOp, CompareOp, Scalar, UnaryOp } from "./nodes.js";
import { isFloat, isSigned, laneBits, laneBytes, type Type } from "./types.js";

const scratch = new DataView(new ArrayBuffer(8));

export function halfFromBits(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  let size = fraction * 2 ** -24;
  if (exponent === 31) size = fraction ? Number.NaN : Number.POSITIVE_INFINITY;
  else if (exponent) size = (1024 + fraction) * 2 ** (exponent - 25);
  return bits & 0x8000 ? -size : size;
}

/** Rounds to the nearest `half`, ties to even. */
export function halfToBits(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  scratch.setFloat64(0, value);
  const top = scratch.getUint16(0);
  const size = Math.abs(value);
  if (size >= 65520) return (top & 0x8000) | 0x7c00;
  const exponent = Math.max(((top >> 4) & 0x7ff) - 1023, -14);
  // Adding 2^52 leaves no room for a fraction, so the addition does the rounding.
  const steps = size * 2 ** (10 - exponent) + 2 ** 52 - 2 ** 52;
  return (top & 0x8000) | ((exponent + 14) * 1024 + steps);
}

/** The value of `type` that an integer wraps to, or that a real number rounds to. */
export function normalize(type: Type, value: Scalar): Scalar {
  switch (type.kind) {
    case "f64":
      return Number(value);
    case "f32":
      return Math.fround(typeof value === "bigint" ? roundedToOdd(value) : value);
    case "f16":
      return halfFromBits(halfToBits(Number(value)));
    case "bool":
      return value ? 1 : 0;
    case "i64":
      return BigInt.asIntN(64, BigInt(value));
    case "u64":
      return BigInt.asUintN(64, BigInt(value));
    default: {
      const spare = 32 - laneBits(type);
      const word = (typeof value === "bigint" ? Number(BigInt.asIntN(32, value)) : value) << spare;
      return isSigned(type) ? word >> spare : word >>> spare;
    }
  }
}

/** An exact `double` that rounds to the same `float` as `value`, which rounding twice would not. */
function roundedToOdd(value: bigint): number {
  if (value < 0n) return -roundedToOdd(-value);
  return Number(value >> 53n && value & 0x7ffn ? (value & ~0x7ffn) | 0x800n : value);
}

export function foldUnary(op: UnaryOp, type: Type, value: Scalar): Scalar {
  if (type.kind === "bool") return value ? 0 : 1;
  return normalize(type, op === "neg" ? -value : ~value);
}

export function foldBinary(op: BinaryOp, type: Type, left: Scalar, right: Scalar): Scalar | undefined {
  const result = isFloat(type)
    ? foldFloats(op, left as number, right as number)
    : foldIntegers(op, BigInt(left), BigInt(right), BigInt(laneBits(type) - 1));
  return result === undefined ? undefined : normalize(type, result);
}

function foldFloats(op: BinaryOp, a: number, b: number): number | undefined {
  if (op === "add") return a + b;
  if (op === "sub") return a - b;
  if (op === "mul") return a * b;
  return op === "div" ? a / b : undefined;
}

function foldIntegers(op: BinaryOp, a: bigint, b: bigint, countMask: bigint): bigint | undefined {
  switch (op) {
    case "add":
      return a + b;
    case "sub":
      return a - b;
    case "mul":
      return a * b;
    case "div":
      return b ? a / b : undefined;
    case "rem":
      return b ? a % b : undefined;
    case "and":
      return a & b;
    case "or":
      return a | b;
    case "xor":
      return a ^ b;
    case "shl":
      return a << (b & countMask);
    case "shr":
      return a >> (b & countMask);
  }
}

export function foldCompare(op: CompareOp, a: Scalar, b: Scalar): boolean {
  switch (op) {
    case "eq":
      return a === b;
    case "ne":
      return a !== b;
    case "lt":
      return a < b;
    case "le":
      return a <= b;
    case "gt":
      return a > b;
    case "ge":
      return a >= b;
  }
}

/** C's cast. A float outside an integer's range saturates and NaN gives 0, as on GPUs. */
export function foldConvert(from: Type, to: Type, value: Scalar): Scalar {
  if (to.kind === "bool") return Number(value) === 0 ? 0 : 1;
  if (!isFloat(from) || isFloat(to)) return normalize(to, value);
  if (Number.isNaN(value)) return normalize(to, 0);
  // Narrow integers are converted through `int`.
  const signed = isSigned(to) || laneBits(to) < 32;
  const end = 1n << BigInt(Math.max(laneBits(to), 32) - (signed ? 1 : 0));
  const least = signed ? -end : 0n;
  if (value >= end) return normalize(to, end - 1n);
  return normalize(to, value <= least ? least : BigInt(Math.trunc(value as number)));
}

/** Reads one lane of `type`, little-endian. */
export function readScalar(view: DataView, offset: number, type: Type): Scalar {
  if (type.kind === "f64") return view.getFloat64(offset, true);
  if (type.kind === "f32") return view.getFloat32(offset, true);
  const bytes = laneBytes(type);
  if (bytes === 8) return normalize(type, view.getBigUint64(offset, true));
  if (bytes === 4) return normalize(type, view.getUint32(offset, true));
  if (bytes === 1) return normalize(type, view.getUint8(offset));
  const bits = view.getUint16(offset, true);
  return type.kind === "f16" ? halfFromBits(bits) : normalize(type, bits);
}

/** Writes one lane of `type`, little-endian. */
export function writeScalar(view: DataView, offset: number, type: Type, value: Scalar): void {
  const bytes = laneBytes(type);
  if (type.kind === "f64") view.setFloat64(offset, Number(value), true);
  else if (type.kind === "f32") view.setFloat32(offset, Number(value), true);
  else if (type.kind === "f16") view.setUint16(offset, halfToBits(Number(value)), true);
  else if (bytes === 8) view.setBigUint64(offset, BigInt(value), true);
  else if (bytes === 4) view.setUint32(offset, Number(value), true);
  else if (bytes === 2) view.setUint16(offset, Number(value), true);
  else view.setUint8(offset, Number(value));
}

/** Between scalars of one size. Gives no NaN, since a JavaScript number would not keep its bits. */
export function foldBitcast(from: Type, to: Type, value: Scalar): Scalar | undefined {
  writeScalar(scratch, 0, from, value);
  // A constant NaN is always the positive quiet one.
  if (Number.isNaN(value)) scratch.setUint8(laneBytes(from) - 1, scratch.getUint8(laneBytes(from) - 1) & 0x7f);
  const result = readScalar(scratch, 0, to);
  return Number.isNaN(result) ? undefined : result;
}
