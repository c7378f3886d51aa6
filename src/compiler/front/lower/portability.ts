// Warnings for code that relies on what some GPUs happen to do and WebGPU does not promise.

import type { Body } from "../../ir/nodes.js";
import { walk } from "../../ir/walk.js";
import { orderingAdvice } from "../builtins/orderings.js";
import type { Token } from "../token.js";
import type { Frame } from "./frame.js";
import { pollOf } from "./spinning.js";
import { globalWarpStep } from "./warp-steps.js";

const SPINS =
  "this loop waits for another work-item, which WebGPU may never run meanwhile; use barrier(), or a second launch";
const STEPS =
  "this reads a neighbour's 'volatile __global' element with no barrier since the last step, and WebGPU does not run " +
  "work-items in lockstep; put barrier(CLK_GLOBAL_MEM_FENCE) between the steps, or keep the values in __local memory";

/** `at` is the function's own place. */
export function checkPortability({ reporter, barriers, tokens }: Frame, body: Body, at: Token): void {
  const step = globalWarpStep(body, (instr) => barriers.has(instr));
  if (step) reporter.advise(tokens.get(step.at) ?? at, STEPS);
  const given = new Set<string>();
  walk(body, (instr) => {
    if (instr.op === "loop") {
      const poll = pollOf(instr.body, (each) => barriers.has(each));
      if (poll && "at" in poll) reporter.advise(tokens.get(poll.at) ?? at, SPINS);
    } else if (instr.op === "builtin") {
      const advice = orderingAdvice(instr);
      if (!advice || given.has(advice)) return;
      given.add(advice);
      reporter.advise(tokens.get(instr.at) ?? at, advice);
    }
  });
}
