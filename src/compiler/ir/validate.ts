// Checks the rules that nodes.ts states: scopes, break targets and operand types.

import type { Body, Func, Instr, Label, Value } from "./nodes.js";
import { accessBytes, BOOL, isInteger, isNumber, isWord, laneOf, type Type, U32, VOID, withKind } from "./types.js";
import { bodiesOf, isExit, isFree } from "./walk.js";

/**
 * Throws at the first broken rule. Callees are not followed. While types are being legalised, a call's types
 * run ahead of its callee's, so `looseCalls` compares only the number of arguments.
 */
export function validateFunc(func: Func, looseCalls = false): void {
  const visible = new Set<Value>(func.params);
  const seen = new Set<Instr>();
  const labels = new Set<Label>();

  function check(body: Body): void {
    for (const [index, instr] of body.entries()) {
      const fail = (why: string): never => {
        const args = instr.args.map((arg) => arg.type.name).join(", ");
        throw new Error(`invalid IR in ${func.name}: ${instr.op}(${args}) -> ${instr.type.name} ${why}`);
      };
      if (seen.has(instr) || isFree(instr)) fail("may not stand here");
      seen.add(instr);
      for (const arg of instr.args) {
        if (arg.op !== "const" && arg.op !== "address" && !visible.has(arg))
          fail(`uses a ${arg.op} that is out of scope`);
      }
      if (isExit(instr) && index !== body.length - 1) fail("is not the last of its list");
      if (instr.op === "break" && !labels.has(instr.target)) fail("is outside its target");
      if (!wellTyped(instr, func.result, looseCalls)) fail("has the wrong types");
      const label = instr.op === "block" || instr.op === "loop" ? instr.label : undefined;
      if (label) labels.add(label);
      for (const inner of bodiesOf(instr)) check(inner);
      if (label) labels.delete(label);
      if (instr.type !== VOID) visible.add(instr);
    }
    for (const instr of body) visible.delete(instr);
  }

  check(func.body);
}

const isStorable = (type: Type): boolean => isNumber(type) || type.space !== undefined;

function wellTyped(instr: Instr, result: Type, looseCalls: boolean): boolean {
  const { type } = instr;
  const types = instr.args.map((arg) => arg.type);
  const [first, second] = types;
  const takes = (...wanted: Type[]): boolean =>
    types.length === wanted.length && wanted.every((each, index) => each === types[index]);
  const isPointer = first?.space !== undefined;
  switch (instr.op) {
    case "add":
    case "sub":
    case "mul":
    case "div":
      return takes(type, type) && isNumber(type);
    case "rem":
    case "shl":
    case "shr":
      return takes(type, type) && isInteger(type);
    case "and":
    case "or":
    case "xor":
      return takes(type, type) && (isInteger(type) || type.kind === "bool");
    case "eq":
    case "ne":
      return takes(first, first) && type === withKind(first, "bool");
    case "lt":
    case "le":
    case "gt":
    case "ge":
      return takes(first, first) && isStorable(first) && type === withKind(first, "bool");
    case "neg":
      return takes(type) && isNumber(type);
    case "not":
      return takes(type) && (isInteger(type) || type.kind === "bool");
    case "fence":
      return takes(type) && type.kind === "f32";
    case "select":
      return takes(BOOL, type, type) || takes(withKind(type, "bool"), type, type);
    case "convert":
      if (type.space) return takes(first) && first.space === "generic";
      return takes(first) && first.lanes === type.lanes && isNumber(type) && (isNumber(first) || first.kind === "bool");
    case "bitcast":
      return takes(first) && isStorable(first) && isStorable(type) && accessBytes(first) === accessBytes(type);
    case "construct":
      return types.length === type.lanes && types.every((lane) => lane === laneOf(type));
    case "extract":
      return takes(first, U32) && first.lanes > 1 && type === laneOf(first);
    case "insert":
      return takes(type, U32, laneOf(type)) && type.lanes > 1;
    case "offset":
      return takes(type, second) && isPointer && isWord(second) && Number.isInteger(instr.stride);
    case "get":
      return takes() && type === instr.local.type;
    case "set":
      return takes(instr.local.type);
    case "load":
      return takes(first) && isPointer && isStorable(type) && instr.align >= 1;
    case "store":
      return takes(first, second) && isPointer && isStorable(second) && instr.align >= 1;
    case "atomic":
      return (
        isPointer &&
        isNumber(type) &&
        type.lanes === 1 &&
        (instr.fn === "compareExchange" ? takes(first, type, type) : takes(first, type))
      );
    case "call": {
      const { params, result: returned } = instr.callee;
      return looseCalls
        ? types.length === params.length
        : takes(...params.map((param) => param.type)) && type === returned;
    }
    case "if":
      return takes(BOOL);
    case "switch":
      return takes(first) && isWord(first);
    case "return":
      return result === VOID ? takes() : takes(result);
    case "read":
      return takes(first) && isWord(first) && type === instr.storage.element;
    case "write":
      return takes(first, instr.storage.element) && isWord(first);
    default:
      return true;
  }
}
