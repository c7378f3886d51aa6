// Runs a short counted loop several trips at a time, with the original loop behind it for the rest.
// Drivers do this themselves only for a unit step and a constant bound.

import { costOfBody } from "../../analysis/cost.js";
import { u32 } from "../../ir/builder.js";
import type { Body, Func, Instr, Local, Loop, Value } from "../../ir/nodes.js";
import { type Rewriter, rewrite } from "../../ir/rewrite.js";
import { I32, U32 } from "../../ir/types.js";
import { constantOf, contains, hasEffect, isCollective, isExit, isPure, walk } from "../../ir/walk.js";
import type { Target } from "../../launch.js";

/** `for (; counter < bound; counter += step)`, or with `<=`. */
interface Counted {
  /** What computes the test, and the rest without the test. */
  readonly head: Body;
  readonly trip: Body;
  readonly local: Local;
  readonly counter: Value;
  readonly bound: Value;
  readonly step: Value;
}

export function unrollPartly(func: Func, target: Target): Func {
  if (!contains(func.body, (instr) => instr.op === "loop")) return func;
  const constants = new Map<Local, boolean>();
  return rewrite(func, (b, instr, args) => {
    if (instr.op === "set") constants.set(instr.local, args[0].op === "const");
    const factor = instr.op === "loop" ? factorFor(instr) : 1;
    if (instr.op !== "loop" || factor < 2) return undefined;
    const counted = recognise(instr);
    if (!counted) return target.hot ? repeatBody(b, instr, Math.ceil(factor / 2)) : undefined;
    const { step, bound, local } = counted;
    const driverWill = constantOf(step) === 1 && bound.op === "const" && constants.get(local);
    if (!driverWill) emitMainLoop(b, counted, factor);
    return undefined;
  });
}

/** Any other loop keeps all its tests, but pays for Tint's guard against endless loops less often. */
function repeatBody(b: Rewriter, loop: Loop, copies: number): null {
  const body = b.collect(() => {
    for (let copy = 0; copy < copies; copy++) b.duplicate(loop.body);
  });
  b.append({ ...loop, body, unroll: 1 });
  return null;
}

function factorFor({ body, unroll }: Loop): number {
  const isObstacle = (instr: Instr): boolean =>
    instr.op === "loop" || instr.op === "barrier" || instr.op === "printf" || isCollective(instr);
  if (contains(body, isObstacle)) return 1;
  const cost = costOfBody(body);
  if (unroll) return Math.min(unroll, 32, Math.floor(4000 / cost));
  return cost <= 40 ? 8 : cost <= 100 ? 4 : 1;
}

const isWord = ({ type }: Value): boolean => type === I32 || type === U32;
const withoutCasts = (value: Value): Value =>
  value.op === "convert" && isWord(value) && isWord(value.args[0]) ? withoutCasts(value.args[0]) : value;

function recognise({ body, label }: Loop): Counted | undefined {
  const testAt = body.findIndex(hasEffect);
  const test = body[testAt];
  const [leave] = test?.op === "if" && !test.whenFalse.length ? test.whenTrue : [];
  if (leave?.op !== "break" || leave.target !== label) return undefined;
  const [condition] = test.args;
  const rising = condition.op === "ge" || condition.op === "gt";
  if (!rising && condition.op !== "le" && condition.op !== "lt") return undefined;
  const [counter, bound] = rising ? condition.args : condition.args.toReversed();
  const current = withoutCasts(counter);
  if (current.op !== "get" || !isWord(counter)) return undefined;

  const head = body.slice(0, testAt);
  const trip = body.filter((instr) => instr !== test);
  const inside = new Set<Instr>();
  const ownLabels = new Set<unknown>();
  const sets: Instr[] = [];
  let leavesEarly = false;
  walk(trip, (instr) => {
    inside.add(instr);
    if (instr.op === "block") ownLabels.add(instr.label);
    if (instr.op === "set" && instr.local === current.local) sets.push(instr);
    leavesEarly ||= isExit(instr) && !(instr.op === "break" && ownLabels.has(instr.target));
  });
  if (
    leavesEarly ||
    sets.length !== 1 ||
    !trip.includes(sets[0]) ||
    !head.every((instr) => instr.op === "get" || isPure(instr))
  )
    return undefined;
  const next = withoutCasts(sets[0].args[0]);
  if (next.op !== "add" || withoutCasts(next.args[0]) !== current || !inside.has(current)) return undefined;
  const step = withoutCasts(next.args[1]);
  const isFixed = (value: Value): boolean => !inside.has(value) || value.op === "workItem";
  if (inside.has(bound) || !isFixed(step)) return undefined;
  return { head, trip, local: current.local, counter, bound, step };
}

function emitMainLoop(b: Rewriter, { head, trip, counter, bound, step }: Counted, factor: number): void {
  b.duplicate(step.op === "workItem" ? [...head, step] : head);
  const [start, end] = [b.valueFor(counter), b.valueFor(bound)];
  // Read as unsigned, a negative step is too large for even one round.
  const distance = b.binary("div", b.convert(b.binary("sub", end, start), U32), factor);
  const rounds = b.select(
    b.compare("lt", start, end),
    b.binary("div", distance, b.convert(b.valueFor(step), U32)),
    u32(0),
  );
  b.repeat(
    rounds,
    () => {
      for (let copy = 0; copy < factor; copy++) b.duplicate(trip);
    },
    1,
  );
}
