// Decides how far a loop with a constant trip count is worth unrolling.

import { costOfBody } from "../../analysis/cost.js";
import type { Local, Loop, Value } from "../../ir/nodes.js";
import { contains, isNarrow, isPure } from "../../ir/walk.js";
import type { Target } from "../../target.js";

const MOST_TRIPS = 128;

const hasLoop = ({ body }: Loop): boolean => contains(body, ({ op }) => op === "loop");

/** The most trips for which to unroll `loop` whole. `start` holds what is known of the locals that it changes. */
export function unrollLimit(loop: Loop, start: ReadonlyMap<Local, Value>, target: Target): number {
  if (loop.unroll === 1) return 1;
  const cost = costOfBody(loop.body) + 1;
  // The last trip only tests the condition.
  const tripsWithin = (budget: number, most: number): number => Math.min(Math.floor(budget / cost), most) + 1;
  const freesMemory = countsThroughPrivateMemory(loop, start);
  if (!target.tuning.unrollsFreely) return tripsWithin(freesMemory ? 400 : 100, 16);
  // Constant indices let a private array live in registers, which is worth a great deal of code.
  const asked = loop.unroll === 0 || freesMemory ? MOST_TRIPS : Math.min(loop.unroll ?? 0, MOST_TRIPS);
  if (asked) return target.hot ? tripsWithin(12_000, asked) : tripsWithin(1500, Math.min(asked, 32));
  const hasBarrier = contains(loop.body, (instr) => instr.op === "barrier");
  // Drivers unroll a unit-step `for` by themselves, but not a loop that halves its counter.
  const modest = hasBarrier ? tripsWithin(400, 12) : tripsWithin(200, 8);
  if (!target.hot) return modest;
  // Narrow loads at constant distances share their words, and a kernel with no loop can join its narrow stores.
  const narrow = contains(loop.body, isNarrow) ? tripsWithin(800, 32) : 0;
  // The stages between barriers mostly work out their strides from the counter, which then folds away.
  const budget = target.tuning.unrolledCost * (hasBarrier ? 3 : 1);
  return Math.max(modest, narrow, hasLoop(loop) ? 0 : tripsWithin(budget, 25));
}

/** The same for a loop whose counter is only known to lie in a range. Its indices will not become constants. */
export function rangedUnrollLimit(loop: Loop, { hot, tuning }: Target): number {
  const budget = hot || loop.unroll !== undefined ? 1200 : 200;
  if (loop.unroll === 1 || !tuning.unrollsFreely || hasLoop(loop)) return 1;
  return Math.max(Math.min(Math.floor(budget / costOfBody(loop.body)), Math.max(loop.unroll ?? 0, 8)), 1);
}

/** Whether a private array or a vector is indexed by something that the loop counts. */
function countsThroughPrivateMemory(loop: Loop, start: ReadonlyMap<Local, Value>): boolean {
  const counted = new Set<Local | Value>([...start].flatMap(([local, value]) => (value.op === "const" ? [local] : [])));
  return contains(loop.body, (instr) => {
    const { op, args } = instr;
    if ((op === "extract" || op === "insert") && counted.has(args[1])) return true;
    if ((op === "load" || op === "store") && args[0].type.space === "private") return counted.has(args[0]);
    if (instr.op === "set" && counted.has(args[0])) counted.add(instr.local);
    else if (instr.op === "get" ? counted.has(instr.local) : isPure(instr) && args.some((arg) => counted.has(arg)))
      counted.add(instr);
    return false;
  });
}
