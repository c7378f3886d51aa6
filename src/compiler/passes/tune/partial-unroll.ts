// Runs a short counted loop several trips at a time, with the original loop behind it for the rest.
// Drivers do this themselves only for a unit step and a constant bound.

import { isMeeting } from "../../analysis/aliasing.js";
import { costOfBody } from "../../analysis/cost.js";
import { analyseLoop, type CountedLoop } from "../../analysis/loops.js";
import { descends, emitTrips } from "../../analysis/trip-count.js";
import type { Func, Instr, Local, Loop } from "../../ir/nodes.js";
import { type Rewriter, rewrite } from "../../ir/rewrite.js";
import { U32 } from "../../ir/types.js";
import { constantOf, contains } from "../../ir/walk.js";
import type { Target } from "../../target.js";
import { emitCertainTrip } from "./counted-loops.js";

/** The costs of a trip that is worth running the most at a time, half as many, and half with its branches skipped. */
const SHORT_TRIP = 40;
const MEDIUM_TRIP = 100;
const LONG_TRIP = 400;
/** What `#pragma unroll N` may come to. */
const MOST_ASKED = { trips: 32, cost: 4000 };

const readsBuffer = ({ op, args }: Instr): boolean =>
  op === "load" && (args[0].type.space === "global" || args[0].type.space === "constant");

export function unrollPartly(func: Func, { hot, tuning }: Target): Func {
  if (!contains(func.body, (instr) => instr.op === "loop")) return func;
  const startsConstant = new Map<Local, boolean>();
  return rewrite(func, (b, instr, args) => {
    if (instr.op === "set")
      startsConstant.set(instr.local, args[0].op === "const" && startsConstant.get(instr.local) !== false);
    const factor = instr.op === "loop" ? factorFor(instr, hot, tuning.tripsAtATime) : 1;
    if (instr.op !== "loop" || factor < 2) return undefined;
    const { counted } = analyseLoop(instr);
    const isFixed = counted?.bound.op === "const" && counted.step.op === "const" && startsConstant.get(counted.local);
    // Copies of a barrier are only met by all if every work-item makes the same trips.
    if (contains(instr.body, isMeeting))
      return hot && isFixed && !counted.leavesEarly ? splitLoop(b, instr, counted, factor) : undefined;
    if (!counted)
      return hot || instr.unroll ? repeatBody(b, instr, instr.unroll ? factor : Math.ceil(factor / 2)) : undefined;
    const { step, leavesEarly } = counted;
    const driverWill = isFixed && Math.abs(Number(constantOf(step))) === 1;
    // A driver would not go on to join the loads of neighbouring trips.
    const isWorthIt = leavesEarly ? hot : !driverWill || (hot && contains(instr.body, readsBuffer));
    return isWorthIt || instr.unroll ? splitLoop(b, instr, counted, factor) : undefined;
  });
}

function factorFor({ body, unroll }: Loop, hot: boolean | undefined, most: number): number {
  const cost = costOfBody(body);
  if (unroll) return Math.min(unroll, MOST_ASKED.trips, Math.floor(MOST_ASKED.cost / cost));
  if (contains(body, ({ op }) => op === "loop" || op === "printf")) return 1;
  if (cost <= MEDIUM_TRIP) return cost <= SHORT_TRIP ? most : most >> 1;
  // Most trips may well skip a long branch.
  const everyTrip = costOfBody(body.filter((instr) => instr.op !== "if"));
  return hot && everyTrip <= SHORT_TRIP && cost <= LONG_TRIP ? most >> 1 : 1;
}

/** Any other loop keeps all its tests, but pays for Tint's guard against endless loops less often. */
function repeatBody(b: Rewriter, loop: Loop, copies: number): null {
  const body = b.collect(() => {
    for (let copy = 0; copy < copies; copy++) b.duplicate(loop.body);
  });
  b.append({ ...loop, body, unroll: 1 });
  return null;
}

function splitLoop(b: Rewriter, loop: Loop, counted: CountedLoop, mostTrips: number): null {
  const { head, counter, op, bound, step, subtracts } = counted;
  // Not a number, unless the bound and the step are constants.
  const tripsFromZero = Math.ceil(Number(constantOf(bound)) / Number(constantOf(step)));
  const factor = tripsFromZero > 1 && !descends(counted) ? Math.min(mostTrips, tripsFromZero) : mostTrips;
  b.duplicate(head);
  const [start, end] = [b.valueFor(counter), b.valueFor(bound)];
  const stride = b.convert(b.valueFor(step), U32);
  const rounds = b.binary("div", emitTrips(b, counted), factor);
  b.block("unrolled", (exit) => {
    const runRound = (): void => {
      b.redirect(loop.label, exit);
      for (let copy = 0; copy < factor; copy++) emitCertainTrip(b, loop, counted);
    };
    b.repeat(rounds, runRound, 1);
    if (Number.isNaN(tripsFromZero)) return b.copy(loop, loop.args);
    // Where this test folds, no access is left over to keep a buffer from being read in vectors.
    const covered = b.convert(b.binary("mul", b.binary("mul", rounds, factor), stride), start.type);
    return b.if(b.compare(op, b.binary(subtracts ? "sub" : "add", start, covered), end), () => b.copy(loop, loop.args));
  });
  return null;
}
