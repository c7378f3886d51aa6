// WGSL clears a private array for each invocation, though C does not ask for that. This pass makes four work-items
// take turns in one invocation, so that they share a large array, and with it the cost of clearing it.

import { Builder } from "../../ir/builder.js";
import type { Func, Value } from "../../ir/nodes.js";
import { contains } from "../../ir/walk.js";
import type { LaunchShape } from "../../launch.js";
import { ITEMS, numberItems, runOneByOne } from "./items.js";

const FEWEST_BYTES = 128;

const isLargeArray = (value: Value): boolean =>
  value.op === "address" && value.type.space === "private" && value.variable.size >= FEWEST_BYTES;

/** Gives `undefined` for a kernel that has no such array. */
export function takeTurns(func: Func, launch: LaunchShape): Func | undefined {
  if (!contains(func.body, ({ args }) => args.some(isLargeArray))) return undefined;
  const b = new Builder();
  return { ...func, body: b.collect(() => runOneByOne(b, func.body, numberItems(b, launch, ITEMS, false))) };
}
