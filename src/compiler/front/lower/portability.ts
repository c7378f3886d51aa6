// Warnings for code that relies on what some GPUs happen to do and WebGPU does not promise.

import type { Position } from "../../errors.js";
import type { Body, Func, Instr, Store, Value } from "../../ir/nodes.js";
import { baseOf, bodiesOf, constantOf, isCompound, sameValue, walk } from "../../ir/walk.js";
import type { Reporter } from "../diagnostics.js";
import type { Location } from "../token.js";
import { pollOf } from "./spinning.js";

const GLOBAL_FENCE = 2;
/** How far two addresses are compared before they count as different. */
const COMPARED_DEPTH = 6;

interface Survey {
  readonly reporter: Reporter;
  /** Whether an instruction is a barrier, or a call that reaches one. */
  waits(instr: Instr): boolean;
  locate(at: Position | undefined): Location;
}

export function checkPortability({ body }: Func, survey: Survey): void {
  const { reporter, locate } = survey;
  let stepsInLockstep = false;
  walk(body, (instr) => {
    stepsInLockstep ||= instr.op === "store" && isVolatileLocal(instr);
    if (instr.op === "builtin" && /mem_fence$/.test(instr.fn) && Number(constantOf(instr.args[0])) & GLOBAL_FENCE) {
      const remedy = "pass the data through atomics, or read it in a later launch";
      reporter.advise(locate(instr.at), `'${instr.fn}' does not order memory between work-groups on WebGPU; ${remedy}`);
    }
    if (instr.op === "loop") checkSpinning(instr.body, survey);
  });
  if (stepsInLockstep) checkLockstep(body, survey);
}

function checkSpinning(body: Body, { reporter, locate, waits }: Survey): void {
  const poll = pollOf(body, waits);
  if (!poll || !("at" in poll)) return;
  reporter.advise(
    locate(poll.at),
    "this loop waits for another work-item, which WebGPU may never run meanwhile; use barrier(), or a second launch",
  );
}

const isVolatileLocal = (access: Instr & { volatile?: boolean }): boolean =>
  !!access.volatile && access.args[0].type.space === "local";

/** Whether two values are written alike. */
function alike(a: Value, b: Value, depth = COMPARED_DEPTH): boolean {
  if (sameValue(a, b) || (a.op === "get" && b.op === "get" && a.local === b.local)) return true;
  if (a.op !== b.op || !depth || !a.args.length || a.args.length !== b.args.length) return false;
  return a.args.every((arg, i) => alike(arg, b.args[i], depth - 1));
}

/** Finds a read of one element of a `volatile __local` array after a write to another, with no barrier between. */
function checkLockstep(body: Body, { reporter, locate, waits }: Survey): void {
  let written: Store | undefined;
  let warned = false;
  const step = (instr: Instr): void => {
    if (waits(instr)) written = undefined;
    else if (instr.op === "store" && isVolatileLocal(instr)) written = instr;
    else if (instr.op === "load" && isVolatileLocal(instr) && written && !warned) {
      const [read, wrote] = [instr.args[0], written.args[0]];
      warned = alike(baseOf(read), baseOf(wrote)) && !alike(read, wrote);
      if (!warned) return;
      reporter.advise(
        locate(instr.at),
        "'volatile __local' memory is read with no barrier since the last write, and WebGPU does not run work-items " +
          "in lockstep; put barrier(CLK_LOCAL_MEM_FENCE) between the steps",
      );
    }
  };
  const visit = (list: Body): void => {
    for (const instr of list) {
      step(instr);
      if (isCompound(instr)) for (const inner of bodiesOf(instr)) visit(inner);
      // The next iteration reads what this one wrote.
      if (instr.op === "loop") walk(instr.body, step);
    }
  };
  visit(body);
}
