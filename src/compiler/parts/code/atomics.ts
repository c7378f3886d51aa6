// The atomics of C11, and those on 64 bits and floats.

export { C11_ATOMICS as expanders } from "../../builtins/atomics.js";
export { lowerWideAtomics } from "../../passes/groups/wide-atomics.js";
