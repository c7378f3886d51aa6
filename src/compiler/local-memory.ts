// The `__local` memory that a kernel declares for itself.

import type { Variable } from "./ir/nodes.js";
import { calleesFirst } from "./ir/procedures.js";
import { walk } from "./ir/walk.js";
import type { KernelInfo } from "./program.js";

/** In bytes. It counts the variables that the kernel and its callees use, and no argument. */
export function declaredLocalBytes({ func }: KernelInfo): number {
  const variables = new Set<Variable>();
  for (const { body } of calleesFirst([func])) {
    walk(body, ({ args }) => {
      for (const arg of args) if (arg.op === "address" && arg.variable.space === "local") variables.add(arg.variable);
    });
  }
  return [...variables].reduce((sum, { size }) => sum + size, 0);
}
