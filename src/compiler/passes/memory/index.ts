// Removes pointers: finds what each points into, chooses and places the WGSL arrays, and rewrites the code over them.

import { bufferShapeOf, chooseLayout } from "../../analysis/layout.js";
import { analyseProgramPointers } from "../../analysis/points-to.js";
import type { Func, Variable } from "../../ir/nodes.js";
import { mapWithProcedures, withProcedures } from "../../ir/procedures.js";
import { contains, isAccess, walk } from "../../ir/walk.js";
import { placeVariables, relocatePointers } from "./address-space.js";
import { refuseForeignPointers } from "./foreign-pointers.js";
import { type MemorySettings, PointerLowering } from "./pointers.js";

export interface LoweredMemory {
  readonly func: Func;
  readonly writtenArguments: readonly number[];
  readonly addressedArguments: readonly number[];
}

/** Lowers a function together with its procedures, since they share their arrays. */
export function lowerMemory(root: Func, settings: MemorySettings): LoweredMemory {
  const funcs = withProcedures(root);
  const all = funcs.flatMap(({ body }) => body);
  if (!contains(all, (instr) => instr.op === "printf" || instr.args.some((arg) => arg.type.space))) {
    return { func: root, writtenArguments: [], addressedArguments: [] };
  }
  const rootsOf = analyseProgramPointers(funcs);
  refuseForeignPointers(all, rootsOf);
  const layout = chooseLayout(funcs, rootsOf, settings.launch, settings.target);
  const written = new Set<Variable>();
  const addressed = new Set<Variable>();
  walk(all, (instr) => {
    if (!isAccess(instr)) return;
    const roots = rootsOf(instr.args[0]);
    for (const root of roots) {
      if (root && instr.op !== "load") written.add(root);
      if (root && roots.size > 1) addressed.add(root);
    }
  });
  const func = mapWithProcedures(root, (each) =>
    new PointerLowering(each, rootsOf, layout, settings).lower((b) => {
      const extents = placeVariables(b, layout, settings.launch, addressed);
      if (each === root) relocatePointers(extents);
      return extents;
    }),
  );
  const argumentsOf = (variables: Set<Variable>): number[] =>
    [...variables].flatMap((variable) =>
      bufferShapeOf(variable, settings.launch) ? [variable.argument as number] : [],
    );
  return { func, writtenArguments: argumentsOf(written), addressedArguments: argumentsOf(addressed) };
}
