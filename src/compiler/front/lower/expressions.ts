// Lowers expressions to IR values. A truth value stays a `bool` until something needs C's integer.

import { constant, FALSE } from "../../ir/builder.js";
import type { Value } from "../../ir/nodes.js";
import { BOOL, I32, laneOf, U32, withKind } from "../../ir/types.js";
import { isTrue } from "../check/constants.js";
import type { Assign, Chained, Conditional, Constant, Expr, ExprOf } from "../tree.js";
import { irType, isAggregate, isRecord, isVector, type PointerType, sizeOf } from "../types.js";
import type { Memory } from "./aggregates.js";
import { lowerBytes, lowerOverflow } from "./clang-builtins.js";
import { type Frame, inMemory } from "./frame.js";
import { lowerBlock } from "./jumps.js";
import { lowerInto, lowerMemory, lowerPlace } from "./places.js";
import { lowerPrintf } from "./printf.js";

/** Stands for the value of a `void` expression. */
const NOTHING = FALSE;
/** The operations that an operand of `&&`, `||` or `?:` may have, to be computed whether it is needed or not. */
const CHEAP_OPERATIONS = 12;

/** For a struct or union, gives its address. */
export function lowerValue(frame: Frame, expr: Expr): Value {
  return widen(frame, compute(frame, expr), expr);
}

export const lowerCondition = (frame: Frame, expr: Expr): Value => frame.truth(compute(frame, expr));

export function lowerEffects(frame: Frame, expr: Expr): void {
  compute(frame, expr);
}

/** Turns a truth value into C's 1, or a vector's -1. */
function widen(frame: Frame, value: Value, { type }: Expr): Value {
  if (value.type.kind !== "bool" || type.kind !== "numeric") return value;
  return type.lanes === 1 ? frame.convert(value, type.ir) : frame.select(value, frame.constant(type.ir, -1), 0);
}

function compute(frame: Frame, expr: Expr): Value {
  if ("left" in expr) {
    // A loop walks down the left operands, however many there are.
    const links: Chained[] = [];
    let first: Expr = expr;
    for (; "left" in first; first = first.left) links.push(first);
    return links.reduceRight((left, link) => continueChain(frame, left, link), compute(frame, first));
  }
  if (isAggregate(expr.type)) return lowerMemory(frame, expr).pointer;
  switch (expr.kind) {
    case "constant":
      return lowerConstant(frame, expr);
    case "held":
      return frame.held.get(expr) as Value;
    case "address":
      // A `__global` object that never changes has moved to `__constant`.
      return frame.bitcast(lowerMemory(frame, expr.operand).pointer, irType(expr.type));
    case "unary":
      return frame.unary(expr.op, lowerValue(frame, expr.operand));
    case "vector":
      return frame.construct(expr.parts.flatMap((piece) => frame.lanes(lowerValue(frame, piece))));
    case "conditional":
      return lowerConditional(frame, expr);
    case "assign":
      return lowerAssignment(frame, expr);
    case "call":
      return lowerCall(frame, expr);
    case "builtin": {
      const { name: fn, signature, at } = expr;
      const args = expr.args.map((arg) => lowerValue(frame, arg));
      const call = frame.emit({ op: "builtin", type: irType(expr.type), args, fn, signature, at: frame.position(at) });
      if (expr.barrier) frame.meetBarrier(call, at);
      return call;
    }
    case "printf":
      return lowerPrintf(frame, expr);
    case "bytes":
      return lowerBytes(frame, expr);
    case "overflow":
      return lowerOverflow(frame, expr);
    case "narrow":
      return frame.convert(lowerValue(frame, expr.pointer), irType(expr.type));
    case "statements":
      lowerBlock(frame, expr.body, []);
      return expr.result ? compute(frame, expr.result) : NOTHING;
    default: {
      const place = lowerPlace(frame, expr);
      return expr.type.kind === "void" ? NOTHING : frame.read(place, expr.type);
    }
  }
}

function lowerConstant(frame: Frame, { type, values }: Constant): Value {
  const ir = irType(type);
  if (ir.kind === "pointer" && values[0]) return frame.bitcast(constant(U32, values[0]), ir);
  return frame.construct(values.map((value) => constant(laneOf(ir), value)));
}

function continueChain(frame: Frame, first: Value, link: Chained): Value {
  if (link.kind === "comma") return compute(frame, link.right);
  if (link.kind === "convert") return lowerConversion(frame, first, link);
  if (link.kind === "logical") return lowerLogical(frame, frame.truth(first), link);
  const second = compute(frame, link.right);
  const truth = first.type.kind === "bool" ? combineTruths(frame, first, second, link) : undefined;
  if (truth) return truth;
  const left = widen(frame, first, link.left);
  const right = widen(frame, second, link.right);
  switch (link.kind) {
    case "binary": {
      const result = frame.binary(link.op, left, right);
      return link.fenced ? frame.fence(result) : result;
    }
    case "compare":
      return frame.compare(link.op, left, right);
    case "offset": {
      const index = link.backward ? frame.unary("neg", frame.convert(right, I32)) : right;
      return frame.offset(left, index, sizeOf((link.type as PointerType).target));
    }
    case "difference": {
      const bytes = frame.convert(frame.binary("sub", frame.bitcast(left, U32), frame.bitcast(right, U32)), I32);
      return link.stride === 1 ? bytes : frame.binary("div", bytes, link.stride);
    }
  }
}

