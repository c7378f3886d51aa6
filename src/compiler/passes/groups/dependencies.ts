// WGSL's atomics are relaxed and it has no fence, so one is kept after another by computing it from the other's result.

import type { Builder } from "../../ir/builder.js";
import type { Body, Value } from "../../ir/nodes.js";
import { walk } from "../../ir/walk.js";

/** A zero that only the host knows, so that a driver cannot see through what is made from it. */
export const hiddenZero = (b: Builder): Value => b.paramWord({ kind: "zero" }, "zero");

/** Zero, but not before `earlier` is known. */
export const after = (b: Builder, earlier: Value): Value => b.binary("and", earlier, hiddenZero(b));

/**
 * The same pointer, in a form that a driver cannot match with any of another `guise`. NVIDIA's answers an atomic load
 * from the work-item's own earlier store if it sees one address in both.
 */
export const disguised = (b: Builder, pointer: Value, guise = 0): Value =>
  b.offset(pointer, hiddenZero(b), 16 * (guise + 1));

/** The values that something depends on. */
export function usedValues(body: Body): Set<Value> {
  const used = new Set<Value>();
  walk(body, ({ args }) => {
    for (const arg of args) used.add(arg);
  });
  return used;
}
