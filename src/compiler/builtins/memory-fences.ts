// Memory fences. WGSL has none, so `passes/groups/lockstep.ts` stands in for those on local memory, and
// `passes/groups/ordering.ts` for those on global memory.

import { NO_ARGS } from "../ir/builder.js";
import type { Value } from "../ir/nodes.js";
import { VOID } from "../ir/types.js";
import { constantOf } from "../ir/walk.js";
import { GLOBAL_MEM_FENCE, LOCAL_MEM_FENCE, RELAXED_ORDER, WORK_ITEM_SCOPE } from "../memory-orders.js";
import { mayName } from "./groups.js";
import type { Expander, Expanders, Site } from "./site.js";

export const fenceOn = ({ b, at }: Site, space: "local" | "global"): Value =>
  b.emit({ op: "barrier", type: VOID, args: NO_ARGS, global: space === "global", ordersOnly: true, at });

/** Kernels name only global memory where they mean both, and get away with it on native drivers. */
const memoryFence: Expander = (site, flags) => {
  if (mayName(flags, LOCAL_MEM_FENCE | GLOBAL_MEM_FENCE)) fenceOn(site, "local");
  if (mayName(flags, GLOBAL_MEM_FENCE)) fenceOn(site, "global");
  return flags;
};

export const MEMORY_FENCES: Expanders = {
  mem_fence: memoryFence,
  read_mem_fence: memoryFence,
  write_mem_fence: memoryFence,
  atomic_work_item_fence: (site, flags, order, scope) =>
    constantOf(order) === RELAXED_ORDER || constantOf(scope) === WORK_ITEM_SCOPE ? flags : memoryFence(site, flags),
};
