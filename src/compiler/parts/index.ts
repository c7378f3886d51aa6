// The parts of the launch stage that many programs never need. A page downloads each only when a program does.

import type { BuiltinCall, Func } from "../ir/nodes.js";
import { walk } from "../ir/walk.js";
import type { CompiledProgram } from "../program.js";
import { install, type Part } from "./installed.js";

/** Built-ins that take floating-point values and need none of the math library. Any other is assumed to. */
const WITHOUT_MATH =
  /^(as_|convert_(?!.*_rt)|v(load|store)|atom|async_|native_|half_|sub_group_|write_image|is|shuffle|select$|f?m(in|ax)$|clamp$|fabs$|dot$)/;

function builtinCalls(program: CompiledProgram): BuiltinCall[] {
  const calls: BuiltinCall[] = [];
  const funcs = new Set<Func>(program.kernels.map(({ func }) => func));
  for (const { body } of funcs) {
    walk(body, (instr) => {
      if (instr.op === "call") funcs.add(instr.callee);
      if (instr.op === "builtin") calls.push(instr);
    });
  }
  return calls;
}

/** Must finish before `compileShader` is given this program, unless `installAllParts` has been called. */
export async function loadPartsFor(program: CompiledProgram): Promise<void> {
  const math = builtinCalls(program).filter(({ fn }) => !WITHOUT_MATH.test(fn));
  const kinds = new Set(math.flatMap(({ type, args }) => [type.kind, args[0]?.type.kind]));
  const loads: Promise<Part>[] = [];
  if (kinds.has("f16") || kinds.has("f32") || program.options.exactDivideSqrt) loads.push(import("./float-math.js"));
  if (kinds.has("f64")) loads.push(import("./double-math.js"));
  if (program.kernels.some(({ args }) => args.some(({ kind }) => kind === "image"))) loads.push(import("./images.js"));
  for (const part of await Promise.all(loads)) install(part);
}
