// In a program without `double`, arithmetic with an unsuffixed literal is done in `float`. Each such result carries a
// `precise` twin in `double`, which takes its place where it becomes an integer or is compared.

import type { CompareOp } from "../../ir/nodes.js";
import type { Expr, Precise } from "../tree.js";
import { DOUBLE, FLOAT, isFloating, isInteger, isVector, sizeOf } from "../types.js";
import { convert, isWeak } from "./conversions.js";

/** Built-ins whose result is one of their arguments, or needs no more bits than they have. */
const ROUNDS_NOTHING = /^(floor|ceil|trunc|round|rint|fabs|f?min|f?max|clamp|fmod|copysign|sign|step)$/;
/** Every integer up to this is a `float`. */
const EXACT_INTEGERS = 2 ** 24;

export const isDoubleInC = (expr: Expr): boolean => isWeak(expr) || !!expr.precise;

/** The operand as C has it. */
export const preciseOf = (expr: Expr): Expr => (isWeak(expr) ? convert(expr, DOUBLE) : (expr.precise?.value ?? expr));

const isFromIntegers = (expr: Expr): boolean =>
  expr.precise?.fromIntegers ?? (expr.kind === "constant" || isInteger(expr.type));

const numberIn = (expr: Expr): number => (expr.kind === "constant" ? Number(expr.values[0]) : Number.NaN);

/** Whether the operand loses nothing as a `float`. */
export function isExactFloat(expr: Expr): boolean {
  if (expr.kind === "constant") return Math.fround(numberIn(expr)) === numberIn(expr);
  const value = expr.precise?.value;
  if (value) return value.kind === "convert" && value.left.type === FLOAT;
  return sizeOf(expr.type) < (isFloating(expr.type) ? 8 : 4);
}

/**
 * Gives `result` its twin if C computes it in `double`. `inDouble` computes it so from the operands as C has them,
 * and is left out where `float` does as well.
 */
export function withPrecise(result: Expr, operands: readonly Expr[], inDouble?: (...operands: Expr[]) => Expr): Expr {
  if (result.type !== FLOAT || !operands.some(isDoubleInC) || operands.some(({ type }) => isVector(type)))
    return result;
  const value = inDouble?.(...operands.map(preciseOf)) ?? convert({ ...result, precise: undefined }, DOUBLE);
  const precise: Precise = { value, fromIntegers: operands.every(isFromIntegers) };
  return { ...result, precise };
}

/** Whether a product or quotient only moves an exact operand's exponent. */
export function onlyScales(op: string, left: Expr, right: Expr): boolean {
  const isScale = (side: Expr): boolean => Number.isInteger(Math.log2(Math.abs(numberIn(side))));
  const scales = (op === "mul" && (isScale(left) || isScale(right))) || (op === "div" && isScale(right));
  return scales && isExactFloat(left) && isExactFloat(right);
}

/**
 * A math function of a `float` stays one: drivers differ in its last bits anyway, and in `double` it is very slow.
 * Of integers alone, as in `(int)pow(2.0, n)`, it must come out whole where it does on a driver.
 */
export const callNeedsDouble = (name: string, args: readonly Expr[]): boolean =>
  ROUNDS_NOTHING.test(name) ? !args.every(isExactFloat) : args.every(isFromIntegers);

/** The comparison of `float`s that gives what C's in `double` does, if there is one. */
export function comparisonInFloat(op: CompareOp, left: Expr, right: Expr): CompareOp | undefined {
  if (isExactFloat(left) && isExactFloat(right)) return op;
  const [bound, other] = right.kind === "constant" ? [right, left] : [left, right];
  const value = numberIn(bound);
  // A larger integer is rounded, but never across the bound.
  const keepsOrder = isExactFloat(other) || (isInteger(other.type) && Math.abs(value) < EXACT_INTEGERS);
  if (!keepsOrder || !isWeak(bound)) return undefined;
  if (isExactFloat(bound)) return op;
  if (op === "eq" || op === "ne") return undefined;
  // No `float` lies between the bound and its rounding, so only equality with the rounding needs deciding.
  const leftIsLessAtTie = Math.fround(value) < value === (bound === right);
  return op === "lt" || op === "le" ? (leftIsLessAtTie ? "le" : "lt") : leftIsLessAtTie ? "gt" : "ge";
}
