// Holds the OpenCL C under shaders/builtins/, and compiles each definition when a kernel first needs it.

import { Library } from "../front/library.js";
import { numericOf } from "../front/types.js";
import type { Func } from "../ir/nodes.js";
import { laneOf, type Type } from "../ir/types.js";
import { entry } from "../maps.js";
import { indexDefinitions } from "./definitions.js";

/** The files that any program may need. The modules under ../parts/ add the rest. */
const CORE_FILES = import.meta.glob<string>(["../../../shaders/builtins/{,soft/}*.cl", "!**/images.cl"], {
  query: "?raw",
  import: "default",
  eager: true,
});

const unindexed = Object.values(CORE_FILES);
const index = new Map<string, string[]>();
const overloads = new Map<string, Func>();
let compiler: Library | undefined;

export function addToLibrary(files: readonly string[]): void {
  unindexed.push(...files);
}

function definitionsOf(name: string): readonly string[] {
  if (unindexed.length > 0) indexDefinitions(unindexed.splice(0), index);
  return index.get(name) ?? [];
}

function library(): Library {
  // Only the library's own names are in its scope. A call to a built-in is linked later, to one overload.
  compiler ??= new Library((name) => (name.startsWith("_") ? definitionsOf(name) : []));
  return compiler;
}

/** The library's only function of this name. */
export function libraryFunction(name: string): Func {
  const found = library().overloads(name);
  if (found.length !== 1) throw new Error(`The library has ${found.length} functions named ${name}`);
  return found[0].func();
}

const definitionFor = (name: string, firstParameter: string): string | undefined =>
  definitionsOf(name).find((text) => text.includes(`${name}(${firstParameter} `));

/**
 * The definition of a built-in for this type of first argument. In order, that is one written for the type, for its
 * lanes, for any `lanetype`, or for any `gentype`. Only the first and the last take whole vectors.
 */
export function overloadFor(name: string, type: Type): Func | undefined {
  const [whole, lane] = [type, laneOf(type)].map(numericOf);
  const choices = Object.entries({ [whole.name]: whole, [lane.name]: lane, lanetype: lane, gentype: whole });
  for (const [parameter, gentype] of choices) {
    const text = definitionFor(name, parameter);
    if (!text) continue;
    const typedefs = new Map(Object.entries({ gentype, lanetype: lane }));
    return entry(overloads, `${name} ${gentype.name}`, () => library().compile(text, typedefs));
  }
  return undefined;
}

/** Templates do not count: they serve `half` through `float`. */
export const hasHalfOverload = (name: string): boolean => definitionFor(name, "half") !== undefined;
