// A quick bound on an integer, from the few operations that made it.

import type { Value } from "./nodes.js";
import { isInteger, isSigned, laneBits } from "./types.js";
import { constantOf } from "./walk.js";

const NONE = Number.POSITIVE_INFINITY;

/** A number such that the value lies between 0 and it, or infinity. For types of up to 32 bits. */
export function upperBound(value: Value, depth = 4): number {
  const { type, args } = value;
  if (type.kind === "bool") return 1;
  if (!isInteger(type) || laneBits(type) > 32) return NONE;
  const known = constantOf(value);
  if (known !== undefined) return known < 0 ? NONE : Number(known);
  const largest = 2 ** (laneBits(type) - Number(isSigned(type))) - 1;
  const of = (index: number): number => (depth ? upperBound(args[index], depth - 1) : NONE);
  const shift = (): number | undefined => {
    const count = constantOf(args[1]);
    return count === undefined ? undefined : Number(count) & (laneBits(type) - 1);
  };
  let bound = NONE;
  if (value.op === "and" || (value.op === "intrinsic" && value.fn === "min" && !isSigned(type)))
    bound = Math.min(of(0), of(1));
  else if (value.op === "or" || value.op === "xor") bound = 2 ** Math.ceil(Math.log2(Math.max(of(0), of(1)) + 1)) - 1;
  else if (value.op === "add") bound = of(0) + of(1);
  else if (value.op === "shl") bound = (of(0) + 1) * 2 ** (shift() ?? 32) - 1;
  else if (value.op === "shr") bound = Math.floor(of(0) / 2 ** (shift() ?? 0));
  else if (value.op === "select") bound = Math.max(of(1), of(2));
  else if (value.op === "convert") bound = of(0);
  if (bound <= largest) return bound;
  return isSigned(type) ? NONE : largest;
}
