// Estimates how many machine instructions code becomes, once types are emulated and the driver has inlined calls.

import type { Body, Func, Instr } from "../ir/nodes.js";
import { isFloat, laneBytes } from "../ir/types.js";
import { walk } from "../ir/walk.js";
import { entry } from "../maps.js";

const MEMORY = 4;
const SOFT_FLOAT = 100;

const funcCosts = new WeakMap<Func, number>();
export const costOfFunc = (func: Func): number => entry(funcCosts, func, () => costOfBody(func.body));

/** Counts each loop's body once. */
export function costOfBody(body: Body): number {
  let total = 0;
  walk(body, (instr) => {
    total += costOf(instr);
  });
  return total;
}

export function costOf(instr: Instr): number {
  const { type } = instr;
  switch (instr.op) {
    case "get":
    case "set":
    case "construct":
    case "bitcast":
    case "paramWord":
    case "input":
    case "workItem":
    case "block":
      return 0;
    case "extract":
    case "insert":
      return instr.args[1].op === "const" ? 0 : instr.args[0].type.lanes;
    case "call":
      return costOfFunc(instr.callee);
    case "load":
    case "store":
    case "atomic":
    case "image":
      return MEMORY;
    case "add":
    case "sub":
    case "mul":
    case "div":
    case "rem":
    case "convert": {
      const types = [type, instr.args[0].type];
      const has64Bits = types.some((each) => laneBytes(each) === 8);
      const divides = instr.op === "div" || instr.op === "rem";
      if (types.some((each) => each.kind === "f16") || (has64Bits && (divides || types.some(isFloat)))) {
        return SOFT_FLOAT * type.lanes;
      }
      if (has64Bits) return (instr.op === "mul" ? 16 : 3) * type.lanes;
      return (divides ? 8 : 1) * type.lanes;
    }
    default:
      return laneBytes(instr.args[0]?.type ?? type) === 8 ? 3 * type.lanes : type.lanes;
  }
}
