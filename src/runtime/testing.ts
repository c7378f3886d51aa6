// Switches that let tests reach the slow paths. A context reads them when it is made. The package does not export them.

import type { TargetChanges } from "../compiler/target.js";

export const overrides: {
  target?: TargetChanges;
  /** Whether to specialise kernels, which is otherwise done on hardware only. */
  specialise?: boolean;
  /** Lets a small launch be coarsened and specialised. Each launch reads it. */
  everyLaunchIsLarge?: boolean;
} = {};
