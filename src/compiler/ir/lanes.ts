// Builds a vector from code that computes one lane.

import type { Builder } from "./builder.js";
import type { Value } from "./nodes.js";
import type { Type } from "./types.js";

/** Emits `laneAt` once for each lane, or with `loop` only once, in a loop whose `unroll` is as for any other. */
export function vectorOf(
  b: Builder,
  type: Type,
  laneAt: (lane: Value | number) => Value,
  loop?: { readonly unroll?: number },
): Value {
  if (!loop) return b.construct(Array.from({ length: type.lanes }, (_, lane) => laneAt(lane)));
  const vector = b.local("lanes", b.constant(type, 0));
  const fill = (lane: Value): void => {
    const value = laneAt(lane);
    b.set(vector, b.insert(b.get(vector), lane, value));
  };
  b.repeat(type.lanes, fill, loop.unroll);
  return b.get(vector);
}
