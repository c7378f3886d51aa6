// Builds the algorithms' OpenCL C with the macros and the user's text that specialise it.

import elementSizes from "../../shaders/algorithms/element_sizes.cl?raw";
import type { Context, Program } from "../index.js";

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

/** The body of a macro that applies its parameter `F` to each declaration. */
export const forEachDeclaration = (list: Declarations): string =>
  list.map(([name, type]) => `F(${type}, ${name})`).join(" ");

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
  const settings = { fileName, specialize: false, headers: { ...headers, "settings.h": defineMacros(macros) } };
  const key = JSON.stringify(settings);
  const kept = keptPrograms.get(context) ?? new Map<string, Promise<Program>>();
  const program = kept.get(key) ?? context.buildProgram(source, settings);
  keptPrograms.set(context, kept.set(key, program));
  const [oldest] = kept.keys();
  if (kept.size > MOST_KEPT_PROGRAMS) kept.delete(oldest);
  return program;
}

/** The size in bytes of `type`, and then of each input's type. */
export async function measureTypes(
  context: Context,
  preamble: string,
  type: string,
  inputs: Declarations = [],
): Promise<number[]> {
  const macros = { ELEMENT_TYPE: type, "INPUTS(F)": forEachDeclaration(inputs) };
  const program = await build(context, "element_sizes.cl", elementSizes, macros, { preamble });
  return program.createKernel("element_sizes").args.map((arg) => arg.byteLength);
}
