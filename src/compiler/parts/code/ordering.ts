// Memory fences, and what stands in for those on global memory.

export { FENCES as expanders } from "../../builtins/fences.js";
export { orderAccesses } from "../../passes/groups/ordering.js";
