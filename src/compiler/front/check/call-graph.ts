// Checks the calls between a program's functions: no recursion, and a definition for all that a kernel reaches.

import { LIMITS } from "../../limits.js";
import type { Reporter } from "../diagnostics.js";
import type { CFunction } from "../tree.js";

export function checkCallGraph(functions: readonly CFunction[], reporter: Reporter): void {
  const heights = new Map<CFunction, number>();
  const path: CFunction[] = [];
  const visit = (caller: CFunction, needed: boolean): number => {
    let height = heights.get(caller);
    if (height !== undefined) return height;
    height = 0;
    path.push(caller);
    for (const [callee, at] of caller.definition?.calls ?? []) {
      if (path.includes(callee)) {
        const cycle = [...path.slice(path.indexOf(callee)), callee].map(({ name }) => name).join(" -> ");
        reporter.error(at, `recursion is not allowed in OpenCL C: ${cycle}; use a loop with an explicit stack`);
      } else if (!callee.definition && needed) {
        reporter.error(at, `function '${callee.name}' is declared but never defined`);
        reporter.note(callee.at, "declared here");
      } else if (path.length <= LIMITS.nesting) height = Math.max(height, visit(callee, needed) + 1);
      if (Math.max(height, path.length) > LIMITS.nesting) {
        reporter.fatal(at, `calls are nested deeper than the limit of ${LIMITS.nesting}`);
      }
    }
    path.pop();
    heights.set(caller, height);
    return height;
  };
  for (const needed of [true, false]) {
    for (const declared of functions) if (declared.kernel === needed) visit(declared, needed);
  }
}
