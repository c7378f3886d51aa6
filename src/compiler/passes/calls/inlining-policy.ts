// Decides which of a kernel's functions are inlined. Later passes do better on inlined code, so a function stays one
// only where its copies would make the shader much larger.

import { costOfFunc } from "../../analysis/cost.js";
import type { Func, Instr } from "../../ir/nodes.js";
import { isWord } from "../../ir/types.js";
import { contains, isCollective, sizeOfBody, walk } from "../../ir/walk.js";
import type { Target } from "../../target.js";
import { MOST_PARAMETERS } from "./purity.js";

/** A pure function this cheap is clearer and folds better in place. */
const TINY_COST = 4;
/** A procedure of this many instructions is no longer than a call to it. */
const TINY_PROCEDURE = 24;
/** How many functions may each add the tuning's whole allowance. Past that, they share. */
const FULL_ALLOWANCES = 16;

export const isTiny = (func: Func): boolean => costOfFunc(func) <= TINY_COST;

/** Code that counts on work-items running in step. The pass that gives it barriers must see every `__local` access. */
export const assumesLockstep = (instr: Instr): boolean =>
  instr.op === "barrier"
    ? !!instr.ordersOnly
    : (instr.op === "load" || instr.op === "store") && !!instr.volatile && instr.args[0].type.space !== "global";

/** What only a pass over the kernel's own body lowers. */
const belongsInKernel = (instr: Instr): boolean =>
  instr.op === "collective" ||
  instr.op === "subgroupQuery" ||
  (instr.op === "atomic" && !isWord(instr.type)) ||
  isCollective(instr) ||
  assumesLockstep(instr);

export class InliningPolicy {
  private readonly sites = new Map<Func, number>();
  private readonly allowance: number;

  constructor(
    kernel: Func,
    private readonly target: Target,
  ) {
    const { sites } = this;
    const reached = new Set([kernel]);
    for (const { body } of reached) {
      walk(body, (instr) => {
        if (instr.op !== "call") return;
        sites.set(instr.callee, (sites.get(instr.callee) ?? 0) + 1);
        reached.add(instr.callee);
      });
    }
    const repeated = [...sites.values()].filter((count) => count > 1).length;
    const { inlinedGrowth } = target.tuning;
    this.allowance = inlinedGrowth[target.hot ? "hot" : "first"] * Math.min(1, FULL_ALLOWANCES / (repeated || 1));
  }

  /** `linked` is what `source` has become. */
  inlines(source: Func, linked: Func): boolean {
    const isPure = !linked.procedure;
    const { params, result, body } = linked;
    // A procedure may gain parameters for the private objects that it is given.
    if (params.length > (isPure ? MOST_PARAMETERS : MOST_PARAMETERS / 2)) return true;
    if (isPure && !source.inline) return isTiny(linked);
    if (result.kind === "image" || contains(body, belongsInKernel)) return true;
    if (this.target.testing.keepCalls) return false;
    const size = sizeOfBody(body);
    return size <= TINY_PROCEDURE || ((this.sites.get(source) as number) - 1) * size <= this.allowance;
  }
}
