// The parts of the launch stage that many programs never need. A page downloads each only when a program does.

import type { BuiltinCall, Func, Instr } from "../ir/nodes.js";
import { isFloat, isInteger, isLong } from "../ir/types.js";
import { walk } from "../ir/walk.js";
import type { CompiledProgram } from "../program.js";
import { install, type Part } from "./installed.js";

const PARTS = {
  float: () => import("./float.js"),
  exact_float: () => import("./exact-float.js"),
  rare_float: () => import("./rare-float.js"),
  exact_double: () => import("./exact-double.js"),
  double: () => import("./double.js"),
  long: () => import("./long.js"),
  subgroups: () => import("./subgroups.js"),
  images: () => import("./images.js"),
} satisfies Record<string, () => Promise<Part>>;
type PartName = keyof typeof PARTS;

/** Built-ins that need no part for any floating-point type. */
const WITHOUT_MATH =
  /^(as_|convert_(?!.*_rt)|v(load|store)|atom|async_|prefetch|native_|sub_group_|is|shuffle|(bit)?select|f?m(in|ax)$|clamp|fabs|copysign|sign|(smooth)?step|degrees|radians|dot|cross)|_image/;
/** For `float` these are instructions, or are built on them. */
const INSTRUCTION = /^(convert_|mad|mix|floor|ceil|trunc|rint|(half_)?r?sqrt|(fast_)?(length|distance|normalize))/;
/** For `float`, a name in neither of these two lists is in exact-float/. */
const COMMON = /^(half_)?(exp|log(?!b)|pow|rootn|(sin|cos|tan)(pi|cos)?$|divide|recip)/;
const RARE = /^(a(sin|cos|tan)|(sin|cos|tan)h|fmod|rem|erf|[lt]gamma)/;
/** For `double` these are in exact-double/, or are built on it. */
const EXACT =
  /^(convert_|mad|mix|floor|ceil|trunc|rint|round|sqrt|fma|fdim|fmod|rem|modf|fract|frexp|ldexp|i?logb|nan|nextafter|m(ax|in)mag|(fast_)?(length|distance))/;

function mathPartsFor({ fn, type, args }: BuiltinCall): PartName[] {
  if (WITHOUT_MATH.test(fn)) return [];
  const kinds = [type.kind, ...args.map((arg) => arg.type.kind)];
  if (kinds.includes("f64")) return EXACT.test(fn) ? ["exact_double"] : ["exact_double", "double"];
  if (INSTRUCTION.test(fn) || !(kinds.includes("f32") || kinds.includes("f16"))) return [];
  if (COMMON.test(fn) && !kinds.includes("f16")) return ["float"];
  return RARE.test(fn) ? ["float", "exact_float", "rare_float"] : ["float", "exact_float"];
}

function needsLongPart(instr: Instr): boolean {
  const types = [instr.type, ...instr.args.map(({ type }) => type)];
  if (instr.op === "div" || instr.op === "rem") return isLong(instr.type);
  if (instr.op !== "convert" && instr.op !== "builtin") return false;
  // A word is rounded in a chosen direction as a `long`.
  const isDirected = instr.op === "builtin" && instr.fn.includes("_rt") && isInteger(types[1]);
  return types.some(isFloat) && (isDirected || types.some(isLong));
}

export function partsFor({ kernels, options }: CompiledProgram): Set<PartName> {
  const parts = new Set<PartName>();
  if (options.exactDivideSqrt) parts.add("float").add("exact_float");
  if (kernels.some(({ args }) => args.some(({ kind }) => kind === "image"))) parts.add("images");
  const funcs = new Set<Func>(kernels.map(({ func }) => func));
  for (const { body } of funcs) {
    walk(body, (instr) => {
      if (instr.op === "call") funcs.add(instr.callee);
      if (needsLongPart(instr)) parts.add("long");
      if (instr.op !== "builtin") return;
      if (instr.fn.includes("sub_group")) parts.add("subgroups");
      for (const part of mathPartsFor(instr)) parts.add(part);
    });
  }
  return parts;
}

/** Must finish before `compileShader` is given this program, unless `installAllParts` has been called. */
export async function loadPartsFor(program: CompiledProgram): Promise<void> {
  for (const part of await Promise.all([...partsFor(program)].map((name) => PARTS[name]()))) install(part);
}
