// Runs the simplifying passes until they stop feeding each other.

import type { Func } from "../../ir/nodes.js";
import type { Target } from "../../target.js";
import { promote } from "./promote.js";
import { simplify } from "./simplify.js";
import { sweep } from "./sweep.js";

const MOST_ROUNDS = 6;

export function optimise(start: Func, target: Target): Func {
  let func = start;
  for (let round = 1; ; round++) {
    const simplified = simplify(func, target);
    func = sweep(simplified.func);
    if (round === MOST_ROUNDS) return func;
    const promoted = target.testing.wordMemory && !func.library ? undefined : promote(func);
    if (!promoted && !simplified.restructured) return func;
    func = promoted ?? func;
  }
}
