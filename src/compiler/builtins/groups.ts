// Work-item queries and barriers.

import { NO_ARGS, u32 } from "../ir/builder.js";
import type { Value, WorkItemQuery } from "../ir/nodes.js";
import { VOID } from "../ir/types.js";
import type { Expander, Expanders, Site } from "./site.js";

export const GLOBAL_MEM_FENCE = 2;
export const groupSize = ({ b }: Site): Value =>
  [0, 1, 2].map((axis) => b.workItem("localSize", axis)).reduce((x, y) => b.binary("mul", x, y));

export function linearLocalId({ b }: Site): Value {
  const inner = (outer: Value, axis: number): Value =>
    b.binary("add", b.binary("mul", outer, b.workItem("localSize", axis)), b.workItem("localId", axis));
  return inner(inner(b.workItem("localId", 2), 1), 0);
}

/** `beyond` is the answer for a dimension that does not exist. */
function byDimension(query: WorkItemQuery, beyond: number): Expander {
  return ({ b }, dimension) => {
    if (dimension.op === "const") return dimension.value < 3 ? b.workItem(query, Number(dimension.value)) : u32(beyond);
    const choose = (rest: Value, axis: number): Value =>
      b.select(b.compare("eq", dimension, axis), b.workItem(query, axis), rest);
    return [2, 1, 0].reduce(choose, u32(beyond));
  };
}

export const barrier: Expander = ({ b, at }, flags) => {
  const global = flags.op !== "const" || (Number(flags.value) & GLOBAL_MEM_FENCE) !== 0;
  return b.emit({ op: "barrier", type: VOID, args: NO_ARGS, global, at });
};
/** WGSL has no fence apart from its barriers. */
const fence: Expander = (_site, flags) => flags;

export const GROUPS: Expanders = {
  get_work_dim: ({ b }) => b.workItem("workDim", 0),
  get_global_id: byDimension("globalId", 0),
  get_local_id: byDimension("localId", 0),
  get_group_id: byDimension("groupId", 0),
  get_global_offset: byDimension("globalOffset", 0),
  get_global_size: byDimension("globalSize", 1),
  get_local_size: byDimension("localSize", 1),
  get_num_groups: byDimension("numGroups", 1),
  barrier,
  mem_fence: fence,
  read_mem_fence: fence,
  write_mem_fence: fence,
};
