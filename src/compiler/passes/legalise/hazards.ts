// Fences the float arithmetic that drivers are known to simplify in ways that IEEE 754 does not allow.

import { Cancellation, isSingle, isSum, MINUS, PLUS } from "../../analysis/cancellation.js";
import { mayFoldToExtreme } from "../../analysis/extremes.js";
import type { Builder } from "../../ir/builder.js";
import { isCompare } from "../../ir/fold.js";
import type { Func, Instr, Local, Value } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { constantOf, contains, isConstant, sameValue, walk } from "../../ir/walk.js";

const PRODUCT_INTRINSICS = new Set(["fma", "dot", "cross"]);

export function fenceHazards(func: Func): Func {
  if (!contains(func.body, (instr) => instr.args.some(isSingle))) return func;
  const cancellation = new Cancellation(func.body);
  const accumulators = accumulatorsOf(func);
  return rewrite(func, (b, instr, args) => {
    if (instr.op === "select" && looksLikeMinimum(instr)) return fenceMinimum(b, args);
    const cancelling = isSum(instr) || instr.op === "call" ? cancellingOperands(instr, cancellation) : [];
    const multiplies = mayMultiply(instr);
    const adds = isSum(instr) || (instr.op === "set" && accumulators.has(instr.local));
    if (!adds && !cancelling.length && !multiplies) return undefined;
    // Of two equal operands only the first is fenced, or they would be equal still.
    const fenced = cancelling.map((operand) => instr.args.indexOf(operand));
    const operands = args.map((arg, index) => {
      if (fenced.includes(index)) return b.fence(arg);
      // Drivers take `x + 0` for `x`, and `0 - x` for `-x`. Both get a zero's sign wrong.
      if (adds && !(instr.op === "sub" && index)) return fenceZeros(b, arg);
      return multiplies ? fenceExtremes(b, arg) : arg;
    });
    return operands.some((operand, index) => operand !== args[index]) ? (b.copy(instr, operands) ?? null) : undefined;
  });
}

/** The operands whose terms could cancel, as in `(a + b) - a`. A callee may subtract any argument from any other. */
function cancellingOperands(instr: Instr, cancellation: Cancellation): Value[] {
  const floats = instr.args.filter(isSingle);
  if (instr.op === "call") {
    const cancelsAnother = (sum: Value): boolean =>
      floats.some((other) => other !== sum && cancellation.mayCancel(sum, other, MINUS));
    return instr.callee.library ? [] : floats.filter(isSum).filter(cancelsAnother);
  }
  if (!floats.length || !cancellation.mayCancel(floats[0], floats[1], instr.op === "sub" ? MINUS : PLUS)) return [];
  const sums = floats.filter((arg) => isSum(arg) || arg.op === "neg");
  return sums.length ? sums : floats;
}

/** The locals that are added to, as in `sum += x`. A driver that unrolls their loop sees what they start as. */
function accumulatorsOf({ body }: Func): Set<Local> {
  const locals = new Set<Local>();
  walk(body, (instr) => {
    if (isSum(instr) && isSingle(instr)) for (const arg of instr.args) if (arg.op === "get") locals.add(arg.local);
  });
  return locals;
}

function fenceZeros(b: Builder, value: Value): Value {
  if (!isSingle(value)) return value;
  if (Object.is(constantOf(value), 0)) return b.fence(value);
  const hasZero = value.op === "construct" && value.args.some((lane) => Object.is(constantOf(lane), 0));
  return hasZero ? b.construct(value.args.map((lane) => fenceZeros(b, lane))) : value;
}

/** Drivers turn `x > c ? c : x` into `min`, which loses a NaN. That is harmless only if NaN chooses a constant. */
function looksLikeMinimum({ args: [test, whenTrue, whenFalse] }: Instr): boolean {
  const isOrdering = isCompare(test) && test.op !== "eq" && test.op !== "ne";
  const isOperand = (arm: Value): boolean =>
    test.args.some((arg) => sameValue(arg, arm) || (isConstant(arg) && isConstant(arm)));
  return isSingle(whenTrue) && isOrdering && !isConstant(whenFalse) && isOperand(whenTrue) && isOperand(whenFalse);
}

function fenceMinimum(b: Builder, [test, whenTrue, whenFalse]: readonly Value[]): Value {
  const hidden = test.args.find(isConstant) ?? test.args[0];
  const operands = test.args.map((arg) => (arg === hidden ? b.fence(arg) : arg));
  return b.select(b.emit({ ...test, args: operands }), whenTrue, whenFalse);
}

function mayMultiply(instr: Instr): boolean {
  if (instr.op === "call") return !instr.callee.library && instr.args.filter(isSingle).length > 1;
  return instr.op === "mul" || instr.op === "div" || (instr.op === "intrinsic" && PRODUCT_INTRINSICS.has(instr.fn));
}

function fenceExtremes(b: Builder, value: Value): Value {
  if (value.type.kind !== "f32" || !mayFoldToExtreme(value)) return value;
  return value.op === "construct" ? b.construct(value.args.map((lane) => fenceExtremes(b, lane))) : b.fence(value);
}