/** Gives the result as a truth value too, where the operator lets `first` stay one. */
function combineTruths(frame: Frame, first: Value, second: Value, link: Chained): Value | undefined {
  if (link.kind === "compare" && second.op === "const" && !isTrue(second.value) && !isVector(link.type)) {
    if (link.op === "eq") return frame.not(first);
    if (link.op === "ne") return first;
  }
  const bitwise = link.kind === "binary" && (link.op === "and" || link.op === "or" || link.op === "xor");
  return bitwise && second.type === first.type ? frame.binary(link.op, first, second) : undefined;
}

function lowerConversion(frame: Frame, given: Value, { type, left }: ExprOf<"convert">): Value {
  const to = irType(type);
  if (type.kind === "void") return NOTHING;
  if (to === BOOL) return frame.truth(given);
  if (given.type === BOOL && to.lanes === 1 && type.kind === "numeric") return given;
  const value = widen(frame, given, left);
  if (value.type === to) return value;
  if (to.kind === "pointer")
    return frame.bitcast(value.type.kind === "pointer" ? value : frame.convert(value, U32), to);
  const number = value.type.kind === "pointer" ? frame.bitcast(value, U32) : value;
  const converted = frame.convert(number, withKind(number.type, to.kind));
  return number.type.lanes === 1 ? frame.splat(converted, to.lanes) : converted;
}

/** Whether computing these has no effect, reads no memory and costs little. */
function areCheap(...pending: Expr[]): boolean {
  for (const expr of pending) {
    const operands = pending.length <= 2 * CHEAP_OPERATIONS && cheapOperands(expr);
    if (!operands) return false;
    pending.push(...operands);
  }
  return true;
}

/** The operands of an operation that is cheap in itself, or nothing for any other. */
function cheapOperands(expr: Expr): Expr[] | undefined {
  if (expr.type.kind !== "numeric") return undefined;
  switch (expr.kind) {
    case "constant":
      return [];
    case "object":
      return expr.initializer || inMemory(expr.object) ? undefined : [];
    case "convert":
      return [expr.left];
    case "unary":
      return [expr.operand];
    case "swizzle":
      return [expr.vector];
    case "conditional":
      return [expr.condition, expr.whenTrue, expr.whenFalse];
    case "binary":
      return expr.op === "div" || expr.op === "rem" || expr.type.scalar === "double"
        ? undefined
        : [expr.left, expr.right];
    default:
      return "right" in expr ? [expr.left, expr.right] : undefined;
  }
}

function lowerLogical(frame: Frame, left: Value, { op, right, type }: ExprOf<"logical">): Value {
  if (isVector(type) || areCheap(right)) return frame.binary(op, left, lowerCondition(frame, right));
  const result = frame.local(op === "and" ? "both" : "either", left);
  frame.if(op === "and" ? left : frame.not(left), () => frame.set(result, lowerCondition(frame, right)));
  return frame.get(result);
}

/** Runs `use` on the arm that a chain of scalar conditions chooses. */
export function lowerChoice(frame: Frame, expr: Conditional, use: (arm: Expr) => void): void {
  const arms: { test(): Value; run(): void }[] = [];
  let rest: Expr = expr;
  for (; rest.kind === "conditional" && !isVector(rest.condition.type); rest = rest.whenFalse) {
    const { condition, whenTrue } = rest;
    arms.push({ test: () => lowerCondition(frame, condition), run: () => use(whenTrue) });
  }
  frame.chain(arms, () => use(rest));
}

function lowerConditional(frame: Frame, expr: Conditional): Value {
  const { type, condition, whenTrue, whenFalse } = expr;
  if (isVector(condition.type) || areCheap(whenTrue, whenFalse)) {
    const test = compute(frame, condition);
    const chosen =
      isVector(condition.type) && test.type.kind !== "bool" ? frame.compare("lt", test, 0) : frame.truth(test);
    return frame.select(chosen, lowerValue(frame, whenTrue), lowerValue(frame, whenFalse));
  }
  if (type.kind === "void") {
    lowerChoice(frame, expr, (arm) => compute(frame, arm));
    return NOTHING;
  }
  const result = { name: "chosen", type: irType(type) };
  lowerChoice(frame, expr, (arm) => frame.set(result, lowerValue(frame, arm)));
  return frame.get(result);
}

/** As in clang, the right side is computed before the left. */
function lowerAssignment(frame: Frame, { target, operand, update, type }: Assign): Value {
  let value = lowerValue(frame, operand);
  const place = lowerPlace(frame, target);
  const old = update ? frame.read(place, type) : value;
  if (update) {
    frame.held.set(update.old, old).set(update.operand, value);
    value = lowerValue(frame, update.value);
  }
  frame.write(place, value);
  return update?.postfix ? old : value;
}

export function lowerCall(frame: Frame, { callee, args, at, type }: ExprOf<"call">, result?: Memory): Value {
  const lowered = frame.callees.get(callee);
  if (!lowered) {
    frame.reporter.error(at, `function '${callee.name}' is declared but never defined`);
    frame.reporter.note(callee.at, "declared here");
    return type.kind === "void" ? NOTHING : frame.constant(irType(type), 0);
  }
  const values = args.map((arg, i) => {
    if (!isRecord(arg.type)) return lowerValue(frame, arg);
    const own = frame.temporary(callee.definition?.params[i].name || "argument", arg.type, arg.at);
    lowerInto(frame, arg, own);
    return own.pointer;
  });
  const { func, hasBarrier } = lowered;
  const call = frame.call(func, result ? [result.pointer, ...values] : values, frame.position(at));
  if (hasBarrier) frame.meetBarrier(call, at);
  return call;
}
