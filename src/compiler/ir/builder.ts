// Appends instructions to a body. Operations on constants and plain identities are folded on the way.

import type { Position } from "../errors.js";
import { fold } from "./fold.js";
import { foldPointerCast } from "./fold-pointers.js";
import type { ParamWord } from "./host-words.js";
import type {
  AtomicOp,
  BinaryOp,
  Body,
  CompareOp,
  Const,
  Func,
  Instr,
  Label,
  Local,
  Param,
  Scalar,
  Storage,
  UnaryOp,
  Value,
  Variable,
  WorkItemQuery,
} from "./nodes.js";
import { normalize } from "./scalars.js";
import { BOOL, laneOf, pointerTo, type Type, typeOf, U32, VOID, withKind } from "./types.js";
import { isExit } from "./walk.js";

export const NO_ARGS: readonly Value[] = [];

/** A scalar constant, wrapped or rounded to `type`. */
export const constant = (type: Type, value: Scalar): Const => ({
  op: "const",
  type,
  args: NO_ARGS,
  value: normalize(type, value),
});
export const u32 = (value: number): Const => constant(U32, value);
export const TRUE = constant(BOOL, 1);
export const FALSE = constant(BOOL, 0);

export const parameter = (index: number, type: Type, name: string): Param => ({
  op: "param",
  type,
  args: NO_ARGS,
  index,
  name,
});
export const addressOf = (variable: Variable): Value => ({
  op: "address",
  type: pointerTo(variable.space),
  args: NO_ARGS,
  variable,
});

export class Builder {
  /** The list being filled. */
  private list: Instr[] = [];
  private closed = false;

  /** Every instruction passes through here. Gives the value to use for it, which folding may have replaced. */
  emit(instr: Instr): Value {
    return foldPointerCast(this, instr) ?? fold(this, instr) ?? this.append(instr);
  }

  /** Adds an instruction as it is. */
  append(instr: Instr): Value {
    if (this.closed) return instr;
    this.list.push(instr);
    this.closed = isExit(instr);
    return instr;
  }

  /** Whether the present list has ended in a `break` or `return`. Whatever is emitted then is dropped. */
  get ended(): boolean {
    return this.closed;
  }

  /** Gives what `fill` emits as a list of its own. */
  collect(fill: () => unknown): Instr[] {
    const { list, closed } = this;
    const inner: Instr[] = [];
    this.list = inner;
    this.closed = false;
    fill();
    this.list = list;
    this.closed = closed;
    return inner;
  }

  /** A constant with `value` in every lane. */
  constant(type: Type, value: Scalar): Value {
    return this.splat(constant(laneOf(type), value), type.lanes);
  }

  unary(op: UnaryOp, value: Value): Value {
    return this.emit({ op, type: value.type, args: [value] });
  }

  /** A number on the right stands for a constant of the left's type. */
  binary(op: BinaryOp, left: Value, right: Value | Scalar): Value {
    return this.emit({ op, type: left.type, args: [left, this.operand(left.type, right)] });
  }

  compare(op: CompareOp, left: Value, right: Value | Scalar): Value {
    return this.emit({ op, type: withKind(left.type, "bool"), args: [left, this.operand(left.type, right)] });
  }

  select(condition: Value, whenTrue: Value, whenFalse: Value | Scalar): Value {
    const args = [condition, whenTrue, this.operand(whenTrue.type, whenFalse)];
    return this.emit({ op: "select", type: whenTrue.type, args });
  }

  not(value: Value): Value {
    return this.unary("not", value);
  }

  convert(value: Value, type: Type): Value {
    return value.type === type ? value : this.emit({ op: "convert", type, args: [value] });
  }

  bitcast(value: Value, type: Type): Value {
    return value.type === type ? value : this.emit({ op: "bitcast", type, args: [value] });
  }

  /** A vector of these scalars, or the scalar itself if there is one. */
  construct(lanes: readonly Value[]): Value {
    if (lanes.length === 1) return lanes[0];
    return this.emit({ op: "construct", type: typeOf(lanes[0].type.kind, lanes.length), args: lanes });
  }

  splat(value: Value, lanes: number): Value {
    return lanes === 1 ? value : this.construct(new Array<Value>(lanes).fill(value));
  }

  extract(vector: Value, lane: Value | number): Value {
    if (vector.type.lanes === 1) return vector;
    return this.emit({ op: "extract", type: laneOf(vector.type), args: [vector, this.operand(U32, lane)] });
  }

