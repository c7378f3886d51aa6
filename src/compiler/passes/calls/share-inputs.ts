// WGSL gives its `@builtin` inputs to the entry point alone, so the kernel copies those that procedures ask for.

import { read, write } from "../../ir/arrays.js";
import { Builder, u32 } from "../../ir/builder.js";
import type { Func, Instr, InstrOf, Storage } from "../../ir/nodes.js";
import { mapWithProcedures } from "../../ir/procedures.js";
import { rewrite } from "../../ir/rewrite.js";
import { contains } from "../../ir/walk.js";
import { entry } from "../../maps.js";

/** `range` is a binding, which every function sees. */
const isBuiltinInput = (instr: Instr): instr is InstrOf<"input"> => instr.op === "input" && instr.builtin !== "range";

export function shareInputs(kernel: Func): Func {
  const copies = new Map<string, Storage>();
  const copyOf = ({ builtin: name, type: element }: InstrOf<"input">): Storage =>
    entry(copies, name, () => ({ name, kind: "private", element, length: 1, atomic: false, writable: true }));
  const shared = mapWithProcedures(kernel, (func) =>
    func.procedure && contains(func.body, isBuiltinInput)
      ? rewrite(func, (b, instr) => (isBuiltinInput(instr) ? read(b, copyOf(instr), u32(0)) : undefined))
      : func,
  );
  if (!copies.size) return kernel;
  const b = new Builder();
  const copying = b.collect(() => {
    for (const [builtin, copy] of copies) write(b, copy, u32(0), b.input(builtin, copy.element));
  });
  return { ...shared, body: [...copying, ...shared.body] };
}
