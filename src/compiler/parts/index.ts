// The parts of the launch stage that many programs never need. A page downloads each only when a program does.

import type { BuiltinCall, Func } from "../ir/nodes.js";
import { walk } from "../ir/walk.js";
import type { CompiledProgram } from "../program.js";
import { install, type Part } from "./installed.js";

const PARTS = {
  float: () => import("./float-math.js"),
  rare_float: () => import("./rare-float-math.js"),
  exact_double: () => import("./exact-double-math.js"),
  double: () => import("./double-math.js"),
  images: () => import("./images.js"),
} satisfies Record<string, () => Promise<Part>>;
type PartName = keyof typeof PARTS;

/** Built-ins that need no part for any floating-point type. A name in none of these lists gets the common parts. */
const WITHOUT_MATH =
  /^(as_|convert_(?!.*_rt)|v(load|store)|atom|async_|prefetch|native_|sub_group_|is|shuffle|(bit)?select|f?m(in|ax)$|clamp|fabs|copysign|sign|(smooth)?step|degrees|radians|dot|cross)|_image/;
/** For `float` these are instructions, or are built on them. */
const INSTRUCTION = /^(convert_|mad|mix|floor|ceil|trunc|rint|(half_)?r?sqrt|(fast_)?(length|distance|normalize))/;
const RARE = /^(a(sin|cos|tan)|(sin|cos|tan)h|fmod|rem|erf|[lt]gamma)/;
/** For `double` these are in exact.cl, or are built on it. */
const EXACT =
  /^(convert_|mad|mix|floor|ceil|trunc|rint|round|sqrt|fma|fdim|fmod|rem|modf|fract|frexp|ldexp|i?logb|nan|nextafter|m(ax|in)mag|(fast_)?(length|distance))/;

function partsForCall({ fn, type, args }: BuiltinCall): PartName[] {
  if (WITHOUT_MATH.test(fn)) return [];
  const kinds = [type.kind, ...args.map((arg) => arg.type.kind)];
  if (kinds.includes("f64")) return EXACT.test(fn) ? ["exact_double"] : ["exact_double", "double"];
  if (INSTRUCTION.test(fn) || !(kinds.includes("f32") || kinds.includes("f16"))) return [];
  return RARE.test(fn) ? ["float", "rare_float"] : ["float"];
}

export function partsFor({ kernels, options }: CompiledProgram): Set<PartName> {
  const parts = new Set<PartName>();
  if (options.exactDivideSqrt) parts.add("float");
  if (kernels.some(({ args }) => args.some(({ kind }) => kind === "image"))) parts.add("images");
  const funcs = new Set<Func>(kernels.map(({ func }) => func));
  for (const { body } of funcs) {
    walk(body, (instr) => {
      if (instr.op === "call") funcs.add(instr.callee);
      if (instr.op === "builtin") for (const part of partsForCall(instr)) parts.add(part);
    });
  }
  return parts;
}

/** Must finish before `compileShader` is given this program, unless `installAllParts` has been called. */
export async function loadPartsFor(program: CompiledProgram): Promise<void> {
  for (const part of await Promise.all([...partsFor(program)].map((name) => PARTS[name]()))) install(part);
}
