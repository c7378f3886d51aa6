// Inlines the user's pure functions where the ranges of integers may say more inside: those that are given constant
// integers, and short ones that work out indices. The driver would inline them too, but only after 64-bit products,
// divisions and narrow accesses had been written out in their general, slow forms.

import { costOfFunc } from "../../analysis/cost.js";
import type { Func, Instr, Value } from "../../ir/nodes.js";
import { type Visitor, VisitorRewriter } from "../../ir/rewrite.js";
import { isInteger } from "../../ir/types.js";
import { isConstant } from "../../ir/walk.js";
import { inlineCall } from "../calls/inline.js";

/** The most that one function may grow. */
const MOST_GROWTH = 6000;
const MOST_HELPER_COST = 60;

const isIndexHelper = (callee: Func): boolean =>
  isInteger(callee.result) &&
  callee.params.every(({ type }) => isInteger(type)) &&
  costOfFunc(callee) <= MOST_HELPER_COST;

const gains = (instr: Instr, args: readonly Value[]): boolean =>
  instr.op === "call" &&
  !instr.callee.library &&
  !instr.callee.procedure &&
  (args.some((arg) => isInteger(arg.type) && isConstant(arg)) || isIndexHelper(instr.callee));

/** Gives `undefined` if there is no such call. */
export function inlineConstantCalls(func: Func): Func | undefined {
  let growth = 0;
  const visitor: Visitor = (b, instr, args) => {
    if (instr.op !== "call" || !gains(instr, args) || growth + costOfFunc(instr.callee) > MOST_GROWTH) return undefined;
    growth += costOfFunc(instr.callee);
    let result: Value | undefined;
    // The callee may pass the constants on.
    b.inline(
      b.collect(() => {
        result = inlineCall(b, instr.callee, args);
      }),
    );
    return result ? b.valueFor(result) : null;
  };
  const inlined = new VisitorRewriter(visitor).run(func);
  return growth ? inlined : undefined;
}
