// The rows of the table of passes that make a kernel faster.

import { Aliasing } from "../../analysis/aliasing.js";
import { launchFacts } from "../../analysis/launch-facts.js";
import type { Func } from "../../ir/nodes.js";
import { codePart } from "../../parts/loaded.js";
import { divideByConstants } from "../optimise/constant-division.js";
import { forwardAccesses } from "../optimise/forward.js";
import { hoistInvariants } from "../optimise/hoist.js";
import { optimise } from "../optimise/index.js";
import { promotePlaces } from "../optimise/promote-places.js";
import { propagateRanges } from "../optimise/ranges.js";
import type { Compilation, Pass, Settings } from "../pass.js";
import { coarsen } from "./coarsen.js";
import { combineAccesses } from "./combine.js";
import { countTripsByOne, unrollByRanges } from "./counted-loops.js";
import { ITEMS, PAIR } from "./items.js";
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

/** A row that gives each invocation `items` work-items. Only the first that does anything is used. */
const regrouping = (
  name: string,
  items: number,
  regroup: (func: Func, compilation: Compilation) => Func | undefined,
): Pass => ({
  name,
  scope: "lone kernel",
  needs: ["no images"],
  optional: true,
  thenOptimise: true,
  applies: mayRegroup,
  run(func, compilation) {
    const regrouped = regroup(func, compilation);
    if (regrouped) compilation.findings.grouping = { items, testsRange: true };
    return regrouped;
  },
});

/** Makes it faster, while its pointers and types are still those of the source. */
export const TUNE: readonly Pass[] = [
  regrouping("stage-stores", 1, (func, { launch, target }) => stageStores(func, launch, target)),
  regrouping("coarsen", ITEMS, (func, { launch }) => coarsen(func, launch)),
  regrouping("pair-items", PAIR, (func, { launch, target }) =>
    target.hot ? codePart("hot").pairItems(func, launch, target) : undefined,
  ),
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
  // Combining has made the wide loads.
  {
    name: "mirror-locals",
    scope: "lone kernel",
    needs: ["no images"],
    optional: true,
    applies: (compilation) => compilation.target.hot && mayReshape(compilation),
    run: (func, { launch, target }) => codePart("hot").mirrorLocals(func, launch, target),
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
