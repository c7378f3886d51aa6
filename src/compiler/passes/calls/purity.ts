// Tells a pure function, which any shader can share, from one that needs more than its arguments.

import type { Func, Instr, Variable } from "../../ir/nodes.js";
import { isWide, type Type } from "../../ir/types.js";
import { contains, hasEffect, isCollective, isCompound, isExit, walk } from "../../ir/walk.js";

/** WGSL allows a function no more. */
export const MOST_PARAMETERS = 255;

/** Larger arrays may have to move to the launch's scratch buffer. */
const MOST_PRIVATE_BYTES = 4096;

const isPlain = (type: Type): boolean => !(type.space || type.kind === "image" || type.kind === "void" || isWide(type));

/** A checked build reports stray accesses even to a function's own arrays, and a report needs the launch. */
export function isPureFunction(func: Func, checkBounds: boolean): boolean {
  if (!isPlain(func.result) || !func.params.every((param) => isPlain(param.type))) return false;
  const isOwnMemory = (value: Instr): boolean => {
    const { space } = value.type;
    if (value.op === "address" && value.variable.shared) return false;
    return space === undefined || ((space === "private" || space === "constant") && (!checkBounds || !!func.library));
  };
  const reachesOutside = (instr: Instr): boolean =>
    (hasEffect(instr) && !isCompound(instr) && !isExit(instr) && instr.op !== "set" && instr.op !== "store") ||
    instr.op === "texture" ||
    instr.op === "workItem" ||
    instr.op === "subgroupQuery" ||
    isCollective(instr) ||
    (instr.op === "bitcast" && !!(instr.type.space ?? instr.args[0].type.space)) ||
    !instr.args.every(isOwnMemory);
  return !contains(func.body, reachesOutside) && privateBytesOf(func) <= MOST_PRIVATE_BYTES;
}

function privateBytesOf({ body }: Func): number {
  const variables = new Set<Variable>();
  walk(body, ({ args }) => {
    for (const arg of args) if (arg.op === "address" && arg.type.space === "private") variables.add(arg.variable);
  });
  return [...variables].reduce((sum, { size }) => sum + size, 0);
}
