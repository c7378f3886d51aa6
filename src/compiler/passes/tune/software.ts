// Rewrites what SwiftShader is slow to compile.

import type { Func, Instr } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { constantOf, walk } from "../../ir/walk.js";

/** Up to these counts cost it nothing worth the harder reading. */
const HARMLESS_ELSES = 3;
const HARMLESS_SHIFTS = 8;

const hasElse = (instr: Instr): boolean => instr.op === "if" && instr.whenFalse.length > 0;
const isFixedShift = (instr: Instr): boolean => instr.op === "shl" && constantOf(instr.args[1]) !== undefined;

/** Its build time doubles with each `else` in a loop's body, and a shift takes it ten times as long as a product. */
export function easeSoftwareBuild(func: Func): Func {
  let elses = 0;
  let shifts = 0;
  walk(func.body, (instr) => {
    if (hasElse(instr)) elses++;
    if (isFixedShift(instr)) shifts++;
  });
  return rewrite(func, (b, instr, [first, second]) => {
    if (shifts > HARMLESS_SHIFTS && isFixedShift(instr)) return b.binary("mul", first, 1 << Number(constantOf(second)));
    if (elses <= HARMLESS_ELSES || instr.op !== "if" || !hasElse(instr)) return undefined;
    b.if(first, () => b.inline(instr.whenTrue));
    b.if(b.not(first), () => b.inline(instr.whenFalse));
    return null;
  });
}
