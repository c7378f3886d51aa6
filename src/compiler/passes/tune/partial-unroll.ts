// Runs a short counted loop several trips at a time, with the original loop behind it for the rest.
// Drivers do this themselves only for a unit step and a constant bound.

import { costOfBody } from "../../analysis/cost.js";
import { type CountedLoop, countedLoop } from "../../analysis/counted-loop.js";
import { FALSE, TRUE, u32 } from "../../ir/builder.js";
import type { Func, Instr, Local, Loop, Value } from "../../ir/nodes.js";
import { type Rewriter, rewrite } from "../../ir/rewrite.js";
import { U32 } from "../../ir/types.js";
import { constantOf, contains, isCollective } from "../../ir/walk.js";
import type { Target } from "../../launch.js";

const readsBuffer = ({ op, args }: Instr): boolean =>
  op === "load" && (args[0].type.space === "global" || args[0].type.space === "constant");

export function unrollPartly(func: Func, { hot }: Target): Func {
  if (!contains(func.body, (instr) => instr.op === "loop")) return func;
  const startsConstant = new Map<Local, boolean>();
  return rewrite(func, (b, instr, args) => {
    if (instr.op === "set") startsConstant.set(instr.local, args[0].op === "const");
    const factor = instr.op === "loop" ? factorFor(instr) : 1;
    if (instr.op !== "loop" || factor < 2) return undefined;
    const counted = countedLoop(instr);
    if (!counted) return hot ? repeatBody(b, instr, Math.ceil(factor / 2)) : undefined;
    const { step, bound, local, leavesEarly } = counted;
    const driverWill = constantOf(step) === 1 && bound.op === "const" && startsConstant.get(local);
    // A driver would not go on to join the loads of neighbouring trips.
    const isWorthIt = leavesEarly ? hot : !driverWill || (hot && contains(instr.body, readsBuffer));
    return isWorthIt ? splitLoop(b, instr, counted, factor) : undefined;
  });
}

function factorFor({ body, unroll }: Loop): number {
  const isObstacle = (instr: Instr): boolean =>
    instr.op === "loop" || instr.op === "barrier" || instr.op === "printf" || isCollective(instr);
  if (contains(body, isObstacle)) return 1;
  const cost = costOfBody(body);
  if (unroll) return Math.min(unroll, 32, Math.floor(4000 / cost));
  return cost <= 40 ? 8 : cost <= 100 ? 4 : 1;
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
  const { head, test, staysWhen, counter, bound, step, isStrict } = counted;
  // Not a number, unless the bound and the step are constants.
  const tripsFromZero = Math.ceil(Number(constantOf(bound)) / Number(constantOf(step)));
  const factor = tripsFromZero > 1 ? Math.min(mostTrips, tripsFromZero) : mostTrips;
  b.duplicate(head);
  const [start, end] = [b.valueFor(counter), b.valueFor(bound)];
  const stride = b.convert(b.valueFor(step), U32);
  const rounds = b.binary("div", tripsBelow(b, start, end, stride), factor);
  b.block("unrolled", (exit) => {
    const trip = loop.body.filter((instr) => instr !== test);
    const runRound = (): void => {
      b.replace(test, staysWhen ? TRUE : FALSE);
      b.redirect(loop.label, exit);
      for (let copy = 0; copy < factor; copy++) b.duplicate(trip);
    };
    b.repeat(rounds, runRound, 1);
    if (tripsFromZero) {
      // Where this test folds, no access is left over to keep a buffer from being read in vectors.
      const covered = b.binary("mul", b.binary("mul", rounds, factor), stride);
      const reached = b.binary("add", start, b.convert(covered, start.type));
      b.if(b.compare(isStrict ? "lt" : "le", reached, end), () => b.copy(loop, loop.args));
    } else b.copy(loop, loop.args);
  });
  return null;
}

/** How many trips start with the counter below `end`. Counted without sign, that holds for a negative step too. */
function tripsBelow(b: Rewriter, start: Value, end: Value, stride: Value): Value {
  const toLast = b.binary("sub", b.convert(b.binary("sub", end, start), U32), 1);
  return b.select(b.compare("lt", start, end), b.binary("add", b.binary("div", toLast, stride), 1), u32(0));
}
