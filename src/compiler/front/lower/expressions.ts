// Lowers expressions to IR values. A truth value stays a `bool` until something needs C's integer.

import { addressOf, constant, FALSE } from "../../ir/builder.js";
import type { Value } from "../../ir/nodes.js";
import { BOOL, I32, laneOf, U32, withKind } from "../../ir/types.js";
import { imageOf } from "../check/constants.js";
import type { Assign, Chained, CObject, Conditional, Constant, Expr, ExprOf, Initializer } from "../tree.js";
import { alignAt, alignOf, irType, isAggregate, isRecord, isVector, type PointerType, sizeOf } from "../types.js";
import { clear, copy, type Memory, part } from "./aggregates.js";
import { type Frame, inMemory, type Place } from "./frame.js";
import { lowerBlock } from "./jumps.js";

/** Stands for the value of a `void` expression. */
const NOTHING = FALSE;
/** The operations that an operand of `&&`, `||` or `?:` may have, to be computed whether it is needed or not. */
const CHEAP_OPERATIONS = 12;
/** A private array larger than this, which is only ever read, moves to `__constant`. */
const MAX_PRIVATE_TABLE_BYTES = 64;
/** A sparser table stays where it is, so that the source's size bounds the memory for tables. */
const MAX_TABLE_BYTES_PER_VALUE = 128;

/** For a struct or union, gives its address. */
export function lowerValue(frame: Frame, expr: Expr): Value {
  return widen(frame, compute(frame, expr), expr);
}

export const lowerCondition = (frame: Frame, expr: Expr): Value => frame.truth(compute(frame, expr));

export const lowerEffects = (frame: Frame, expr: Expr): unknown => compute(frame, expr);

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
      return lowerMemory(frame, expr.operand).pointer;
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
    case "printf": {
      const args = expr.args.map((arg) => lowerValue(frame, arg));
      return frame.emit({ op: "printf", type: I32, args, format: expr.format, at: frame.position(expr.at) });
    }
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
  if (first.type.kind === "bool" && !isVector(link.type) && link.kind === "compare" && isZero(second)) {
    if (link.op === "eq" || link.op === "ne") return link.op === "eq" ? frame.unary("not", first) : first;
  }
  if (first.type.kind === "bool" && second.type === first.type && link.kind === "binary") {
    if (link.op === "and" || link.op === "or" || link.op === "xor") return frame.binary(link.op, first, second);
  }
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

const isZero = (value: Value): boolean => value.op === "const" && Number(value.value) === 0;

function lowerConversion(frame: Frame, given: Value, { type, left }: ExprOf<"convert">): Value {
  const to = irType(type);
  if (type.kind === "void") return NOTHING;
  if (to === BOOL) return frame.truth(given);
  if (given.type === BOOL && to.lanes === 1 && type.kind === "numeric") return given;
  const value = widen(frame, given, left);
  if (value.type === to) return value;
  if (to.kind === "pointer")
    return value.type.kind === "pointer" ? constant(to, 0) : frame.bitcast(frame.convert(value, U32), to);
  const number = value.type.kind === "pointer" ? frame.bitcast(value, U32) : value;
  const converted = frame.convert(number, withKind(number.type, to.kind));
  return number.type.lanes === 1 ? frame.splat(converted, to.lanes) : converted;
}

/** Whether computing these has no effect, reads no memory and costs little. */
function areCheap(...operands: Expr[]): boolean {
  for (let count = 0; count < operands.length; count++) {
    const expr = operands[count];
    if (operands.length > 2 * CHEAP_OPERATIONS || expr.type.kind !== "numeric") return false;
    if (expr.kind === "binary" && (expr.op === "div" || expr.op === "rem" || expr.type.scalar === "double"))
      return false;
    if ("left" in expr) operands.push(expr.left, ...("right" in expr ? [expr.right] : []));
    else if (expr.kind === "unary") operands.push(expr.operand);
    else if (expr.kind === "swizzle") operands.push(expr.vector);
    else if (expr.kind === "conditional") operands.push(expr.condition, expr.whenTrue, expr.whenFalse);
    else if (expr.kind === "object" ? expr.initializer || inMemory(expr.object) : expr.kind !== "constant")
      return false;
  }
  return true;
}

function lowerLogical(frame: Frame, left: Value, { op, right, type }: ExprOf<"logical">): Value {
  if (isVector(type) || areCheap(right)) return frame.binary(op, left, lowerCondition(frame, right));
  const result = frame.local(op === "and" ? "both" : "either", left);
  frame.if(op === "and" ? left : frame.unary("not", left), () => frame.set(result, lowerCondition(frame, right)));
  return frame.get(result);
}

/** Runs `use` on the arm that a chain of scalar conditions chooses. */
function branch(frame: Frame, expr: Conditional, use: (arm: Expr) => void): void {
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
    branch(frame, expr, (arm) => compute(frame, arm));
    return NOTHING;
  }
  const result = { name: "chosen", type: irType(type) };
  branch(frame, expr, (arm) => frame.set(result, lowerValue(frame, arm)));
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

