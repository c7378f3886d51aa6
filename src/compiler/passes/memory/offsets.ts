// A byte offset kept as a sum of scaled values, so that `x[i]` needs neither a multiplication nor a division.

import { powerDividing } from "../../analysis/congruence.js";
import { type Builder, u32 } from "../../ir/builder.js";
import type { Value } from "../../ir/nodes.js";
import { I32, U32 } from "../../ir/types.js";

export interface Offset {
  readonly terms: readonly { readonly value: Value; readonly scale: number }[];
  readonly constant: number;
}

export const ZERO: Offset = { terms: [], constant: 0 };

export function plus({ terms, constant }: Offset, value: Value, scale = 1): Offset {
  if (value.op === "const") return { terms, constant: (constant + Math.imul(Number(value.value), scale)) | 0 };
  return { terms: [...terms, { value, scale }], constant };
}

export const plusBytes = (offset: Offset, bytes: number): Offset => plus(offset, u32(bytes));

/** The offset in units of `unit` bytes, rounded down. It is a `u32`, or an `i32` where all its terms are. */
export function inUnits(b: Builder, { terms, constant }: Offset, unit: number): Value {
  // Terms may be negative while their sum is not, so only the sum may be rounded.
  const exact = Math.min(unit, powerDividing(constant), ...terms.map(({ scale }) => powerDividing(scale)));
  const keepsSign =
    exact === unit && terms.length > 0 && terms.every(({ value }) => value.type === terms[0].value.type);
  const type = keepsSign ? terms[0].value.type : U32;
  const add = (total: Value, value: Value, scale: number): Value =>
    b.binary(scale < 0 ? "sub" : "add", total, b.binary("mul", b.convert(value, type), Math.abs(scale) / exact));
  const sum = terms.reduce((total, { value, scale }) => add(total, value, scale), b.constant(type, 0));
  return b.binary("shr", add(sum, u32(1), constant), Math.log2(unit / exact));
}

/** An offset that is known to be a multiple of `unit`, in those units. It may be negative. */
export function inWholeUnits(b: Builder, offset: Offset, unit: number): Value {
  const parts = [offset.constant, ...offset.terms.map(({ scale }) => scale)];
  if (parts.every((part) => part % unit === 0)) return b.convert(inUnits(b, offset, unit), U32);
  return b.convert(b.binary("shr", b.convert(inBytes(b, offset), I32), Math.log2(unit)), U32);
}

export const inBytes = (b: Builder, offset: Offset): Value => b.convert(inUnits(b, offset, 1), U32);
