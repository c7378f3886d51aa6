// Lowers `__builtin_memcpy`, `memmove` and `memset`, and the arithmetic that reports overflow.

import type { Value } from "../../ir/nodes.js";
import { isSigned, laneBytes, type Type, typeOf, U32 } from "../../ir/types.js";
import type { Expr, ExprOf } from "../tree.js";
import { alignOf, type CType, irType, isComplete, numeric, numericOf, type PointerType, sizeOf } from "../types.js";
import { clear, copy, type Memory } from "./aggregates.js";
import { lowerValue } from "./expressions.js";
import type { Frame } from "./frame.js";

const BYTE = typeOf("u8");
/** `copy` loads this many bytes before it stores any, so they may overlap. */
const MOST_MOVED_AT_ONCE = 64;

const targetOf = (pointer: Expr): CType => (pointer.type as PointerType).target;

/** As in clang, a pointer is as aligned as its type says. */
function memoryAt(frame: Frame, pointer: Expr): Memory {
  const { target, volatile, align = alignOf(target) } = pointer.type as PointerType;
  return { kind: "memory", pointer: lowerValue(frame, pointer), align, volatile, at: frame.position(pointer.at) };
}

/** A type of `count` bytes. Where it is made of a side's own type, registers and pointers stay what they are. */
function typeOfBytes(count: number, sides: readonly Expr[]): CType {
  const fits = (type: CType): boolean => isComplete(type) && sizeOf(type) > 0 && count % sizeOf(type) === 0;
  const widest = sides.map(targetOf).sort((a, b) => sizeOf(b) - sizeOf(a));
  const element = widest.find(fits) ?? numeric("uchar");
  return { kind: "array", element, length: count / sizeOf(element) };
}

export function lowerBytes(frame: Frame, { fn, target, source, count }: ExprOf<"bytes">): Value {
  const to = memoryAt(frame, target);
  const known = count.kind === "constant" ? Number(count.values[0]) : undefined;
  if (fn === "memset") {
    const byte = lowerValue(frame, source);
    const isZero = byte.op === "const" && !byte.value;
    if (isZero && known !== undefined) clear(frame, typeOfBytes(known, [target]), to);
    else frame.repeat(lowerValue(frame, count), (index) => storeByte(frame, to, index, byte));
    return to.pointer;
  }
  const from = memoryAt(frame, source);
  const spaces = [to, from].map(({ pointer }) => pointer.type.space);
  const mayOverlap = fn === "memmove" && (spaces[0] === spaces[1] || spaces.includes("generic"));
  if (known !== undefined && (!mayOverlap || known <= MOST_MOVED_AT_ONCE)) {
    copy(frame, typeOfBytes(known, [target, source]), to, from);
  } else copyByteByByte(frame, to, from, lowerValue(frame, count), mayOverlap);
  return to.pointer;
}

function storeByte(frame: Frame, { pointer, at, volatile }: Memory, index: Value, byte: Value): void {
  frame.store(frame.offset(pointer, index), byte, 1, at, volatile);
}

function copyByteByByte(frame: Frame, to: Memory, from: Memory, count: Value, mayOverlap: boolean): void {
  const backward = mayOverlap && frame.compare("gt", frame.bitcast(to.pointer, U32), frame.bitcast(from.pointer, U32));
  const last = frame.binary("sub", count, 1);
  frame.repeat(count, (step) => {
    const index = backward ? frame.select(backward, frame.binary("sub", last, step), step) : step;
    storeByte(frame, to, index, frame.load(BYTE, frame.offset(from.pointer, index), 1, from.at, from.volatile));
  });
}

/** A two's complement number of twice a type's width. */
interface Exact {
  readonly low: Value;
  readonly high: Value;
}

function extended(frame: Frame, value: Value, type: Type): Exact {
  const isNegative = isSigned(value.type) && frame.compare("lt", value, 0);
  const high = isNegative ? frame.select(isNegative, frame.constant(type, -1), 0) : frame.constant(type, 0);
  return { low: frame.convert(value, type), high };
}

function exactResult(frame: Frame, op: ExprOf<"overflow">["op"], a: Exact, b: Exact): Exact {
  const low = frame.binary(op, a.low, b.low);
  const { type } = low;
  if (op !== "mul") {
    const carry = op === "add" ? frame.compare("lt", low, a.low) : frame.compare("lt", a.low, b.low);
    return { low, high: frame.binary(op, frame.binary(op, a.high, b.high), frame.convert(carry, type)) };
  }
  const { name } = numericOf(type);
  const unsigned = frame.emit({
    op: "builtin",
    type,
    args: [a.low, b.low],
    fn: "mul_hi",
    signature: `${name},${name}`,
  });
  const forSigns = frame.binary("add", frame.binary("and", a.high, b.low), frame.binary("and", b.high, a.low));
  return { low, high: frame.binary("sub", unsigned, forSigns) };
}

export function lowerOverflow(frame: Frame, { op, operands, target }: ExprOf<"overflow">): Value {
  const values = operands.map((operand) => lowerValue(frame, operand));
  const stored = irType(targetOf(target));
  const isLong = [stored, ...values.map(({ type }) => type)].some((type) => laneBytes(type) === 8);
  const type = isLong ? typeOf("u64") : U32;
  const [a, b] = values.map((value) => extended(frame, value, type));
  const exact = exactResult(frame, op, a, b);
  const result = frame.convert(exact.low, stored);
  frame.write(memoryAt(frame, target), result);
  const kept = extended(frame, result, type);
  return frame.any([frame.compare("ne", kept.low, exact.low), frame.compare("ne", kept.high, exact.high)]);
}
