// Checks the calls that kernels reach: no recursion, and no chain past the limit.

import { LIMITS } from "../../limits.js";
import { entry } from "../../maps.js";
import type { Reporter } from "../diagnostics.js";
import type { CFunction } from "../tree.js";

export function checkCallGraph(kernels: readonly CFunction[], reporter: Reporter): void {
  const heights = new Map<CFunction, number>();
  const path: CFunction[] = [];
  const measure = (caller: CFunction): number => {
    let height = 0;
    path.push(caller);
    for (const [callee, at] of caller.definition?.calls ?? []) {
      if (path.includes(callee)) {
        const cycle = [...path.slice(path.indexOf(callee)), callee].map(({ name }) => name).join(" -> ");
        reporter.error(at, `recursion is not allowed in OpenCL C: ${cycle}; use a loop with an explicit stack`);
      } else if (path.length <= LIMITS.nesting) height = Math.max(height, heightOf(callee) + 1);
      if (Math.max(height, path.length) > LIMITS.nesting) {
        reporter.fatal(at, `calls are nested deeper than the limit of ${LIMITS.nesting}`);
      }
    }
    path.pop();
    return height;
  };
  const heightOf = (declared: CFunction): number => entry(heights, declared, () => measure(declared));
  for (const kernel of kernels) heightOf(kernel);
}
