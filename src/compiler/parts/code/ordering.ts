// Memory fences, and what stands in for those on global memory.

export { MEMORY_FENCES as expanders } from "../../builtins/memory-fences.js";
export { orderAccesses } from "../../passes/groups/ordering.js";
