// Prints a whole shader from a kernel whose IR holds only what WGSL has.

import type { Func } from "../ir/nodes.js";
import { withProcedures } from "../ir/procedures.js";
import { VOID } from "../ir/types.js";
import { contains, isCollective, walk } from "../ir/walk.js";
import type { Shader } from "../launch.js";
import type { Triple } from "../program.js";
import type { Target } from "../target.js";
import { isOnHalfPairs } from "./expressions.js";
import { typeName } from "./literals.js";
import { Namer } from "./names.js";
import { Resources } from "./resources.js";
import { printFunction } from "./statements.js";

export type PrintedModule = Pick<Shader, "code" | "entryPoint" | "bindings" | "params" | "records"> & {
  readonly workgroupBytes: number;
};

/** `lowered` gives the same for each function that it calls. */
export function printModule(
  kernel: Func,
  lowered: (callee: Func) => Func,
  localSize: Triple,
  target: Target,
): PrintedModule {
  /** By the function that calls name. */
  const functions = new Map([[kernel, kernel]]);
  const namer = new Namer();
  const sizeAttribute = kernel.subGroupSize ? ` @subgroup_size(${kernel.subGroupSize})` : "";
  let usesSubgroups = !!kernel.subGroupSize;
  for (const func of functions.values()) {
    walk(func.body, (instr) => {
      if (instr.op === "call") functions.set(instr.callee, lowered(instr.callee));
      if (instr.op === "intrinsic") namer.reserve(instr.fn);
      usesSubgroups ||= isCollective(instr) || (instr.op === "input" && instr.builtin.includes("subgroup"));
    });
  }
  namer.reserve("min");

  const resources = new Resources(namer, new Namer());
  const entryPoint = resources.functionName(kernel);
  // Buffers take their names before any local can.
  for (const { body } of withProcedures(kernel)) {
    walk(body, (instr) => {
      if ("storage" in instr && instr.storage.kind !== "function") resources.array(instr.storage);
    });
  }
  const texts = [...functions].map(([called, func]) => {
    const { params, lines } = printFunction(func, resources, namer.forFunction());
    const result = func.result === VOID ? "" : ` -> ${typeName(func.result)}`;
    const attributes = func === kernel ? `@compute @workgroup_size(${localSize.join(", ")})${sizeAttribute}\n` : "";
    const head = `fn ${resources.functionName(called)}(${(func === kernel ? resources.inputs : params).join(", ")})${result}`;
    return [`${attributes}${head} {`, ...lines, "}"].join("\n");
  });

  const { directives, declarations } = resources.finish(target);
  if ([...functions.values()].some(({ body }) => contains(body, isOnHalfPairs))) directives.push("enable f16;");
  if (kernel.subGroupSize) directives.push("enable subgroup_size_control;");
  if (usesSubgroups) directives.push("enable subgroups;", "diagnostic(off, subgroup_uniformity);");
  const parts = [directives.join("\n"), declarations.join("\n"), ...texts, ...resources.helpers];
  const { bindings, params, records, workgroupBytes } = resources;
  return { code: `${parts.filter(Boolean).join("\n\n")}\n`, entryPoint, bindings, params, records, workgroupBytes };
}
