// `size_t` has 32 bits here and 64 on desktop drivers. Within one expression, its arithmetic keeps the other 32.

import type { Expr } from "../tree.js";
import { numeric, UINT } from "../types.js";
import { convert } from "./conversions.js";

/** Times this, the id of a work-item in a launch of ordinary size no longer fits. */
const LARGE_FACTOR = 2 ** 20;
const SEARCHED_DEPTH = 4;

/** A `size_t` as a 64-bit driver computes it, or nothing for any other value. */
export function wideSize(expr: Expr): Expr | undefined {
  if (expr.kind === "binary") return expr.wide;
  const isSize =
    expr.kind === "builtin"
      ? /^get_(global|group|local|num_groups)/.test(expr.name)
      : expr.kind === "object" && expr.object.sizeType;
  return isSize && expr.type === UINT ? convert(expr, numeric("ulong")) : undefined;
}

const numberOf = (expr: Expr): number => (expr.kind === "constant" ? Number(expr.values[0]) : 0);

/** Whether an expression multiplies by a large constant, as hashes do. */
export function hasLargeFactor(expr: Expr, depth = SEARCHED_DEPTH): boolean {
  if (expr.kind !== "binary" || !depth) return false;
  const { op, left, right } = expr;
  const factor = op === "shl" ? 2 ** numberOf(right) : op === "mul" ? Math.max(numberOf(left), numberOf(right)) : 0;
  return factor >= LARGE_FACTOR || hasLargeFactor(left, depth - 1) || hasLargeFactor(right, depth - 1);
}
