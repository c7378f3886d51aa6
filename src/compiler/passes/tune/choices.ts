// The choices that can go either way, which the runtime settles by timing hot shaders on the user's device.

import type { Tuning } from "../../target.js";

/** A departure from the device's tuning. One that does not concern a kernel leaves its WGSL alone. */
export interface Choice extends Partial<Tuning> {
  /** Multiplies the size of the groups that the library chose, for a kernel that does not look at its groups. */
  readonly groups?: number;
}

/** Likeliest to gain first. */
export const CHOICES: readonly Choice[] = [
  { groups: 1 / 4 },
  { skippedPasses: ["mirror-locals"] },
  { skippedPasses: ["coarsen"] },
  { skippedPasses: ["stage-stores"] },
  { groups: 1 / 4, privateBytesInGroup: 320 },
  { stackBytesInGroup: 0 },
  { groups: 1 / 2 },
  { stackBytesInGroup: 64 },
  { joinsNarrowStores: false },
  { skippedPasses: ["partial-unroll"] },
  { unrolledCost: 0 },
  { unrolledCost: 6000 },
  { unrollsFreely: false },
  { skippedPasses: ["pair-items"] },
  { skippedPasses: ["private-arrays"] },
  { tripsAtATime: 16 },
  { hoistedWords: 0 },
  { groups: 1 / 8 },
  { groups: 2 },
];
