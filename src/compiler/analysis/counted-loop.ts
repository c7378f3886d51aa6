// Recognises `for (; counter < bound; counter += step)`, also with `<=`, further tests and early exits.

import { isCompare, MIRRORED, OPPOSITE } from "../ir/fold.js";
import type { Body, CompareOp, Instr, InstrOf, Local, Loop, Value } from "../ir/nodes.js";
import { isWord } from "../ir/types.js";
import { hasEffect, isExit, isPlainExit, isPure, walk } from "../ir/walk.js";

export interface CountedLoop {
  /** What the loop runs to compute its test and its step. It has no effect. */
  readonly head: Body;
  /** The comparison of counter and bound, and what it gives while the loop goes on. */
  readonly test: Instr;
  readonly staysWhen: boolean;
  readonly isStrict: boolean;
  readonly leavesEarly: boolean;
  readonly local: Local;
  readonly counter: Value;
  readonly bound: Value;
  readonly step: Value;
}

const withoutCasts = (value: Value): Value =>
  value.op === "convert" && isWord(value.type) && isWord(value.args[0].type) ? withoutCasts(value.args[0]) : value;

/** The parts of a condition that must each have some outcome for the whole to have `outcome`. */
function requirements(condition: Value, outcome: boolean): [Value, boolean][] {
  if (condition.op === "not") return requirements(condition.args[0], !outcome);
  if (condition.op !== (outcome ? "and" : "or")) return [[condition, outcome]];
  return condition.args.flatMap((part) => requirements(part, outcome));
}

export function countedLoop({ body, label }: Loop): CountedLoop | undefined {
  const exitAt = body.findIndex(hasEffect);
  const exit = body[exitAt];
  const head = body.slice(0, exitAt);
  const leave = exit && isPlainExit(exit) ? exit.whenTrue[0] : undefined;
  if (leave?.op !== "break" || leave.target !== label) return undefined;
  if (!head.every((instr) => instr.op === "get" || isPure(instr))) return undefined;

  const inside = new Set<Instr>();
  const ownLabels = new Set<unknown>();
  let exits = 0;
  walk(body, (instr) => {
    inside.add(instr);
    if (instr.op === "block") ownLabels.add(instr.label);
    if (isExit(instr) && !(instr.op === "break" && ownLabels.has(instr.target))) exits++;
  });

  const tests = requirements(exit.args[0], false);
  for (const [test, staysWhen] of tests) {
    if (!isCompare(test) || !head.includes(test)) continue;
    const stays: CompareOp = staysWhen ? test.op : OPPOSITE[test.op];
    const isMirrored = stays === "gt" || stays === "ge";
    const op = isMirrored ? MIRRORED[stays] : stays;
    const [counter, bound] = isMirrored ? test.args.toReversed() : test.args;
    const current = withoutCasts(counter);
    if ((op !== "lt" && op !== "le") || current.op !== "get" || !isWord(counter.type) || inside.has(bound)) continue;
    const step = stepOf(current, body, inside);
    if (!step) continue;
    return {
      head: inside.has(step) ? [...head, step] : head,
      test,
      staysWhen,
      isStrict: op === "lt",
      leavesEarly: exits > 1 || tests.length > 1,
      local: current.local,
      counter,
      bound,
      step,
    };
  }
  return undefined;
}

/** The fixed amount that every whole trip adds to the counter, if the loop changes it in no other way. */
function stepOf(current: InstrOf<"get">, body: Body, inside: ReadonlySet<Instr>): Value | undefined {
  const sets = [...inside].filter((instr) => instr.op === "set" && instr.local === current.local);
  if (sets.length !== 1 || !body.includes(sets[0]) || !inside.has(current)) return undefined;
  const next = withoutCasts(sets[0].args[0]);
  if (next.op !== "add" || withoutCasts(next.args[0]) !== current) return undefined;
  const step = withoutCasts(next.args[1]);
  return !inside.has(step) || step.op === "workItem" ? step : undefined;
}
