// The rows of the table of passes that make a kernel faster.

import { optimise } from "../optimise/index.js";
import type { Compilation, Pass, Settings } from "../pass.js";
import { coarsen, ITEMS } from "./coarsen.js";
import { combineAccesses } from "./combine.js";
import { delayStores } from "./delay-stores.js";
import { unrollPartly } from "./partial-unroll.js";
import { placePrivateArrays } from "./private-arrays.js";
import { stageStores } from "./stage-stores.js";
import { widenLocals } from "./widen-locals.js";

/** A checked build is neither regrouped nor reshaped, so that it reports each access as it was written. */
const mayRegroup = ({ launch, options, findings }: Compilation): boolean | undefined =>
  launch.coarsenable && !options.checkBounds && !findings.grouping.testsRange;
const mayReshape = ({ options, target }: Settings): boolean => !options.checkBounds && !target.testing.wordMemory;

/** Makes it faster, while its pointers and types are still those of the source. */
export const TUNE: readonly Pass[] = [
  // At most one of these two regroups the work-items.
  {
    name: "stage-stores",
    scope: "lone kernel",
    needs: ["no images"],
    optional: true,
    thenOptimise: true,
    applies: mayRegroup,
    run(func, { launch, target, findings }) {
      const staged = stageStores(func, launch, target);
      if (staged) findings.grouping = { items: 1, testsRange: true };
      return staged;
    },
  },
  {
    name: "coarsen",
    scope: "lone kernel",
    needs: ["no images"],
    optional: true,
    thenOptimise: true,
    applies: mayRegroup,
    run(func, { launch, findings }) {
      const coarsened = coarsen(func, launch);
      if (coarsened) findings.grouping = { items: ITEMS, testsRange: true };
      return coarsened;
    },
  },
  {
    name: "widen-locals",
    scope: "lone kernel",
    needs: ["no built-ins"],
    optional: true,
    thenOptimise: true,
    applies: (compilation) => compilation.target.hot && mayReshape(compilation),
    run: (func, { launch }) => widenLocals(func, launch),
  },
  {
    name: "partial-unroll",
    scope: "functions",
    needs: ["no built-ins"],
    optional: true,
    run(func, { target }) {
      const unrolled = unrollPartly(func, target);
      // Copies of a trip are only seen to be neighbours once their counters are sums.
      return target.hot && unrolled !== func ? optimise(unrolled, target) : unrolled;
    },
  },
  // Coarsening and unrolling have put neighbouring accesses side by side.
  {
    name: "combine",
    scope: "lone kernel",
    needs: ["no images"],
    optional: true,
    applies: mayReshape,
    run: (func, { launch }) => combineAccesses(func, launch),
  },
];

export const TUNE_ARRAYS: readonly Pass[] = [
  // Until a kernel is hot, the loops that would make its indices constant are left for the driver to unroll.
  {
    name: "private-arrays",
    scope: "lone kernel",
    needs: ["no pointers"],
    optional: true,
    applies: ({ target }) => target.hot,
    run: (func, { launch, target }) => placePrivateArrays(func, launch, target),
  },
];

export const TUNE_WORDS: readonly Pass[] = [
  { name: "delay-stores", scope: "functions", needs: ["no pointers"], optional: true, run: delayStores },
];

export const BEFORE_FENCES: readonly Pass[] = [];
