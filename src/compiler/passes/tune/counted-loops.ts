// Rewrites counted loops by what the ranges of their counters tell. One with few trips is unrolled, wherever it
// starts. Any other counts its trips from 0 by 1, the only form in which Tint sees that a loop ends: it adds a
// 64-bit counter to every other loop, and drivers then leave that loop as it is.

import { isMeeting } from "../../analysis/aliasing.js";
import { analyseIntegers, type Given } from "../../analysis/integers.js";
import { analyseLoop, type CountedLoop } from "../../analysis/loops.js";
import { emitTrips, type TripRange, tripRange } from "../../analysis/trip-count.js";
import { FALSE, TRUE } from "../../ir/builder.js";
import type { Body, Func, Instr, Local, Loop } from "../../ir/nodes.js";
import { type Rewriter, rewrite } from "../../ir/rewrite.js";
import { bodiesOf, contains, walk } from "../../ir/walk.js";
import { addTo } from "../../maps.js";
import type { Target } from "../../target.js";
import { rangedUnrollLimit } from "../optimise/unroll-policy.js";

/** Emits a replacement and gives true, or emits nothing. `isStartedAfresh` says that a `set` of the counter precedes it. */
type Reshape = (b: Rewriter, loop: Loop, counted: CountedLoop, trips: TripRange, isStartedAfresh: boolean) => boolean;

function reshapeLoops(func: Func, given: Given, reshape: Reshape): Func | undefined {
  if (!contains(func.body, (instr) => instr.op === "loop" && !!analyseLoop(instr).counted)) return undefined;
  const integers = analyseIntegers(func.body, given);
  const preceding = new Map<Instr, Instr | undefined>();
  function note(body: Body): void {
    for (const [at, instr] of body.entries()) {
      if (instr.op === "loop") preceding.set(instr, body[at - 1]);
      for (const inner of bodiesOf(instr)) note(inner);
    }
  }
  note(func.body);

  let hasChanged = false;
  const result = rewrite(func, (b, instr) => {
    const counted = instr.op === "loop" ? analyseLoop(instr).counted : undefined;
    if (instr.op !== "loop" || !counted) return undefined;
    const before = preceding.get(instr);
    const isStartedAfresh = before?.op === "set" && before.local === counted.local;
    const start = isStartedAfresh ? integers.factAt(before, before.args[0]) : integers.factHeldBy(counted.local);
    const trips = tripRange(counted, start, integers.factAt(counted.test, counted.bound));
    if (!trips || !reshape(b, instr, counted, trips, isStartedAfresh)) return undefined;
    hasChanged = true;
    return null;
  });
  return hasChanged ? result : undefined;
}

/** Emits one trip that is known to pass the counter's test. */
export function emitCertainTrip(b: Rewriter, loop: Loop, { test, staysWhen }: CountedLoop): void {
  b.replace(test, staysWhen ? TRUE : FALSE);
  b.duplicate(loop.body.filter((instr) => instr !== test));
}

export const unrollByRanges = (func: Func, given: Given, target: Target): Func | undefined =>
  reshapeLoops(func, given, (b, loop, counted, { least, most }) => {
    // Work-items that make different numbers of trips must still meet at the same barrier.
    const mayPart = least < most && contains(loop.body, isMeeting);
    if (mayPart || most > rangedUnrollLimit(loop, target)) return false;
    b.block("unrolled", (exit) => {
      b.redirect(loop.label, exit);
      for (let trip = 0; trip < most; trip++) {
        if (trip < least) emitCertainTrip(b, loop, counted);
        else b.duplicate(loop.body);
      }
    });
    return true;
  });

export function countTripsByOne(func: Func, given: Given): Func | undefined {
  const uses = new Map<Local, Instr[]>();
  walk(func.body, (instr) => {
    if (instr.op === "get") addTo(uses, instr.local, instr);
  });
  return reshapeLoops(func, given, (b, loop, counted, trips, isStartedAfresh) => {
    const { local, op, test, head } = counted;
    const { inside } = analyseLoop(loop);
    const isPlainFor =
      isStartedAfresh &&
      Math.abs(trips.step) === 1 &&
      (op === "lt" || op === "gt") &&
      loop.body[head.length].args[0] === test &&
      (uses.get(local) as Instr[]).every((use) => inside.has(use));
    if (isPlainFor) return false;
    b.duplicate(head);
    const start = b.get(local);
    const count = trips.least === trips.most ? trips.most : emitTrips(b, counted);
    b.block("counted", (exit) => {
      b.redirect(loop.label, exit);
      b.repeat(
        count,
        (trip) => {
          // Worked out afresh, the old counter keeps a range that later passes and Tint can see.
          b.set(local, b.binary("add", start, b.binary("mul", b.convert(trip, local.type), trips.step)));
          emitCertainTrip(b, loop, counted);
        },
        loop.unroll,
      );
    });
    return true;
  });
}
