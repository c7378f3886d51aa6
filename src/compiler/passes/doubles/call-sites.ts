// What the passes that make a draft ask about calls: where one call site may serve several, and what that saves.

import type { Body, Func, Instr, InstrOf } from "../../ir/nodes.js";
import { contains, isCollective, isProcedureCall, walk } from "../../ir/walk.js";
import { entry } from "../../maps.js";
import { PAIRS } from "./working-forms.js";

export type Call = InstrOf<"call">;

/** In instructions: a function that is worth passing operands to through memory, and what that adds to each call. */
const LEAST_SHARED_SIZE = 40;
export const STEP_SIZE = 8;

export const isPureCall = (instr: Instr): instr is Call => instr.op === "call" && !instr.callee.procedure;

const mayNeedGroup = (instr: Instr): boolean =>
  instr.op === "barrier" || instr.op === "uniformRead" || isCollective(instr) || isProcedureCall(instr);

/** Cuts a list into runs, after each instruction that a whole group may have to reach. Only a run shares its calls. */
export function runsOf(body: Body): Instr[][] {
  const runs: Instr[][] = [[]];
  for (const instr of body) {
    runs[runs.length - 1].push(instr);
    if (contains([instr], mayNeedGroup)) runs.push([]);
  }
  return runs;
}

/** Counts the calls in the list itself, each `times` over. */
export function countCalls(code: Body, counts = new Map<Func, number>(), times = 1): Map<Func, number> {
  for (const { callee } of code.filter(isPureCall)) counts.set(callee, (counts.get(callee) ?? 0) + times);
  return counts;
}

/** A driver may round such a function otherwise once it cannot see the caller's floats. Pairs are fenced against that. */
const takesFloats = ({ name, params, result }: Func): boolean =>
  !name.startsWith(PAIRS.prefix) && [result, ...params.map(({ type }) => type)].some(({ kind }) => kind === "f32");

export class Callees {
  private readonly sizes = new Map<Func, number>();

  /** `lowered` gives what a callee has become. */
  constructor(readonly lowered: (callee: Func) => Func) {}

  inlinedSize(body: Body): number {
    let size = 0;
    walk(body, (instr) => {
      size += instr.op === "call" ? this.sizeOf(instr.callee) : 1;
    });
    return size;
  }

  sizeOf(callee: Func): number {
    return entry(this.sizes, callee, () => this.inlinedSize(this.lowered(callee).body));
  }

  mayShare(callee: Func): boolean {
    return this.sizeOf(callee) >= LEAST_SHARED_SIZE && !takesFloats(callee);
  }

  /** The instructions that one call site saves, in place of `count`. */
  saving(callee: Func, count: number): number {
    return this.mayShare(callee) ? Math.max((count - 1) * this.sizeOf(callee) - count * STEP_SIZE, 0) : 0;
  }
}
