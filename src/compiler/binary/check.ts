// Checks a decoded program for what neither its codecs nor the IR validator can see.

import { resolveBuiltin } from "../front/builtins/signatures.js";
import { C_VOID, type CType, EVENT, type ImageName, irType, numericNamed, pointer, SAMPLER } from "../front/types.js";
import type { BuiltinCall, Func, Instr, Value } from "../ir/nodes.js";
import { normalize } from "../ir/scalars.js";
import { type AddressSpace, accessBytes, I32, IMAGE, isNumber, pointerTo, type Type, U32, VOID } from "../ir/types.js";
import { validateFunc } from "../ir/validate.js";
import { isCompound, isExit, walk } from "../ir/walk.js";
import type { ArgumentInfo } from "../program.js";
import type { StoredProgram } from "./schema.js";
import { damaged } from "./stream.js";

const EVERY_FEATURE = { subgroups: true, library: false, version: 300 } as const;

export function checkProgram({ funcs, kernels }: StoredProgram): void {
  const checked = new Set<Func>();
  for (const func of funcs) {
    if (func.params.some((param, index) => param.index !== index)) damaged(`${func.name} has misnumbered parameters`);
    validateFunc(func);
    walk(func.body, (instr) => {
      const known = instr.op !== "call" || checked.has(instr.callee);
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
  if (instr.op === "builtin") return isKnownOverload(instr);
  if (instr.op === "printf") return instr.type === I32;
  const isStatement = isCompound(instr) || isExit(instr) || instr.op === "set" || instr.op === "store";
  return !isStatement || instr.type === VOID;
}

function isKnownOverload({ fn, signature, args, type }: BuiltinCall): boolean {
  const params = signature ? signature.split(",").map(parameterType) : [];
  const found = resolveBuiltin(fn, params, EVERY_FEATURE);
  if ("error" in found || found.signature !== signature || irType(found.result) !== type) return false;
  return args.length === params.length && args.every((arg, i) => arg.type === irType(params[i]));
}

function parameterType(spelling: string): CType {
  const [, space, target] = /^(\w+) (\w+)\*$/.exec(spelling) ?? [];
  if (space) return pointer(parameterType(target), space as AddressSpace);
  if (spelling.startsWith("image")) return { kind: "image", name: spelling as ImageName, access: "read_write" };
  const type = numericNamed(spelling) ?? [C_VOID, SAMPLER, EVENT].find(({ name }) => name === spelling);
  return type ?? damaged(`'${spelling}' is not a type`);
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
