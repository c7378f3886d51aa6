// Splits each `if`/`else` into two `if`s. SwiftShader's build time doubles with each `else` in a loop's body.

import type { Func } from "../ir/nodes.js";
import { rewrite } from "../ir/rewrite.js";
import { contains } from "../ir/walk.js";

/** Up to this many cost it nothing worth the harder reading. */
const HARMLESS = 3;

export function splitElses(func: Func): Func {
  let count = 0;
  if (!contains(func.body, (instr) => instr.op === "if" && instr.whenFalse.length > 0 && ++count > HARMLESS))
    return func;
  return rewrite(func, (b, instr, [condition]) => {
    if (instr.op !== "if" || !instr.whenFalse.length) return undefined;
    b.if(condition, () => b.inline(instr.whenTrue));
    b.if(b.not(condition), () => b.inline(instr.whenFalse));
    return null;
  });
}
