// Work-item queries and barriers.

import { type Builder, NO_ARGS, u32 } from "../ir/builder.js";
import type { Value, WorkItemQuery } from "../ir/nodes.js";
import { VOID } from "../ir/types.js";
import { GLOBAL_MEM_FENCE, IMAGE_MEM_FENCE } from "../memory-orders.js";
import type { Expander, Expanders, Site } from "./site.js";

const AXES = [0, 1, 2];

const alongAxes = (b: Builder, query: WorkItemQuery): Value[] => AXES.map((axis) => b.workItem(query, axis));

/** The work-items in this group, or in a group that is not cut short by the edge of the range. */
export const groupSize = ({ b }: Site, query: "localSize" | "enqueuedLocalSize" = "localSize"): Value =>
  alongAxes(b, query).reduce((x, y) => b.binary("mul", x, y));

/** Numbers the places in a grid, with x running fastest. */
export const linearId = (b: Builder, ids: readonly Value[], grid: "localSize" | "globalSize"): Value =>
  ids.reduceRight((outer, id, axis) => b.binary("add", b.binary("mul", outer, b.workItem(grid, axis)), id));

export const linearLocalId = ({ b }: Site): Value => linearId(b, alongAxes(b, "localId"), "localSize");

function linearGlobalId({ b }: Site): Value {
  const ids = AXES.map((axis) => b.binary("sub", b.workItem("globalId", axis), b.workItem("globalOffset", axis)));
  return linearId(b, ids, "globalSize");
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

export const mayName = (flags: Value, memory: number): boolean =>
  flags.op !== "const" || (Number(flags.value) & memory) !== 0;

/** An image that is both read and written is in a buffer, so it is ordered as global memory is. */
export const barrier: Expander = ({ b, at }, flags) =>
  b.emit({ op: "barrier", type: VOID, args: NO_ARGS, global: mayName(flags, GLOBAL_MEM_FENCE | IMAGE_MEM_FENCE), at });

export const GROUPS: Expanders = {
  get_work_dim: ({ b }) => b.workItem("workDim", 0),
  get_global_id: byDimension("globalId", 0),
  get_local_id: byDimension("localId", 0),
  get_group_id: byDimension("groupId", 0),
  get_global_offset: byDimension("globalOffset", 0),
  get_global_size: byDimension("globalSize", 1),
  get_local_size: byDimension("localSize", 1),
  get_num_groups: byDimension("numGroups", 1),
  get_enqueued_local_size: byDimension("enqueuedLocalSize", 1),
  get_global_linear_id: linearGlobalId,
  get_local_linear_id: linearLocalId,
  barrier,
  work_group_barrier: barrier,
};
