// Makes a draft. A driver inlines every call, and takes time in step with what results. So each long run of emulated
// operations becomes a loop in which each kind of operation stands once.

import type { Body, Func, Instr, Local, Value } from "../../ir/nodes.js";
import { calleesFirst } from "../../ir/procedures.js";
import { Rewriter } from "../../ir/rewrite.js";
import { assignedLocals, contains, isExit, isPure, walk } from "../../ir/walk.js";
import type { Settings } from "../pass.js";
import { CallLoop, type Step } from "./call-loop.js";
import { type Call, Callees, countCalls, isPureCall, runsOf } from "./call-sites.js";
import { openCalls } from "./open-calls.js";
import { Slots } from "./slots.js";

/** In instructions, of which a driver compiles about ten a millisecond. */
const LEAST_SAVING = { ofRun: 100, ofDraft: 1000 };
/** A long batch of launches waits for both shaders, so a draft must be far the smaller. */
const LEAST_SHARE_SAVED = 0.6;
/** A loop has a case for each of its calls, and WGSL promises 1,023. */
const MOST_STEPS = 1000;

const takesDoubles = ({ params, result }: Func): boolean =>
  result.kind === "f64" || params.some(({ type }) => type.kind === "f64");

/** Gives `undefined` if a draft would not be much smaller. */
export function shareOperations(func: Func, { lowered, target }: Settings): Func | undefined {
  if (!calleesFirst([func]).some((each) => each !== func && takesDoubles(each))) return undefined;
  const callees = new Callees(lowered);
  const sharer = new Sharer(callees);
  const shared = sharer.run(openCalls(func, callees));
  const wanted = Math.max(LEAST_SAVING.ofDraft, LEAST_SHARE_SAVED * callees.inlinedSize(func.body));
  return sharer.saved >= (target.testing.forceDrafts ? 1 : wanted) ? shared : undefined;
}

class Sharer extends Rewriter {
  saved = 0;
  private readonly slots = new Slots();

  constructor(private readonly callees: Callees) {
    super();
  }

  override rewriteBody(body: Body): Instr[] {
    return this.collect(() => {
      let end = 0;
      for (const run of runsOf(body)) {
        end += run.length;
        this.rewriteRun(run, body.slice(end));
      }
    });
  }

  private rewriteRun(run: Body, after: Body): void {
    const savings = new Map([...countCalls(run)].map(([each, count]) => [each, this.callees.saving(each, count)]));
    const saving = [...savings.values()].reduce((a, b) => a + b, 0);
    const isShared = (instr: Instr): instr is Call => isPureCall(instr) && !!savings.get(instr.callee);
    const calls = saving >= LEAST_SAVING.ofRun ? run.filter(isShared) : [];
    if (calls.length) this.saved += saving;
    const perLoop = Math.ceil(calls.length / Math.ceil(calls.length / MOST_STEPS));
    let done = 0;
    for (let first = 0; first < calls.length; first += perLoop) {
      const start = run.indexOf(calls[first]);
      const end = run.indexOf(calls[Math.min(first + perLoop, calls.length) - 1]) + 1;
      const { early, within, late } = thinned(run.slice(start, end));
      this.inline([...run.slice(done, start), ...early]);
      new CallLoop(this, this.slots, stepsOf(within, isShared), [...late, ...run.slice(end), ...after]).emit();
      this.inline(late);
      done = end;
    }
    this.inline(run.slice(done));
  }
}

/** A call may never end, and a driver may fuse a product of floats only with a sum that is beside it. */
const mayMove = (instr: Instr): boolean =>
  isPure(instr) && instr.op !== "call" && !(instr.op === "mul" && instr.type.kind === "f32");

/** Moves what it can to before or after `code`, since a variable that changes within a loop is dear to compile. */
function thinned(code: Body): { early: Instr[]; within: Instr[]; late: Instr[] } {
  const staying = new Set<Value>();
  const assigned = new Set<Local>();
  for (const instr of code) {
    const isMovable = instr.op === "get" ? !assigned.has(instr.local) : mayMove(instr);
    if (!isMovable || instr.args.some((arg) => staying.has(arg))) staying.add(instr);
    for (const local of assignedLocals([instr])) assigned.add(local);
  }
  const late: Instr[] = [];
  const accessed = new Set<Local>();
  for (const instr of [...staying].reverse()) {
    if (contains([instr], isExit)) break;
    if (instr.op === "set" && !accessed.has(instr.local)) late.unshift(instr);
    else walk([instr], (each) => "local" in each && accessed.add(each.local));
  }
  const early = code.filter((instr) => !staying.has(instr));
  return { early, within: [...staying].filter((instr) => !late.includes(instr)), late };
}

function stepsOf(code: Body, isShared: (instr: Instr) => instr is Call): Step[] {
  let start = 0;
  return code.flatMap((call, at) => {
    if (!isShared(call)) return [];
    const step = { code: code.slice(start, at), call };
    start = at + 1;
    return [step];
  });
}
