// The rows of the table of passes that make `double` cheaper.

import { Aliasing } from "../../analysis/aliasing.js";
import { contains } from "../../ir/walk.js";
import { loadedCode } from "../../parts/loaded.js";
import { hoistInvariants } from "../optimise/hoist.js";
import type { Pass } from "../pass.js";
import { workingFormFor } from "./working-forms.js";

/**
 * They follow the general optimisations, which have folded constants and made variables of what they could. Their code
 * is in the part `soft`, which is loaded for any program that has a `double`.
 */
export const DOUBLES: readonly Pass[] = [
  {
    name: "inline-doubles",
    scope: "functions",
    needs: ["no built-ins"],
    optional: true,
    thenOptimise: true,
    applies: ({ options, target }) => !!workingFormFor(options, target.tuning) && !target.testing.keepCalls,
    run: (func) => loadedCode.soft?.inlineDoubleCalls(func),
  },
  {
    name: "narrow-doubles",
    scope: "functions",
    needs: ["no built-ins"],
    optional: true,
    thenOptimise: true,
    run: (func, { linker }) => loadedCode.soft?.narrowDoubles(func, linker),
  },
  {
    name: "unpack-doubles",
    scope: "functions",
    needs: ["no built-ins"],
    thenOptimise: true,
    run(func, { options, target, linker }) {
      const form = workingFormFor(options, target.tuning);
      return form && loadedCode.soft?.unpackDoubles(func, form, linker);
    },
  },
  // Unpacking has a branch, so a driver would leave it in its loop.
  {
    name: "hoist-unpacking",
    scope: "procedures",
    needs: ["no images"],
    optional: true,
    applies: ({ options }) => !options.checkBounds,
    run(func, { launch, target }) {
      const unpacks = contains(func.body, (instr) => instr.op === "call" && instr.callee.name.endsWith("_unpack"));
      return unpacks ? hoistInvariants(func, new Aliasing(func, launch), target.tuning.hoistedWords) : undefined;
    },
  },
];

/** Sizes are final by now. */
export const SHARE_DOUBLES: Pass = {
  name: "share-doubles",
  scope: "procedures",
  needs: ["no pointers", "no long integers"],
  optional: true,
  applies: ({ launch }) => launch.draft,
  run(func, compilation) {
    const shared = loadedCode.soft?.shareOperations(func, compilation);
    compilation.findings.isDraft ||= !!shared;
    return shared;
  },
};
