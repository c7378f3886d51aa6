// Inlines the user's short pure functions on `double`, since a call would pack its operands and its result.

import type { Func, Instr } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { contains, sizeOfBody } from "../../ir/walk.js";
import { inlineCall } from "../calls/inline.js";

/** In instructions. Beside a longer function's own work, packing costs little. */
const LONGEST_INLINED = 60;
/** No more is inlined into a function that has grown to this. */
const LONGEST_CALLER = 4000;

const gains = (instr: Instr): boolean =>
  instr.op === "call" &&
  !instr.callee.library &&
  !instr.callee.procedure &&
  [instr, ...instr.args].some(({ type }) => type.kind === "f64") &&
  sizeOfBody(instr.callee.body) <= LONGEST_INLINED;

export function inlineDoubleCalls(start: Func): Func {
  let func = start;
  let size = sizeOfBody(func.body);
  while (size < LONGEST_CALLER && contains(func.body, gains)) {
    func = rewrite(func, (b, instr, args) => {
      if (instr.op !== "call" || size >= LONGEST_CALLER || !gains(instr)) return undefined;
      size += sizeOfBody(instr.callee.body);
      return inlineCall(b, instr.callee, args) ?? null;
    });
  }
  return func;
}
