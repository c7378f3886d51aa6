// Checks a decoded program for what neither its codecs nor the IR validator can see.

import type { BuiltinCall, Func, Instr, Value } from "../ir/nodes.js";
import { normalize } from "../ir/scalars.js";
import { accessBytes, I32, IMAGE, isNumber, pointerTo, type Type, U32, VOID } from "../ir/types.js";
import { validateFunc } from "../ir/validate.js";
import { isCompound, isExit, walk } from "../ir/walk.js";
import type { ArgumentInfo, CompiledProgram } from "../program.js";
import type { StoredProgram } from "./schema.js";
import { decodeProgram } from "./stored.js";
import { damaged } from "./stream.js";

export type CallCheck = (call: BuiltinCall) => boolean;

/**
 * Gives nothing for a binary whose source must be built again, which `deserializeProgram` does. Throws
 * `CL_INVALID_BINARY` for anything but an intact binary.
 */
export const storedProgram = (binary: Uint8Array, checkCall?: CallCheck): CompiledProgram | undefined =>
  decodeProgram(binary, (stored) => checkProgram(stored, checkCall));

function checkProgram({ funcs, kernels }: StoredProgram, checkCall?: CallCheck): void {
  const checked = new Set<Func>();
  for (const func of funcs) {
    if (func.params.some((param, index) => param.index !== index)) damaged(`${func.name} has misnumbered parameters`);
    validateFunc(func);
    walk(func.body, (instr) => {
      const known =
        instr.op === "builtin" ? checkCall?.(instr) !== false : instr.op !== "call" || checked.has(instr.callee);
      if (!known || !hasRightType(instr) || !instr.args.every(isSoundOperand)) {
        damaged(`${func.name} has a malformed '${instr.op}'`);
      }
    });
    checked.add(func);
  }
  for (const { name, func, args } of kernels) {
    const matches = args.length === func.params.length && args.every((arg, i) => fits(arg, func.params[i].type));
    if (!checked.has(func) || !matches || func.result !== VOID) damaged(`kernel ${name} disagrees with its function`);
  }
}

function hasRightType(instr: Instr): boolean {
  if (instr.op === "printf") return instr.type === I32;
  const isStatement = isCompound(instr) || isExit(instr) || instr.op === "set" || instr.op === "store";
  return !isStatement || instr.type === VOID;
}

function isSoundOperand(value: Value): boolean {
  const { type } = value;
  if (value.op === "address") return value.args.length === 0 && type === pointerTo(value.variable.space);
  if (value.op !== "const") return true;
  return value.args.length === 0 && type.lanes === 1 && Object.is(value.value, normalize(type, value.value));
}

function fits({ kind, addressSpace, byteLength, layout }: ArgumentInfo, type: Type): boolean {
  if (kind === "image") return type === IMAGE;
  if (kind === "sampler") return type === U32;
  if (kind !== "value") {
    return (
      type.space === addressSpace && addressSpace !== "private" && (kind === "local") === (addressSpace === "local")
    );
  }
  return (
    layout?.size === byteLength && (type.space === "private" || (isNumber(type) && accessBytes(type) <= byteLength))
  );
}
