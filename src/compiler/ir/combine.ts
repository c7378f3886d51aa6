// The operations that reductions, scans and atomics apply.

import type { Builder } from "./builder.js";
import type { AtomicOp, Combiner, Value } from "./nodes.js";
import { isFloat } from "./types.js";

/** `min` and `max` ignore a NaN. */
export function combine(b: Builder, combiner: Combiner, x: Value, y: Value): Value {
  if (combiner !== "min" && combiner !== "max") return b.binary(combiner, x, y);
  const isBetter = b.compare(combiner === "min" ? "lt" : "gt", y, x);
  return b.select(isFloat(x.type) ? b.binary("or", isBetter, b.compare("ne", x, x)) : isBetter, y, x);
}

/** What an atomic leaves in place of `old`. */
export function applyAtomic(b: Builder, fn: AtomicOp, old: Value, [operand, replacement]: readonly Value[]): Value {
  if (fn === "compareExchange") return b.select(b.compare("eq", old, operand), replacement, old);
  if (fn === "exchange") return operand;
  return fn === "sub" ? b.binary(fn, old, operand) : combine(b, fn, old, operand);
}