  insert(vector: Value, lane: Value | number, value: Value): Value {
    return this.emit({ op: "insert", type: vector.type, args: [vector, this.operand(U32, lane), value] });
  }

  /** Every lane of a vector, or the scalar alone. */
  lanes(value: Value): Value[] {
    const lanes: Value[] = [];
    for (let lane = 0; lane < value.type.lanes; lane++) lanes.push(this.extract(value, lane));
    return lanes;
  }

  offset(pointer: Value, index: Value | number, stride = 1): Value {
    return this.emit({ op: "offset", type: pointer.type, args: [pointer, this.operand(U32, index)], stride });
  }

  get(local: Local): Value {
    return this.emit({ op: "get", type: local.type, args: NO_ARGS, local });
  }

  set(local: Local, value: Value): void {
    this.emit({ op: "set", type: VOID, args: [value], local });
  }

  /** A new local that starts as `value`. */
  local(name: string, value: Value): Local {
    const local = { name, type: value.type };
    this.set(local, value);
    return local;
  }

  load(type: Type, pointer: Value, align: number, at?: Position, volatile?: boolean): Value {
    return this.emit({ op: "load", type, args: [pointer], align, at, volatile });
  }

  store(pointer: Value, value: Value, align: number, at?: Position, volatile?: boolean): void {
    this.emit({ op: "store", type: VOID, args: [pointer, value], align, at, volatile });
  }

  atomic(fn: AtomicOp, pointer: Value, operands: readonly Value[], at?: Position): Value {
    return this.emit({ op: "atomic", type: operands[0].type, args: [pointer, ...operands], fn, at });
  }

  call(callee: Func, args: readonly Value[], at?: Position): Value {
    return this.emit({ op: "call", type: callee.result, args, callee, at });
  }

  intrinsic(fn: string, args: readonly Value[], type: Type = args[0].type): Value {
    return this.emit({ op: "intrinsic", type, args, fn });
  }

  fence(value: Value): Value {
    return this.emit({ op: "fence", type: value.type, args: [value] });
  }

  if(condition: Value, onTrue: () => unknown, onFalse?: () => unknown): void {
    const whenTrue = this.collect(onTrue);
    const whenFalse: Body = onFalse ? this.collect(onFalse) : [];
    this.emit({ op: "if", type: VOID, args: [condition], whenTrue, whenFalse });
  }

  block(name: string, fill: (label: Label) => unknown): void {
    const label = { name };
    this.emit({ op: "block", type: VOID, args: NO_ARGS, label, body: this.collect(() => fill(label)) });
  }

  loop(fill: (label: Label) => unknown, unroll?: number): void {
    const label = { name: "loop" };
    this.emit({ op: "loop", type: VOID, args: NO_ARGS, label, body: this.collect(() => fill(label)), unroll });
  }

  /** A loop whose `u32` index runs from 0 up to `count`. */
  repeat(count: Value | number, fill: (index: Value) => unknown, unroll?: number): void {
    const counter = this.local("i", u32(0));
    this.loop((exit) => {
      this.if(this.compare("ge", this.get(counter), count), () => this.break(exit));
      fill(this.get(counter));
      this.set(counter, this.binary("add", this.get(counter), 1));
    }, unroll);
  }

  break(target: Label): void {
    this.emit({ op: "break", type: VOID, args: NO_ARGS, target });
  }

  paramWord(word: ParamWord, label: string, type: Type = U32): Value {
    return this.emit({ op: "paramWord", type, args: NO_ARGS, word, label });
  }

  input(builtin: string, type: Type = U32): Value {
    return this.emit({ op: "input", type, args: NO_ARGS, builtin });
  }

  workItem(query: WorkItemQuery, dimension: number): Value {
    return this.emit({ op: "workItem", type: U32, args: NO_ARGS, query, dimension });
  }

  length(storage: Storage): Value {
    return this.emit({ op: "length", type: U32, args: NO_ARGS, storage });
  }

  /** Whether any of these `bool`s holds. */
  any(conditions: readonly Value[]): Value {
    return conditions.reduce<Value>((found, each) => this.binary("or", found, each), FALSE);
  }

  return(value?: Value): void {
    this.emit({ op: "return", type: VOID, args: value ? [value] : NO_ARGS });
  }

  private operand(type: Type, value: Value | Scalar): Value {
    return typeof value === "object" ? value : this.constant(type, value);
  }
}
