// The passes that only hot shaders get. A worker builds those, so most pages never load this.

export { inlineConstantCalls } from "../../passes/tune/inline-constants.js";
export { placePrivateArrays } from "../../passes/tune/private-arrays.js";
export { widenLocals } from "../../passes/tune/widen-locals.js";
