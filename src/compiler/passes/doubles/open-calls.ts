// Inlines the functions that are mostly calls, so that those can share a call site with the calls around them.

import type { Body, Func, Instr, Value } from "../../ir/nodes.js";
import { Copier, Rewriter } from "../../ir/rewrite.js";
import { contains, sizeOfBody } from "../../ir/walk.js";
import { inlineCall } from "../calls/inline.js";
import { type Callees, countCalls, isPureCall, runsOf, STEP_SIZE } from "./call-sites.js";

export const openCalls = (func: Func, callees: Callees): Func => new Opener(callees).run(func);

/** Whether its only `return` is its last instruction. */
const isStraight = ({ body }: Func): boolean =>
  body.at(-1)?.op === "return" && !contains(body.slice(0, -1), ({ op }) => op === "return");

class Opener extends Rewriter {
  /** The functions to inline in the present run. */
  private chosen = new Set<Func>();

  constructor(private readonly callees: Callees) {
    super();
  }

  override rewriteBody(body: Body): Instr[] {
    const outer = this.chosen;
    const list = this.collect(() => {
      for (const run of runsOf(body)) {
        this.chosen = this.choose(run);
        this.inline(run);
      }
    });
    this.chosen = outer;
    return list;
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    if (!isPureCall(instr) || !this.chosen.has(instr.callee)) return this.copy(instr, args);
    const copy = this.copyOf(this.callees.lowered(instr.callee), args);
    const [result] = (copy.pop() as Instr).args;
    this.inline(copy);
    return this.valueFor(result);
  }

  /** It ends in its only `return`. A straight function gets no block around it, so its calls join the caller's run. */
  private copyOf(callee: Func, args: readonly Value[]): Instr[] {
    if (!isStraight(callee)) return this.collect(() => this.return(inlineCall(this, callee, args)));
    const copier = new Copier();
    for (const [index, param] of callee.params.entries()) copier.replace(param, args[index]);
    return copier.rewriteBody(callee.body);
  }

  private choose(run: Body): Set<Func> {
    const { callees } = this;
    const chosen = new Set<Func>();
    const counts = countCalls(run);
    while (counts.size) {
      // A caller is larger than its callees, so all the calls to the largest are known.
      const [callee, count] = [...counts].reduce((a, b) => (callees.sizeOf(a[0]) >= callees.sizeOf(b[0]) ? a : b));
      counts.delete(callee);
      const func = callees.lowered(callee);
      const calls = isStraight(func) ? func.body.filter(isPureCall) : [];
      const gain = calls
        .filter((call) => callees.mayShare(call.callee))
        .reduce((sum, call) => sum + callees.sizeOf(call.callee) - count * STEP_SIZE, 0);
      // The user's own function may hold loops, whose runs are only seen once it is inlined.
      const isFree = count === 1 && !func.library;
      if (!isFree && gain <= (count - 1) * sizeOfBody(func.body)) continue;
      chosen.add(callee);
      countCalls(calls, counts, count);
    }
    return chosen;
  }
}
