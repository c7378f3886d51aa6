// Finds arithmetic on `size_t` that needs more than its 32 bits here, and that a 64-bit driver gets away with.

import type { Chained, Expr } from "../tree.js";
import { isFloating, sizeOf, UINT } from "../types.js";

/** Times this, the id of a work-item in a launch of ordinary size no longer fits. */
const LARGE_FACTOR = 2 ** 20;
const SEARCHED_DEPTH = 4;

function isSize(expr: Expr, depth: number): boolean {
  if (expr.kind === "builtin") return /^get_(global|group|local)_id$/.test(expr.name);
  if (expr.kind === "object") return !!expr.object.sizeType;
  return expr.kind === "binary" && depth > 0 && (isSize(expr.left, depth - 1) || isSize(expr.right, depth - 1));
}

const numberOf = (expr: Expr): number => (expr.kind === "constant" ? Number(expr.values[0]) : 0);

function overflows(expr: Expr, depth: number): boolean {
  if (expr.kind !== "binary" || !depth) return false;
  const { op, left, right } = expr;
  const factor = op === "shl" ? 2 ** numberOf(right) : op === "mul" ? Math.max(numberOf(left), numberOf(right)) : 0;
  if (factor >= LARGE_FACTOR && isSize(expr, SEARCHED_DEPTH)) return true;
  return ["add", "sub", "xor", "or"].includes(op) && (overflows(left, depth - 1) || overflows(right, depth - 1));
}

/** Whether an operation's result depends on the bits that its operand, a large multiple of a `size_t`, has lost. */
export function needsWideSize(link: Chained): boolean {
  const usesHighBits =
    link.kind === "convert"
      ? link.type.kind === "numeric" && (isFloating(link.type) || sizeOf(link.type) === 8 * link.type.lanes)
      : link.kind === "binary" &&
        (link.op === "shr" || link.op === "div" || (link.op === "rem" && !isPowerOfTwo(link.right)));
  return usesHighBits && link.left.type === UINT && overflows(link.left, SEARCHED_DEPTH);
}

const isPowerOfTwo = (expr: Expr): boolean => Number.isInteger(Math.log2(numberOf(expr)));
