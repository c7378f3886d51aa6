// The entry point `cleat/algorithms`. Everything here is public.

export type * from "./api.js";
export { createKdTree } from "./kd-tree.js";
export { createReduction } from "./reduction.js";
export { createCompaction, createScan } from "./scan.js";
export { createSort } from "./sort.js";
