// Inlines the procedures that may touch `__local` memory, in a kernel that counts on work-items running in step.

import type { Func, Instr } from "../../ir/nodes.js";
import { calleeOf, withProcedures } from "../../ir/procedures.js";
import { contains, isProcedureCall } from "../../ir/walk.js";
import { inlineCalls } from "./inline.js";
import { assumesLockstep } from "./inlining-policy.js";

const mayBeLocal = ({ args }: Instr): boolean =>
  args.some(({ type }) => type.space === "local" || type.space === "generic");

export function inlineLockstepCalls(kernel: Func): Func {
  if (!contains(kernel.body, isProcedureCall) || !contains(kernel.body, assumesLockstep)) return kernel;
  const touchesLocal = (call: Instr): boolean =>
    withProcedures(calleeOf(call)).some(({ body }) =>
      contains(body, (instr) => instr.op === "barrier" || mayBeLocal(instr)),
    );
  return inlineCalls(kernel, touchesLocal);
}
