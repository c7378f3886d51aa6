// The passes for procedures, which only a program with functions of its own can have.

export { settleBarrierCalls, widenAllBarriers } from "../../passes/calls/barrier-calls.js";
export { cloneByRoots } from "../../passes/calls/clone-by-roots.js";
export { inlineLockstepCalls } from "../../passes/calls/lockstep-calls.js";
export { callerByDistance } from "../../passes/calls/pointer-results.js";
export { promoteArguments } from "../../passes/calls/promote-arguments.js";
export { shareInputs } from "../../passes/calls/share-inputs.js";
