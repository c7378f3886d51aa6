// What a loop holds, changes and leaves by, and whether it counts. `trip-count.ts` says how often it runs.

import { isCompare, MIRRORED, OPPOSITE } from "../ir/fold.js";
import type { Body, CompareOp, Instr, Label, Local, Loop, Value } from "../ir/nodes.js";
import { isWord } from "../ir/types.js";
import { hasEffect, isExit, isPlainExit, isPure, walk } from "../ir/walk.js";
import { addTo, entry } from "../maps.js";

interface Step {
  readonly local: Local;
  readonly step: Value;
  readonly subtracts: boolean;
}

/** `for (; counter < bound; counter += step)`, with any comparison but `==`, further tests and early exits. */
export interface CountedLoop extends Step {
  /** What the loop runs to compute its test and its step. It has no effect. */
  readonly head: Body;
  /** The comparison of counter and bound, and what it gives while the loop goes on. */
  readonly test: Instr;
  readonly staysWhen: boolean;
  /** The loop goes on while `counter op bound`. */
  readonly counter: Value;
  readonly op: CompareOp;
  readonly bound: Value;
  readonly leavesEarly: boolean;
}

export interface LoopShape {
  /** Every instruction in the loop, at any depth, in source order. */
  readonly inside: ReadonlySet<Instr>;
  /** The locals that it changes, each with its `set`s. */
  readonly sets: ReadonlyMap<Local, readonly Instr[]>;
  /** The `break`s and `return`s that end it. */
  readonly exits: ReadonlySet<Instr>;
  readonly counted?: CountedLoop;
}

const shapes = new WeakMap<Loop, LoopShape>();

export const analyseLoop = (loop: Loop): LoopShape =>
  entry(shapes, loop, () => {
    const inside = new Set<Instr>();
    const sets = new Map<Local, Instr[]>();
    const exits = new Set<Instr>();
    const innerLabels = new Set<Label>();
    walk(loop.body, (instr) => {
      inside.add(instr);
      if (instr.op === "set") addTo(sets, instr.local, instr);
      else if (instr.op === "block" || instr.op === "loop") innerLabels.add(instr.label);
      else if (isExit(instr) && !(instr.op === "break" && innerLabels.has(instr.target))) exits.add(instr);
    });
    return { inside, sets, exits, counted: countedLoop(loop, { inside, sets, exits }) };
  });

const withoutCasts = (value: Value): Value =>
  value.op === "convert" && isWord(value.type) && isWord(value.args[0].type) ? withoutCasts(value.args[0]) : value;

/** The parts of a condition that must each have some outcome for the whole to have `outcome`. */
function requirements(condition: Value, outcome: boolean): [Value, boolean][] {
  if (condition.op === "not") return requirements(condition.args[0], !outcome);
  if (condition.op !== (outcome ? "and" : "or")) return [[condition, outcome]];
  return condition.args.flatMap((part) => requirements(part, outcome));
}

function countedLoop({ body, label }: Loop, shape: LoopShape): CountedLoop | undefined {
  const { inside, exits } = shape;
  const exitAt = body.findIndex(hasEffect);
  const exit = body[exitAt];
  const head = body.slice(0, exitAt);
  const leave = exit && isPlainExit(exit) ? exit.whenTrue[0] : undefined;
  if (leave?.op !== "break" || leave.target !== label) return undefined;
  if (!head.every((instr) => instr.op === "get" || isPure(instr))) return undefined;

  const tests = requirements(exit.args[0], false);
  const leavesEarly = exits.size > 1 || tests.length > 1;
  for (const [test, staysWhen] of tests) {
    if (!isCompare(test)) continue;
    const stays = staysWhen ? test.op : OPPOSITE[test.op];
    const isMirrored = inside.has(test.args[1]);
    const [counter, bound] = isMirrored ? test.args.toReversed() : test.args;
    const found = stays !== "eq" && !inside.has(bound) && stepOf(counter, body, shape);
    if (!found) continue;
    const op = isMirrored ? MIRRORED[stays] : stays;
    const wholeHead = inside.has(found.step) ? [...head, found.step] : head;
    return { ...found, head: wholeHead, test, staysWhen, counter, op, bound, leavesEarly };
  }
  return undefined;
}

/** The fixed amount by which every whole trip moves the counter, if the loop changes it in no other way. */
function stepOf(counter: Value, body: Body, { inside, sets: allSets }: LoopShape): Step | undefined {
  const current = withoutCasts(counter);
  if (current.op !== "get" || !isWord(current.type) || !inside.has(current)) return undefined;
  const sets = allSets.get(current.local) ?? [];
  if (sets.length !== 1 || !body.includes(sets[0])) return undefined;
  const next = withoutCasts(sets[0].args[0]);
  if ((next.op !== "add" && next.op !== "sub") || withoutCasts(next.args[0]) !== current) return undefined;
  const step = withoutCasts(next.args[1]);
  const isFixed = !inside.has(step) || step.op === "workItem";
  return isFixed ? { local: current.local, step, subtracts: next.op === "sub" } : undefined;
}