function lowerCall(frame: Frame, { callee, args, at }: ExprOf<"call">, result?: Memory): Value {
  const values = args.map((arg, i) => {
    if (!isRecord(arg.type)) return lowerValue(frame, arg);
    const own = frame.temporary(callee.definition?.params[i].name || "argument", arg.type, arg.at);
    lowerInto(frame, arg, own);
    return own.pointer;
  });
  const { func, hasBarrier } = frame.lowered(callee);
  const call = frame.call(func, result ? [result.pointer, ...values] : values, frame.position(at));
  if (hasBarrier) frame.meetBarrier(call, at);
  return call;
}

/** Stores a value in new private memory, which the expression cannot be reading. */
export function lowerInto(frame: Frame, expr: Expr, target: Memory): void {
  const { type } = expr;
  if (!isAggregate(type)) frame.write(target, lowerValue(frame, expr));
  else if (expr.kind === "call" && target.align >= alignOf(type)) lowerCall(frame, expr, target);
  else if (expr.kind === "conditional") branch(frame, expr, (arm) => lowerInto(frame, arm, target));
  else copy(frame, type, target, lowerMemory(frame, expr));
}

const lowerMemory = (frame: Frame, expr: Expr): Memory => lowerPlace(frame, expr) as Memory;

function lowerPlace(frame: Frame, expr: Expr): Place {
  const { type, at } = expr;
  switch (expr.kind) {
    case "object": {
      if (expr.initializer) lowerInitializer(frame, expr.object, expr.initializer);
      const place = frame.placeOf(expr.object);
      return place.kind === "memory" ? { ...place, at: frame.position(at) } : place;
    }
    case "dereference":
      return lowerDereference(frame, expr);
    case "member": {
      const place = part(frame, lowerMemory(frame, expr.record), expr.member.offset);
      return expr.member.volatile ? { ...place, volatile: true } : place;
    }
    case "swizzle":
    case "lane": {
      const vector = lowerPlace(frame, expr.vector);
      const lanes = expr.kind === "lane" ? [lowerValue(frame, expr.index)] : expr.lanes;
      return { kind: "lanes", vector, type: expr.vector.type, lanes };
    }
  }
  return isAggregate(type) ? lowerAggregate(frame, expr) : { kind: "value", value: lowerValue(frame, expr) };
}

function lowerDereference(frame: Frame, { pointer, type, at }: ExprOf<"dereference">): Memory {
  const { volatile, align: promised = alignOf(type) } = pointer.type as PointerType;
  // A typedef can ask for more alignment than the later elements of an array have.
  const align = alignAt(promised, sizeOf(type));
  const array = pointer.kind === "offset" && pointer.left.kind === "address" ? pointer.left.operand : undefined;
  if (pointer.kind !== "offset" || pointer.backward || array?.type.kind !== "array") {
    return { kind: "memory", pointer: lowerValue(frame, pointer), align, volatile, at: frame.position(at) };
  }
  // An array in a packed struct is less aligned than its type says.
  const whole = lowerMemory(frame, array);
  const element = frame.offset(whole.pointer, lowerValue(frame, pointer.right), sizeOf(type));
  return { ...whole, pointer: element, align: alignAt(whole.align, sizeOf(type)), at: frame.position(at) };
}

/** The memory that holds a struct that is no variable. */
function lowerAggregate(frame: Frame, expr: Expr): Memory {
  switch (expr.kind) {
    case "assign": {
      const source = lowerMemory(frame, expr.operand);
      const target = lowerMemory(frame, expr.target);
      copy(frame, expr.type, target, source);
      return target;
    }
    case "comma":
      compute(frame, expr.left);
      return lowerMemory(frame, expr.right);
    case "statements":
      lowerBlock(frame, expr.body, []);
      return lowerMemory(frame, expr.result as Expr);
    default: {
      const result = frame.temporary("result", expr.type, expr.at);
      lowerInto(frame, expr, result);
      return result;
    }
  }
}

export function lowerInitializer(frame: Frame, object: CObject, parts: Initializer): void {
  const { name, type, at } = object;
  const isLarge = sizeOf(type) > MAX_PRIVATE_TABLE_BYTES && sizeOf(type) <= MAX_TABLE_BYTES_PER_VALUE * parts.length;
  const isTable = type.kind === "array" && isLarge && !!name && object.uses === object.reads;
  if (isTable && parts.every(({ value }) => value.kind === "constant" && value.type.kind === "numeric")) {
    const align = alignOf(type);
    const table = {
      name,
      space: "constant",
      size: sizeOf(type),
      align,
      at: frame.position(at),
      ...imageOf(type, parts),
    } as const;
    frame.places.set(object, { kind: "memory", pointer: addressOf(table), align });
    return;
  }
  const place = frame.placeOf(object);
  if (place.kind !== "memory") {
    frame.write(place, lowerValue(frame, parts[0].value));
    return;
  }
  if (parts.reduce((bytes, { value }) => bytes + sizeOf(value.type), 0) < sizeOf(type)) clear(frame, type, place);
  for (const { offset, value } of parts) lowerInto(frame, value, part(frame, place, offset));
}
