// The rows of the table of passes that make a kernel faster.

import { Aliasing } from "../../analysis/aliasing.js";
import { launchFacts } from "../../analysis/launch-facts.js";
import { codePart } from "../../parts/loaded.js";
import { divideByConstants } from "../optimise/constant-division.js";
import { forwardAccesses } from "../optimise/forward.js";
import { hoistInvariants } from "../optimise/hoist.js";
import { optimise } from "../optimise/index.js";
import { promotePlaces } from "../optimise/promote-places.js";
import { propagateRanges } from "../optimise/ranges.js";
import type { Compilation, Pass, Settings } from "../pass.js";
import { coarsen, ITEMS, takeTurns } from "./coarsen.js";
import { combineAccesses } from "./combine.js";
import { countTripsByOne, unrollByRanges } from "./counted-loops.js";
import { PAIR, pairItems } from "./pair-items.js";
import { unrollPartly } from "./partial-unroll.js";
import { stageStores } from "./stage-stores.js";

/** A checked build is neither regrouped nor reshaped, so that it reports each access as it was written. */
const mayRegroup = ({ launch, options, findings }: Compilation): boolean | undefined =>
  launch.coarsenable && !options.checkBounds && !findings.grouping.testsRange;
const mayReshape = ({ options, target }: Settings): boolean => !options.checkBounds && !target.testing.wordMemory;

/** The general optimisations. They may bring floats together, so they come before the floats are guarded. */
export const BEFORE_FENCES: readonly Pass[] = [
  {
    name: "inline-constants",
    scope: "procedures",
    needs: ["no built-ins"],
    optional: true,
    thenOptimise: true,
    applies: ({ target, options }) => target.hot && !options.checkBounds,
    run: (func) => codePart("hot").inlineConstantCalls(func),
  },
  {
    name: "ranges",
    scope: "procedures",
    needs: ["no built-ins"],
    optional: true,
    thenOptimise: true,
    run: (func, { launch }) => propagateRanges(func, launchFacts(launch)),
  },
  // Only the divisions that the ranges could not narrow are left.
  { name: "constant-division", scope: "functions", needs: ["no built-ins"], optional: true, run: divideByConstants },
  {
    name: "unroll-by-ranges",
    scope: "procedures",
    needs: ["no built-ins"],
    optional: true,
    thenOptimise: true,
    run: (func, { launch, target }) => unrollByRanges(func, launchFacts(launch), target),
  },
  {
    name: "hoist",
    scope: "procedures",
    needs: ["no images"],
    optional: true,
    thenOptimise: true,
    applies: mayReshape,
    run: (func, { launch, target }) => hoistInvariants(func, new Aliasing(func, launch), target.tuning.hoistedWords),
  },
  // Hoisting has taken the places' addresses out of their loops.
  {
    name: "promote-places",
    scope: "procedures",
    needs: ["no images"],
    optional: true,
    thenOptimise: true,
    applies: mayReshape,
    run: (func, { launch, target }) => promotePlaces(func, new Aliasing(func, launch), target.tuning.promotedWords),
  },
  {
    name: "forward",
    scope: "procedures",
    needs: ["no images"],
    optional: true,
    thenOptimise: true,
    applies: mayReshape,
    run: (func, { launch }) => forwardAccesses(func, new Aliasing(func, launch)),
  },
];

/** Makes it faster, while its pointers and types are still those of the source. */
export const TUNE: readonly Pass[] = [
  // At most one of these four regroups the work-items.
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
    name: "pair-items",
    scope: "lone kernel",
    needs: ["no images"],
    optional: true,
    thenOptimise: true,
    applies: (compilation) => compilation.target.hot && mayRegroup(compilation),
    run(func, { launch, findings }) {
      const paired = pairItems(func, launch);
      if (paired) findings.grouping = { items: PAIR, testsRange: true };
      return paired;
    },
  },
  {
    name: "take-turns",
    scope: "lone kernel",
    needs: ["no images"],
    optional: true,
    thenOptimise: true,
    applies: (compilation) => compilation.target.hot && mayRegroup(compilation),
    run(func, { launch, findings }) {
      const serial = takeTurns(func, launch);
      if (serial) findings.grouping = { items: ITEMS, testsRange: true };
      return serial;
    },
  },
  {
    name: "widen-locals",
    scope: "lone kernel",
    needs: ["no built-ins"],
    optional: true,
    thenOptimise: true,
    applies: (compilation) => compilation.target.hot && mayReshape(compilation),
    run: (func, { launch }) => codePart("hot").widenLocals(func, launch),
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
  // After unrolling, whose leftover loops start wherever the unrolled ones stopped.
  {
    name: "count-by-one",
    scope: "procedures",
    needs: ["no built-ins"],
    optional: true,
    thenOptimise: true,
    run: (func, { launch }) => countTripsByOne(func, launchFacts(launch)),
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
    run: (func, { launch, target }) => codePart("hot").placePrivateArrays(func, launch, target),
  },
];

export const TUNE_WORDS: readonly Pass[] = [
  // Emulation has added masks, carries and sign extensions that the ranges may show to be idle.
  {
    name: "word-ranges",
    scope: "procedures",
    needs: ["no long integers", "no narrow integers"],
    optional: true,
    thenOptimise: true,
    applies: ({ target }) => target.hot,
    run: (func, { launch }) => propagateRanges(func, launchFacts(launch)),
  },
];
