// A team is a set of work-items, its lanes, that exchange values. Only the lanes that reach an operation take part.

import type { Mask } from "../../builtins/lane-masks.js";
import { rangeOf } from "../../builtins/site.js";
import type { Builder } from "../../ir/builder.js";
import type { Combiner, Value } from "../../ir/nodes.js";
import { isFloat, type Type } from "../../ir/types.js";

/** What one lane learns when a team combines its values. What goes unused is swept away. */
export interface Gathered {
  /** Over the lanes before this one, over those and itself, and over all. */
  readonly exclusive: Value;
  readonly inclusive: Value;
  readonly reduce: Value;
  /** Whether no earlier lane took part. */
  readonly isFirst: Value;
}

export interface Team {
  /** The lanes in a full team, a power of two. */
  readonly size: Value;
  /** The least that `size` can be. */
  readonly leastSize: number;
  /** The team's place in the work-group, and the work-item's in the team. */
  readonly id: Value;
  readonly lane: Value;
  /** The scalar `x` of another lane, which is counted modulo the size. */
  shuffle(x: Value, lane: Value): Value;
  ballot(condition: Value): Mask;
  /** With `cluster`, each run of that many lanes gathers by itself. */
  gather(combiner: Combiner, x: Value, cluster?: Value): Gathered;
}

/** The value that changes nothing when it is combined with another. */
export function identityOf(b: Builder, combiner: Combiner, type: Type): Value {
  const [least, greatest] = isFloat(type) ? [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY] : rangeOf(type);
  return b.constant(type, { add: 0, mul: 1, min: greatest, max: least, and: -1, or: 0, xor: 0 }[combiner]);
}
