// Finds warp-synchronous steps on global memory. Those on local memory are given barriers, but here a barrier would
// slow down or hang the many kernels that use `volatile` for flags, locks and deliberate races.

import type { Body, Instr, Load, Store, Value } from "../../ir/nodes.js";
import { bodiesOf, sameValue, walk } from "../../ir/walk.js";

/** How far two addresses are compared before they count as different. */
const COMPARED_DEPTH = 6;

/** Whether two values are written alike. */
function alike(a: Value, b: Value, depth = COMPARED_DEPTH): boolean {
  if (sameValue(a, b) || (a.op === "get" && b.op === "get" && a.local === b.local)) return true;
  if (a.op !== b.op || !depth || !a.args.length || a.args.length !== b.args.length) return false;
  return a.args.every((arg, i) => alike(arg, b.args[i], depth - 1));
}

/** Whether one is the other moved along, as `s[l + 16]` is from `s[l]`, or `p[16]` from `*p`. */
function isMovedFrom(moved: Value, start: Value): boolean {
  const [first, second] = moved.args;
  if (moved.op === "convert" && start.op === "convert") return isMovedFrom(first, start.args[0]);
  if (moved.op === "add" || moved.op === "sub" || moved.op === "xor")
    return alike(first, start) || alike(second, start);
  if (moved.op !== "offset") return false;
  if (alike(first, start)) return true;
  return start.op === "offset" && alike(first, start.args[0]) && isMovedFrom(second, start.args[1]);
}

const isVolatileGlobal = (access: Load | Store): boolean => !!access.volatile && access.args[0].type.space === "global";

function dependsOn(value: Value, source: Value, depth = COMPARED_DEPTH): boolean {
  return value === source || (depth > 0 && value.args.some((arg) => dependsOn(arg, source, depth - 1)));
}

/** The first read of a neighbour's element that goes into a store, with no barrier since the last such store. */
export function globalWarpStep(body: Body, waits: (instr: Instr) => boolean): Load | undefined {
  let reads: Load[] = [];
  let hasStepped = false;
  let found: Load | undefined;
  function step(instr: Instr): void {
    if (waits(instr)) hasStepped = false;
    else if (instr.op === "load" && isVolatileGlobal(instr)) reads.push(instr);
    else if (instr.op === "store" && isVolatileGlobal(instr)) {
      const [place, value] = instr.args;
      const neighbour = reads.find((read) => isMovedFrom(read.args[0], place) && dependsOn(value, read));
      if (hasStepped) found ??= neighbour;
      hasStepped ||= !!neighbour;
      reads = [];
    }
  }
  (function visit(list: Body): void {
    for (const instr of list) {
      step(instr);
      for (const inner of bodiesOf(instr)) visit(inner);
      // The next trip reads what this one wrote.
      if (instr.op === "loop") walk(instr.body, step);
    }
  })(body);
  return found;
}
