// Quick facts about an integer, from the few operations that made it. `analysis/integers.ts` sees a whole function.

import { deriveFact } from "./fact-rules.js";
import { anyOf, type Fact, hasFacts } from "./facts.js";
import type { Value } from "./nodes.js";

const DEEPEST = 4;

/** For a value of a type that `hasFacts`. */
export const quickFact = (value: Value, depth = DEEPEST): Fact =>
  deriveFact(value, (operand) =>
    depth || operand.op === "const" ? quickFact(operand, depth - 1) : anyOf(operand.type),
  );

/** A number such that the value lies between 0 and it, or infinity. */
export function upperBound(value: Value): number {
  const fact = hasFacts(value.type) ? quickFact(value) : undefined;
  return fact && fact.min >= 0 ? fact.max : Number.POSITIVE_INFINITY;
}
