// Whether code is sure to end, and so may run ahead of the test that guards it.

import type { Body } from "../ir/nodes.js";
import { contains } from "../ir/walk.js";

/** A user's loop may never end for values that a test before it keeps away. The library's loops end for any. */
export const mayLoop = (body: Body): boolean =>
  contains(
    body,
    (instr) => instr.op === "loop" || (instr.op === "call" && !instr.callee.library && mayLoop(instr.callee.body)),
  );
