// Chooses a local size for a launch that leaves the choice to the library.

import type { Triple } from "../../compiler/program.js";
import { roundUp } from "../../compiler/sizes.js";
import type { DeviceInfo } from "../api/context.js";

const GROUP_ITEMS = 256;
/** A launch with fewer work-items gets small groups, to spread over more of the GPU. */
const SMALL_LAUNCH = 2 ** 15;
const SMALL_GROUP_ITEMS = 64;

function largestDivisor(value: number, most: number): number {
  let best = 1;
  for (let size = Math.min(value, most); size > 1; size--) {
    if (value % size !== 0) continue;
    // Whole warps beat a larger group with a part-filled one.
    if (size % 32 === 0) return size;
    if (best === 1) best = size;
  }
  return best;
}

const powerOfTwoAbove = (value: number): number => (value > 2 ** 30 ? 2 ** 30 : 1 << (32 - Math.clz32(value - 1)));

/** A group's extent, kept short where a longer one would leave much of the last group idle. */
function snugPowerOfTwo(extent: number, most: number): number {
  let size = Math.min(powerOfTwoAbove(extent), most);
  while (size > 8 && roundUp(extent, size) > 1.25 * extent) size >>= 1;
  return size;
}

/** Groups are wide in x, where neighbours usually share cache lines. They divide the range only if they must. */
export function chooseLocalSize(
  global: Triple,
  workDim: number,
  mustDivide: boolean,
  { maxWorkGroupSize, maxWorkItemSizes }: DeviceInfo["limits"],
): Triple {
  const small = !mustDivide && global[0] * global[1] * global[2] < SMALL_LAUNCH;
  let room = Math.min(small ? SMALL_GROUP_ITEMS : GROUP_ITEMS, maxWorkGroupSize);
  const rows = Math.min(powerOfTwoAbove(global[1] * global[2]), small ? 4 : 8);
  const local: [number, number, number] = [1, 1, 1];
  for (let axis = 0; axis < workDim; axis++) {
    const most = Math.floor(Math.min(axis === 0 ? room / rows : room, maxWorkItemSizes[axis]));
    if (mustDivide) local[axis] = largestDivisor(global[axis], most);
    else local[axis] = workDim === 1 ? most : snugPowerOfTwo(global[axis], most);
    room = Math.floor(room / local[axis]);
  }
  return local;
}
