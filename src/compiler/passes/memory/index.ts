// Removes pointers: finds what each points into, chooses and places the WGSL arrays, and rewrites the code over them.

import { bufferShapeOf, chooseLayout } from "../../analysis/layout.js";
import { analysePointers } from "../../analysis/points-to.js";
import type { Func, Variable } from "../../ir/nodes.js";
import { contains, isAccess, walk } from "../../ir/walk.js";
import { placeVariables } from "./address-space.js";
import { refuseForeignPointers } from "./foreign-pointers.js";

import { type MemorySettings, PointerLowering } from "./pointers.js";

export interface LoweredMemory {
  readonly func: Func;
  readonly writtenArguments: readonly number[];
  readonly addressedArguments: readonly number[];
}

export function lowerMemory(func: Func, settings: MemorySettings): LoweredMemory {
  if (!contains(func.body, (instr) => instr.op === "printf" || instr.args.some((arg) => arg.type.space))) {
    return { func, writtenArguments: [], addressedArguments: [] };
  }
  const rootsOf = analysePointers(func.body);
  refuseForeignPointers(func.body, rootsOf);
  const layout = chooseLayout(func.body, rootsOf, settings.launch, settings.target);
  const written = new Set<Variable>();
  const addressed = new Set<Variable>();
  walk(func.body, (instr) => {
    if (!isAccess(instr)) return;
    const roots = rootsOf(instr.args[0]);
    for (const root of roots) {
      if (root && instr.op !== "load") written.add(root);
      if (root && roots.size > 1) addressed.add(root);
    }
  });
  const lowering = new PointerLowering(rootsOf, layout, settings);
  const body = lowering.collect(() => {
    lowering.extents = placeVariables(lowering, layout, settings.launch, addressed);
    lowering.inline(func.body);
  });
  const argumentsOf = (variables: Set<Variable>): number[] =>
    [...variables].flatMap((variable) =>
      bufferShapeOf(variable, settings.launch) ? [variable.argument as number] : [],
    );
  return {
    func: { ...func, body },
    writtenArguments: argumentsOf(written),
    addressedArguments: argumentsOf(addressed),
  };
}
