// The parts of the launch stage that many programs never need. A page downloads each only when a program does.

import type { BuiltinCall, Func } from "../ir/nodes.js";
import { walk } from "../ir/walk.js";
import type { CompiledProgram } from "../program.js";
import { install, type Part } from "./installed.js";

/** Built-ins that take floating-point values and need none of the math library. Any other is assumed to. */
export const WITHOUT_MATH =
  /^(as_|convert_(?!.*_rt)|v(load|store)|atom|async_|native_|half_|sub_group_|write_image|is|shuffle|select$|f?m(in|ax)$|clamp$|fabs$|dot$)/;
export const EXACT = /^(sqrt|fma$|mad|mix|floor|ceil|trunc|rint|round|copysign|convert_)/;
export const RARE = /^(a(sin|cos|tan)|(sin|cos|tan)h|fmod|rem|erf|[lt]gamma)/;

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
  const on = (kind: RegExp): BuiltinCall[] =>
    math.filter((call) => [call, ...call.args].some(({ type }) => kind.test(type.kind)));
  const [onFloats, onDoubles] = [on(/f16|f32/), on(/f64/)];
  const loads: Promise<Part>[] = [];
  if (onFloats.length > 0 || program.options.exactDivideSqrt) loads.push(import("./float-math.js"));
  if (onFloats.some(({ fn }) => RARE.test(fn))) loads.push(import("./rare-float-math.js"));
  if (onDoubles.length > 0) loads.push(import("./exact-double-math.js"));
  if (onDoubles.some(({ fn }) => !EXACT.test(fn))) loads.push(import("./double-math.js"));
  if (program.kernels.some(({ args }) => args.some(({ kind }) => kind === "image"))) loads.push(import("./images.js"));
  for (const part of await Promise.all(loads)) install(part);
}
