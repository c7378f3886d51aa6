// The choices that can go either way, which the runtime settles by timing hot shaders on the user's device.

import type { Tuning } from "../../target.js";

/** Departures from the device's tuning, likeliest to gain first. One that does not concern a kernel leaves its WGSL alone. */
export const CHOICES: readonly Partial<Tuning>[] = [
  { skippedPasses: ["coarsen"] },
  { skippedPasses: ["stage-stores"] },
  { privateBytesInGroup: 0 },
  { joinsNarrowStores: false },
  { skippedPasses: ["partial-unroll"] },
  { tripsAtATime: 16 },
  { skippedPasses: ["widen-locals"] },
  { hoistedWords: 0 },
];
