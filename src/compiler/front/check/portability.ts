// Warnings for code that relies on what some GPUs happen to do and WebGPU does not promise.

import type { Token } from "../token.js";
import type { Expr } from "../tree.js";
import type { Unit } from "../unit.js";

const GLOBAL_FENCE = 2;

export function checkBuiltinPortability(unit: Unit, name: Token, [first]: readonly Expr[]): void {
  if (
    /^(read_|write_)?mem_fence$/.test(name.text) &&
    first.kind === "constant" &&
    Number(first.values[0]) & GLOBAL_FENCE
  ) {
    unit.reporter.warning(
      name,
      `'${name.text}' does not order memory between work-groups on WebGPU; pass the data through atomics, or read it in a later launch`,
    );
  }
}
