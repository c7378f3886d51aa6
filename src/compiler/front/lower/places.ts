// Lowers expressions to the places that they designate, and initialisers and structs into memory.

import { addressOf } from "../../ir/builder.js";
import { contentsOf } from "../check/static-data.js";
import type { CObject, Expr, ExprOf, Initializer } from "../tree.js";
import { alignAt, alignOf, isAggregate, type PointerType, sizeOf } from "../types.js";
import { clear, copy, type Memory, part } from "./aggregates.js";
import { lowerCall, lowerChoice, lowerEffects, lowerValue } from "./expressions.js";
import type { Frame, Place } from "./frame.js";
import { lowerBlock } from "./jumps.js";

/** A private array larger than this, which is only ever read, moves to `__constant`. */
const MAX_PRIVATE_TABLE_BYTES = 64;
/** A sparser table stays where it is, so that the source's size bounds the memory for tables. */
const MAX_TABLE_BYTES_PER_VALUE = 128;

/** Stores a value in new private memory, which the expression cannot be reading. */
export function lowerInto(frame: Frame, expr: Expr, target: Memory): void {
  const { type } = expr;
  if (!isAggregate(type)) frame.write(target, lowerValue(frame, expr));
  else if (expr.kind === "call" && target.align >= alignOf(type)) lowerCall(frame, expr, target);
  else if (expr.kind === "conditional") lowerChoice(frame, expr, (arm) => lowerInto(frame, arm, target));
  else copy(frame, type, target, lowerMemory(frame, expr));
}

export const lowerMemory = (frame: Frame, expr: Expr): Memory => lowerPlace(frame, expr) as Memory;

export function lowerPlace(frame: Frame, expr: Expr): Place {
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
      lowerEffects(frame, expr.left);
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

/** Whether a private array is large, constant and only ever read. */
function isTable({ name, type, uses, reads }: CObject, parts: Initializer): boolean {
  const size = sizeOf(type);
  if (type.kind !== "array" || !name || uses !== reads) return false;
  if (size <= MAX_PRIVATE_TABLE_BYTES || size > MAX_TABLE_BYTES_PER_VALUE * parts.length) return false;
  return parts.every(({ value }) => value.kind === "constant" && value.type.kind === "numeric");
}

export function lowerInitializer(frame: Frame, object: CObject, parts: Initializer): void {
  const { name, type, at } = object;
  if (isTable(object, parts)) {
    const align = alignOf(type);
    const contents = contentsOf(type, parts);
    const pointer = addressOf({
      name,
      space: "constant",
      size: sizeOf(type),
      align,
      at: frame.position(at),
      ...contents,
    });
    frame.places.set(object, { kind: "memory", pointer, align });
    return;
  }
  const place = frame.placeOf(object);
  if (place.kind !== "memory") {
    frame.write(place, lowerValue(frame, parts[0].value));
    return;
  }
  const covered = parts.reduce(
    (end, { offset, value }) => (offset > end ? end : Math.max(end, offset + sizeOf(value.type))),
    0,
  );
  if (covered < sizeOf(type)) clear(frame, type, place);
  for (const { offset, value } of parts) lowerInto(frame, value, part(frame, place, offset));
}
