// The forms that a function takes on its way to WGSL. Each rules some instructions out. A pass names the forms that
// it needs and those that it leaves, and the validator holds it to that.

import type { Func, Instr } from "./nodes.js";
import { isInteger, isLong, isWide, isWord, laneBytes, type Type } from "./types.js";
import { walk } from "./walk.js";

const usesType = (test: (type: Type) => boolean) => (instr: Instr) =>
  test(instr.type) || instr.args.some((arg) => test(arg.type));

const RULED_OUT = {
  "no built-ins": ({ op }) => op === "builtin",
  "no collectives": ({ op }) => op === "collective",
  "no memory fences": (instr) => instr.op === "barrier" && !!instr.ordersOnly,
  "no wide atomics": ({ op, type }) => op === "atomic" && !isWord(type),
  "no images": usesType(({ kind }) => kind === "image"),
  "no pointers": usesType(({ space }) => space !== undefined),
  "no work-item queries": ({ op }) => op === "workItem" || op === "subgroupQuery",
  "no soft floats": usesType(({ kind }) => kind === "f64" || kind === "f16"),
  "no wide vectors": usesType(isWide),
  "no long integers": usesType(isLong),
  "no narrow integers": usesType((type) => isInteger(type) && laneBytes(type) < 4),
  "no fences": ({ op }) => op === "fence",
} satisfies Record<string, (instr: Instr) => boolean>;

export type Form = keyof typeof RULED_OUT;

export function validateForms(func: Func, forms: Iterable<Form>): void {
  for (const form of forms) {
    walk(func.body, (instr) => {
      if (RULED_OUT[form](instr))
        throw new Error(
          `invalid IR in ${func.name}: it should have ${form}, and has ${instr.op} -> ${instr.type.name}`,
        );
    });
  }
}
