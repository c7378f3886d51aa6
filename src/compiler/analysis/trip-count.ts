// Finds how often a loop runs by running what is constant in it.

import { Builder } from "../ir/builder.js";
import { fold } from "../ir/fold.js";
import type { Body, Local, Value } from "../ir/nodes.js";
import { assignedLocals, bodiesOf, isCompound, isExit, isPure } from "../ir/walk.js";

/**
 * How many times the body is entered at most, counting the entry that leaves, if that is no more than `limit`.
 * `start` holds the locals that are known before the loop.
 */
export function tripCount(body: Body, start: ReadonlyMap<Local, Value>, limit: number): number | undefined {
  const scratch = new Builder();
  const locals = new Map([...start].filter(([, value]) => value.op === "const"));
  for (let trips = 1; trips <= limit; trips++) {
    const constants = new Map<Value, Value>();
    const known = (value: Value): Value => constants.get(value) ?? value;
    let tested = false;
    for (const instr of body) {
      if (isExit(instr)) return trips;
      if (instr.op === "get") {
        const value = locals.get(instr.local);
        if (value) constants.set(instr, value);
      } else if (instr.op === "set") {
        const value = known(instr.args[0]);
        if (value.op === "const") locals.set(instr.local, value);
        else locals.delete(instr.local);
      } else if (isCompound(instr)) {
        const condition = instr.op === "if" ? known(instr.args[0]) : instr;
        const bodies = bodiesOf(instr);
        if (condition.op === "const") {
          if (isExit(bodies[condition.value ? 0 : 1].at(-1))) return trips;
          tested ||= bodies.some((inner) => isExit(inner.at(-1)));
        }
        for (const inner of bodies) for (const local of assignedLocals(inner)) locals.delete(local);
      } else if (isPure(instr) && instr.args.some((arg) => constants.has(arg))) {
        const value = fold(scratch, { ...instr, args: instr.args.map(known) });
        if (value?.op === "const") constants.set(instr, value);
      }
    }
    if (!tested) return undefined;
  }
  return undefined;
}
