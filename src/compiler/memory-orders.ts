// The values that OpenCL C gives to the arguments of its barriers, fences and atomics.

export const LOCAL_MEM_FENCE = 1;
export const GLOBAL_MEM_FENCE = 2;
export const IMAGE_MEM_FENCE = 4;

export const RELAXED_ORDER = 0;
export const ACQUIRE_ORDER = 2;
export const RELEASE_ORDER = 3;

export const WORK_ITEM_SCOPE = 0;
export const WORK_GROUP_SCOPE = 1;
export const SUB_GROUP_SCOPE = 4;

/** Which argument of a C11 atomic is its order, if it is given one. */
export function orderIndexOf(name: string): number {
  if (name.includes("compare_exchange")) return 3;
  return /load|flag/.test(name) ? 1 : 2;
}
