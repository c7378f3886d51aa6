// Decides how far a loop with a constant trip count is worth unrolling.

import { costOfBody } from "../analysis/cost.js";
import type { Loop } from "../ir/nodes.js";
import { baseOf, contains, fixedPlace } from "../ir/walk.js";
import type { Target } from "../launch.js";

/** The most trips for which to unroll `loop` whole. */
export function unrollLimit(loop: Loop, target: Target): number {
  if (loop.unroll === 1) return 1;
  const cost = costOfBody(loop.body) + 1;
  // The last trip only tests the condition.
  const tripsWithin = (budget: number, most: number): number => Math.min(Math.floor(budget / cost), most) + 1;
  if (target.software) return tripsWithin(indexesPrivateMemory(loop) ? 400 : 100, 16);
  // Constant indices let a private array live in registers, which is worth a great deal of code.
  if (loop.unroll !== undefined || indexesPrivateMemory(loop)) return tripsWithin(12_000, 128);
  // Drivers unroll a unit-step `for` by themselves, but not a loop that halves its counter.
  return contains(loop.body, (instr) => instr.op === "barrier") ? tripsWithin(400, 12) : tripsWithin(200, 8);
}

function indexesPrivateMemory(loop: Loop): boolean {
  return contains(loop.body, (instr) => {
    if (instr.op === "extract" || instr.op === "insert") return instr.args[1].op !== "const";
    if (instr.op !== "load" && instr.op !== "store") return false;
    const [pointer] = instr.args;
    return pointer.type.space === "private" && !fixedPlace(pointer) && baseOf(pointer).op !== "select";
  });
}
