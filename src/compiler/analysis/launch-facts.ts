// What the shape of a launch tells of the work-items' ids.

import { bounded } from "../ir/facts.js";
import type { Value } from "../ir/nodes.js";
import { U32 } from "../ir/types.js";
import { groupSizeOf, type LaunchShape } from "../launch.js";
import { entry } from "../maps.js";
import { roundUp } from "../sizes.js";
import type { Given } from "./integers.js";

/** A launch with more groups than this in a dimension is folded, or is run in boxes. */
const MOST_GROUPS = 65_535;

/** One function for each launch, by which `analyseIntegers` knows a question that it has answered. */
const givens = new WeakMap<LaunchShape, Given>();

export const launchFacts = (launch: LaunchShape): Given =>
  entry(givens, launch, () => (value: Value) => {
    const end = endOf(value, launch);
    return end === undefined || end > 2 ** 32 ? undefined : bounded(U32, 0, end - 1);
  });

/** A number that the value stays below. */
function endOf(value: Value, launch: LaunchShape): number | undefined {
  const { localSize, globalSize, hasOffset } = launch;
  if (value.op === "input") return value.builtin === "local_invocation_index" ? groupSizeOf(launch) : undefined;
  if (value.op === "extract") {
    const [vector, lane] = value.args;
    const isLocalId = vector.op === "input" && vector.builtin === "local_invocation_id" && lane.op === "const";
    return isLocalId ? localSize[Number(lane.value)] : undefined;
  }
  if (value.op !== "workItem") return undefined;
  const width = localSize[value.dimension];
  if (value.query === "localId") return width;
  const isOneGrid = !launch.folded && !launch.enqueuedLocalSize;
  // The last group of a ragged range has invocations past its end.
  const items = globalSize ? roundUp(globalSize[value.dimension], width) : isOneGrid ? MOST_GROUPS * width : undefined;
  if (value.query === "groupId") return items && items / width;
  return value.query === "globalId" && !hasOffset ? items : undefined;
}
