// Shows a kernel's IR between two passes.

import type { Func } from "./ir/nodes.js";
import { printFunc } from "./ir/print.js";
import { withProcedures } from "./ir/procedures.js";
import type { LaunchShape } from "./launch.js";
import type { CompiledProgram, KernelInfo } from "./program.js";
import { compileShader } from "./shader.js";
import type { Target } from "./target.js";

/** The name for the IR that the first pass is given. */
export const FRONT_END = "front-end";

/** The kernel and its procedures after each pass, in order and by the pass's name. */
export function traceIr(
  program: CompiledProgram,
  kernel: KernelInfo,
  launch: LaunchShape,
  target: Target,
): Map<string, Func> {
  const trace = new Map([[FRONT_END, kernel.func]]);
  compileShader(program, kernel, launch, target, (pass, func) => trace.set(pass, func));
  return trace;
}

export const printIr = (kernel: Func): string => withProcedures(kernel).map(printFunc).join("\n\n");
