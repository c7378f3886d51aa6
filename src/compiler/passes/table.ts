// The passes of the launch stage, in order. A comment says why a row stands where it does.

import type { Func, Instr } from "../ir/nodes.js";
import { callsProcedure } from "../ir/procedures.js";
import { contains, isNarrow } from "../ir/walk.js";
import type { CodeParts } from "../parts/code.js";
import { codePart, loadedCode } from "../parts/loaded.js";
import { DOUBLES, SHARE_DOUBLES } from "./doubles/rows.js";
import { AFTER_LINKING, BEFORE_TUNING } from "./groups/rows.js";
import { widenBarriers } from "./legalise/barriers.js";
import { shortenBreaks } from "./legalise/breaks.js";
import { widenDivisions } from "./legalise/division.js";
import { guardDomains } from "./legalise/domains.js";
import { lowerFences } from "./legalise/fences.js";
import { fenceHazards } from "./legalise/hazards.js";
import { lowerLongIntegers } from "./legalise/long-integers.js";
import { lowerNarrowIntegers } from "./legalise/narrow-integers.js";
import { predicate } from "./legalise/predicate.js";
import { spreadSameStores } from "./legalise/same-stores.js";
import { unsignArithmetic } from "./legalise/signed-overflow.js";
import { lowerSoftFloats } from "./legalise/soft-floats.js";
import { splitVectors } from "./legalise/split-vectors.js";
import { lowerMemory } from "./memory/index.js";
import { joinsLanes } from "./memory/part-words.js";
import { optimise } from "./optimise/index.js";
import { sweep } from "./optimise/sweep.js";
import type { Pass, Settings } from "./pass.js";
import { bindArguments } from "./specialise/arguments.js";
import { bindConstants } from "./specialise/constants.js";
import { lowerWorkItems } from "./specialise/work-items.js";
import { PAIR } from "./tune/items.js";
import { BEFORE_FENCES, TUNE, TUNE_ARRAYS, TUNE_WORDS } from "./tune/rows.js";
import { easeSoftwareBuild } from "./tune/software.js";

const gainsWhenHot = (instr: Instr): boolean =>
  instr.op === "loop" || instr.op === "call" || instr.type.space === "private" || isNarrow(instr);

const keepsIeee = ({ options }: Settings): boolean => !options.unsafeMath;

/** Nothing for a kernel that calls no procedure, whose page may not have loaded these passes. */
const procedurePasses = (kernel: Func): CodeParts["procedures"] | undefined =>
  callsProcedure(kernel) ? codePart("procedures") : undefined;

/** Makes the kernel particular to its launch. */
const SPECIALISE: readonly Pass[] = [
  { name: "link", scope: "program", leaves: ["no built-ins"], run: (func, { linker }) => linker.link(func) },
  ...AFTER_LINKING,
  {
    name: "bind-arguments",
    scope: "program",
    needs: ["no built-ins"],
    run: (func, { kernel, launch }) => bindArguments(func, kernel, launch),
  },
  {
    name: "optimise",
    scope: "program",
    needs: ["no built-ins"],
    run(func, { target, findings }) {
      const optimised = optimise(func, target);
      findings.improvable = contains(optimised.body, gainsWhenHot);
      return optimised;
    },
  },
  // Optimising has shown which floats are made from these integers.
  {
    name: "bind-constants",
    scope: "program",
    needs: ["no built-ins"],
    run: (func, { launch, target }) => bindConstants(func, launch, target),
  },
  // Optimising has told which argument each image and sampler is.
  {
    name: "images",
    scope: "program",
    needs: ["no built-ins"],
    leaves: ["no images"],
    thenOptimise: true,
    applies: ({ kernel }) => kernel.args.some(({ kind }) => kind === "image"),
    run(func, { kernel, launch, target, findings }) {
      findings.improvable = true;
      return codePart("images").lowerImages(func, kernel, launch, target);
    },
  },
  // Optimising has shown which variables the arguments of calls point into, and the first of these shows more.
  {
    name: "lockstep-calls",
    scope: "program",
    needs: ["no built-ins"],
    thenOptimise: true,
    run: (func) => procedurePasses(func)?.inlineLockstepCalls(func),
  },
  {
    name: "promote-arguments",
    scope: "program",
    needs: ["no images"],
    run: (func, settings) => procedurePasses(func)?.promoteArguments(func, settings),
  },
  {
    name: "clone-by-roots",
    scope: "program",
    needs: ["no images"],
    run: (func, { target }) => procedurePasses(func)?.cloneByRoots(func, target),
  },
];

/** Keeps a driver from simplifying float arithmetic wrongly. Optimising has brought together all that it will. */
const GUARD_FLOATS: readonly Pass[] = [
  // Both look at the user's own arithmetic, before emulation adds more. The library guards itself.
  {
    name: "hazards",
    scope: "functions",
    needs: ["no built-ins"],
    applies: keepsIeee,
    run: (func) => (func.library ? func : fenceHazards(func)),
  },
  {
    name: "division",
    scope: "functions",
    needs: ["no built-ins"],
    applies: keepsIeee,
    run: (func) => (func.library ? func : widenDivisions(func)),
  },
];

