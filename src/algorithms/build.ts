// Builds the algorithms' OpenCL C with the macros and the user's text that specialise it.

import elementTypes from "../../shaders/algorithms/element_types.cl?raw";
import type { Context, Program } from "../index.js";
import type { ElementType } from "./checks.js";

/** A macro that is `false` or absent is left undefined. */
export type Macros = Record<string, string | number | boolean | undefined>;

/** Names and their types. */
export type Declarations = readonly (readonly [name: string, type: string])[];

export function defineMacros(macros: Macros): string {
  return Object.entries(macros)
    .filter(([, value]) => value !== undefined && value !== false)
    .map(([name, value]) => `#define ${name} ${value === true ? 1 : value}\n`)
    .join("");
}

/** It follows the user's preamble, where a macro of the same name would silently change the algorithm. */
function settingsHeader(macros: Macros): string {
  const names = Object.keys(macros).map((macro) => macro.split("(")[0]);
  const guards = names.map((name) => `#ifdef ${name}\n#error the macro ${name} is reserved; rename yours\n#endif\n`);
  return guards.join("") + defineMacros(macros);
}

/** A macro that applies its parameter to each declaration's type and name. */
export const listMacro = (macro: string, list: Declarations): Macros => ({
  [`${macro}(__each)`]: list.map(([name, type]) => `__each(${type}, ${name})`).join(" "),
});

const MOST_KEPT_PROGRAMS = 64;
/** Pipelines belong to a program, so a second tree or sort with the same settings starts at once. */
const keptPrograms = new WeakMap<Context, Map<string, Promise<Program>>>();

export function build(
  context: Context,
  fileName: string,
  source: string,
  macros: Macros,
  headers: Record<string, string>,
): Promise<Program> {
  // These kernels gain nothing from constant sizes, so more shaders would only cost build time.
  const settings = { fileName, specialize: false, headers: { ...headers, "settings.h": settingsHeader(macros) } };
  const key = JSON.stringify(settings);
  const kept = keptPrograms.get(context) ?? new Map<string, Promise<Program>>();
  const program = kept.get(key) ?? context.buildProgram(source, settings);
  keptPrograms.set(context, kept.set(key, program));
  const [oldest] = kept.keys();
  if (kept.size > MOST_KEPT_PROGRAMS) kept.delete(oldest);
  return program;
}

/** What the compiler makes of `type`, and then of each input's type. A typedef has the name of the type behind it. */
export async function resolveTypes(
  context: Context,
  preamble: string,
  type: string,
  inputs: Declarations = [],
): Promise<ElementType[]> {
  const macros = { ELEMENT_TYPE: type, ...listMacro("INPUTS", inputs) };
  const program = await build(context, "element_types.cl", elementTypes, macros, { preamble });
  return program.createKernel("element_types").args.map((arg) => ({ name: arg.type, bytes: arg.byteLength }));
}
