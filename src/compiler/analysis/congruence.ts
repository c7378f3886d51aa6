// How each address is aligned, read from the low bits that `integers.ts` knows.

import { type Fact, knownLowBits, withBits } from "../ir/facts.js";
import type { Body, Value, Variable } from "../ir/nodes.js";
import { analyseIntegers, type Given } from "./integers.js";

/** The value is `remainder` modulo `modulus`, which is 1, 2, 4, 8 or 16. */
export interface Congruence {
  readonly modulus: number;
  readonly remainder: number;
}

const LARGEST = 16;

/** The largest power of two, up to 16, that divides a number. */
export const powerDividing = (value: number): number => (value | LARGEST) & -(value | LARGEST);
export const alignmentOf = ({ modulus, remainder }: Congruence): number => powerDividing(modulus | remainder);

export function congruenceIn(fact: Fact): Congruence {
  const modulus = Math.min(2 ** knownLowBits(fact), LARGEST);
  return { modulus, remainder: fact.ones & (modulus - 1) };
}

/** `startAlignment` tells how a variable is aligned within its WGSL array. */
export function analyseCongruences(
  body: Body,
  startAlignment: (variable: Variable) => number,
  given?: Given,
): (value: Value) => Congruence {
  const integers = analyseIntegers(body, (value) =>
    value.op === "address" ? withBits(value.type, startAlignment(value.variable) - 1, 0) : given?.(value),
  );
  return (value) => congruenceIn(integers.factOf(value));
}
