// The operations that reductions, scans and atomics apply.

import { rangeOf } from "../../builtins/site.js";
import type { Builder } from "../../ir/builder.js";
import type { Combiner, Value } from "../../ir/nodes.js";
import { isFloat, type Type } from "../../ir/types.js";

/** `min` and `max` ignore a NaN. */
export function combine(b: Builder, combiner: Combiner, x: Value, y: Value): Value {
  if (combiner !== "min" && combiner !== "max") return b.binary(combiner, x, y);
  const isBetter = b.compare(combiner === "min" ? "lt" : "gt", y, x);
  return b.select(isFloat(x.type) ? b.binary("or", isBetter, b.compare("ne", x, x)) : isBetter, y, x);
}

/** The value that changes nothing when it is combined with another. */
export function identityOf(b: Builder, combiner: Combiner, type: Type): Value {
  const [least, greatest] = isFloat(type) ? [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY] : rangeOf(type);
  return b.constant(type, { add: 0, mul: 1, min: greatest, max: least, and: -1, or: 0, xor: 0 }[combiner]);
}