/** Turns pointers into WGSL's arrays. Every access is known by now, so each array's type can be chosen. */
const LOWER_MEMORY: readonly Pass[] = [
  {
    name: "memory",
    scope: "program",
    needs: ["no built-ins", "no images"],
    leaves: ["no pointers"],
    run(start, { target, launch, options, findings }) {
      // A pair of work-items has already joined what it can.
      const together = joinsLanes(target) && findings.grouping.items !== PAIR;
      const { func, ...usage } = lowerMemory(start, { target, launch, checkBounds: options.checkBounds, together });
      findings.usage = usage;
      return func;
    },
  },
  {
    name: "own-memory",
    scope: "pure functions",
    leaves: ["no pointers"],
    run: (func, { target }) => lowerMemory(func, { target, checkBounds: false }).func,
  },
  // After `memory`, whose reports of stray accesses ask for the global id.
  {
    name: "work-items",
    scope: "procedures",
    needs: ["no pointers"],
    leaves: ["no work-item queries"],
    run: (func, { launch, findings }) => lowerWorkItems(func, launch, findings.grouping),
  },
  {
    name: "barriers",
    scope: "program",
    needs: ["no pointers"],
    applies: ({ kernel }) => kernel.usesGroups,
    run: (func) => procedurePasses(func)?.widenAllBarriers(func) ?? widenBarriers(func),
  },
  ...TUNE_ARRAYS,
];

/** Leaves only what WGSL can express. Each type is lowered to types that a later row lowers. */
const LEGALISE: readonly Pass[] = [
  {
    name: "soft-floats",
    scope: "functions",
    needs: ["no pointers"],
    leaves: ["no soft floats"],
    run: (func, { linker }) => lowerSoftFloats(func, linker),
  },
  {
    name: "split-vectors",
    scope: "functions",
    needs: ["no soft floats"],
    leaves: ["no wide vectors"],
    run: splitVectors,
  },
  {
    name: "long-integers",
    scope: "functions",
    needs: ["no soft floats", "no wide vectors"],
    leaves: ["no long integers"],
    run: lowerLongIntegers,
  },
  {
    name: "narrow-integers",
    scope: "functions",
    needs: ["no long integers"],
    leaves: ["no narrow integers"],
    run: lowerNarrowIntegers,
  },
  {
    name: "domains",
    scope: "functions",
    needs: ["no wide vectors"],
    applies: ({ target }) => target.quirks.clampsDomains,
    run: guardDomains,
  },
  { name: "fences", scope: "functions", needs: ["no soft floats"], leaves: ["no fences"], run: lowerFences },
  // Constant and unused halves of emulated values fold away here.
  {
    name: "optimise-words",
    scope: "functions",
    needs: ["no long integers", "no narrow integers"],
    run: (func, { target }) => optimise(func, target),
  },
  ...TUNE_WORDS,
  // This row's part, which `scratch` shares, is loaded for any program that has a switch, private memory or a call.
  {
    name: "switches",
    scope: "functions",
    needs: ["no pointers"],
    run: (func) => loadedCode.oversize?.splitSwitches(func),
  },
  { name: "same-stores", scope: "procedures", needs: ["no pointers", "no work-item queries"], run: spreadSameStores },
  SHARE_DOUBLES,
  // After every pass that may ask a procedure for an input.
  {
    name: "share-inputs",
    scope: "program",
    needs: ["no work-item queries"],
    run: (func) => procedurePasses(func)?.shareInputs(func),
  },
  // It replaces the kernel's inputs, and so those that have been shared.
  {
    name: "scratch",
    scope: "program",
    needs: ["no pointers", "no work-item queries"],
    run: (func, { launch }) => loadedCode.oversize?.moveToScratch(func, launch),
  },
  {
    name: "barrier-calls",
    scope: "program",
    needs: ["no pointers", "no work-item queries"],
    run: (func, { target }) => procedurePasses(func)?.settleBarrierCalls(func, target.testing.forcePredication),
  },
  // Its proof of uniformity must match WGSL's, so nothing after it may move code.
  {
    name: "predicate",
    scope: "functions",
    needs: ["no pointers", "no work-item queries"],
    run(func, { target }) {
      const predicated = predicate(func, target.testing.forcePredication && !func.library);
      return predicated === func ? func : sweep(predicated);
    },
  },
  // Sizes are final by now. Its part is loaded only for a program that may grow so large.
  {
    name: "share-call-sites",
    scope: "program",
    needs: ["no pointers", "no long integers"],
    optional: true,
    applies: ({ target }) => Number.isFinite(target.tuning.mostInlinedSize),
    run: (func, { lowered, target }) =>
      loadedCode.software?.shareCallSites(func, lowered, target.tuning.mostInlinedSize),
  },
  {
    name: "ease-build",
    scope: "functions",
    needs: ["no long integers", "no narrow integers"],
    applies: ({ target }) => target.quirks.slowElseAndShift,
    run: easeSoftwareBuild,
  },
  // After every pass that folds, since it would fold these conversions away.
  {
    name: "signed-overflow",
    scope: "functions",
    needs: ["no long integers", "no narrow integers"],
    applies: ({ target }) => target.quirks.signedOverflowIsUndefined,
    run: unsignArithmetic,
  },
  // Last, since any pass before it may make a break that leaves several constructs.
  { name: "breaks", scope: "functions", needs: ["no pointers"], run: shortenBreaks },
];

export const PASSES: readonly Pass[] = [
  ...SPECIALISE,
  ...BEFORE_TUNING,
  ...BEFORE_FENCES,
  ...DOUBLES,
  ...GUARD_FLOATS,
  ...TUNE,
  ...LOWER_MEMORY,
  ...LEGALISE,
];
