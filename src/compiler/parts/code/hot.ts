// The passes that only hot shaders get. A worker builds those, so most pages never load this.

export { storePartTogether, withNeighbours } from "../../passes/memory/lane-stores.js";
export { inlineConstantCalls } from "../../passes/tune/inline-constants.js";
export { mirrorLocals } from "../../passes/tune/mirror-locals.js";
export { pairItems } from "../../passes/tune/pair-items.js";
export { placePrivateArrays } from "../../passes/tune/private-arrays.js";
export { widenLocals } from "../../passes/tune/widen-locals.js";
