// `size_t` has 32 bits here and 64 on desktop drivers. Within one expression, its arithmetic keeps the other 32:
// each result carries a `wide` twin, which takes its place where the high bits would show.

import type { BinaryOp } from "../../ir/nodes.js";
import type { Token } from "../token.js";
import type { Expr } from "../tree.js";
import { UINT, ULONG } from "../types.js";
import type { Unit } from "../unit.js";
import { constantOf } from "./constants.js";
import { convert, objectOf } from "./conversions.js";

/** Times this, the id of a work-item in a launch of ordinary size no longer fits. */
const LARGE_FACTOR = 2 ** 20;

/** A `size_t` as a 64-bit driver computes it, or nothing for any other value. */
export function wideSize(expr: Expr): Expr | undefined {
  if (expr.wide || expr.type !== UINT) return expr.wide;
  const declared = expr.kind === "member" ? expr.member : objectOf(expr);
  const isSize = expr.kind === "builtin" ? givesSize(expr.name) : declared?.sizeType;
  return isSize ? convert(expr, ULONG) : undefined;
}

/** A number as a `size_t`, or else as a `uint`, which says that a `size_t` is meant to wrap. */
export function castToWord(value: Expr, sizeType: boolean, at: Token): Expr {
  const wide = sizeType ? convert(value, ULONG, at) : undefined;
  if (value.kind === "constant") return { ...convert(value, UINT, at), wide };
  return { kind: "convert", type: UINT, at, left: value, wide };
}

export const sizeConstant = (unit: Unit, bytes: number, at: Token): Expr =>
  unit.hasLongAddresses ? constantOf(ULONG, bytes, at) : castToWord(constantOf(UINT, bytes, at), true, at);

/** Whether the built-in of this name gives a `size_t`. The catalogue calls that `uint`. */
export const givesSize = (name: string): boolean =>
  /^get_(global_|group_|local_|num_groups|enqueued_local_size|image_array_size)/.test(name);

export const numberOf = (expr: Expr): number => (expr.kind === "constant" ? Number(expr.values[0]) : 0);

/** Whether a value is sure to be the same in 64 bits. */
export function fitsWord({ wide }: Expr): boolean {
  if (wide?.kind === "constant") return numberOf(wide) < 2 ** 32;
  return !wide || (wide.kind === "convert" && wide.left.type === UINT);
}

/** Whether an expression multiplies by a large constant, as hashes do. */
export function hasLargeFactor(expr: Expr, depth: number): boolean {
  if (expr.kind !== "binary" || !depth) return false;
  const { op, left, right } = expr;
  if (op === "shl" && 2 ** numberOf(right) >= LARGE_FACTOR) return true;
  if (op === "mul" && Math.max(numberOf(left), numberOf(right)) >= LARGE_FACTOR) return true;
  return hasLargeFactor(left, depth - 1) || hasLargeFactor(right, depth - 1);
}

/** Whether the `wide` result of an operation must stand from here on, since 32 bits are unlikely to give the same. */
export function staysWide(op: BinaryOp, right: Expr, wide: Expr): boolean {
  if (op === "shr") return numberOf(right) >= 32;
  return (op === "mul" || op === "shl") && (numberOf(wide) >= 2 ** 32 || hasLargeFactor(wide, 1));
}
