// The choices that can go either way, which the runtime settles by timing hot shaders on the user's device.

import type { Tuning } from "../../target.js";

/** Departures from the device's tuning, likeliest to gain first. One that does not concern a kernel leaves its WGSL alone. */
export const CHOICES: readonly Partial<Tuning>[] = [
  { skippedPasses: ["coarsen"] },
  { skippedPasses: ["stage-stores"] },
  { joinsNarrowStores: false },
  { skippedPasses: ["partial-unroll"] },
  { unrolledCost: 0 },
  { privateBytesInGroup: 320 },
  { unrolledCost: 6000 },
  { unrollsFreely: false },
  { skippedPasses: ["pair-items"] },
  { privateBytesInGroup: 0 },
  { skippedPasses: ["take-turns"] },
  { tripsAtATime: 16 },
  { hoistedWords: 0 },
];
