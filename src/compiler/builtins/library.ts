// The built-in library: the OpenCL C under shaders/builtins/, compiled to IR when the package is built.

import table from "virtual:library/table";
import { decode } from "../binary/codec.js";
import { FUNCS } from "../binary/schema.js";
import type { Func } from "../ir/nodes.js";
import { laneOf, type Type, typeOf } from "../ir/types.js";
import { walk } from "../ir/walk.js";
import { addTo, entry } from "../maps.js";
import { loadedLibrary, MissingPart } from "../parts/loaded.js";
import { functionKey } from "../parts/table.js";

interface Place {
  readonly key: string;
  readonly part: string;
  readonly index: number;
}

const placesByName = new Map<string, Place[]>();
for (const [part, { functions }] of Object.entries(table)) {
  for (const [index, key] of functions.entries()) addTo(placesByName, key.split("(")[0], { key, part, index });
}

const decodedParts = new Map<string, readonly Func[]>();
const resolved = new WeakSet<Func>();

const fromHex = (text: string): Uint8Array =>
  new Uint8Array(text.length / 2).map((_, index) => Number.parseInt(text.slice(2 * index, 2 * index + 2), 16));

/** Decodes it once. Its functions' calls into other parts are not yet resolved. */
export function decodePart(part: string): readonly Func[] {
  const encoded = loadedLibrary[part];
  if (encoded === undefined) throw new MissingPart(part);
  return entry(decodedParts, part, () => decode(FUNCS, fromHex(encoded)));
}

function functionAt(part: string, index: number): Func {
  const func = decodePart(part)[index];
  resolveCalls(func);
  return func;
}

/** Puts the real callee in place of each reference to another part. Nothing else has seen the function yet. */
function resolveCalls(func: Func): void {
  if (resolved.has(func)) return;
  walk(func.body, (instr) => {
    if (instr.op !== "call") return;
    const [part, index] = instr.callee.name.split("#");
    if (index) Object.assign(instr, { callee: functionAt(part, Number(index)) });
    else resolveCalls(instr.callee);
  });
  resolved.add(func);
}

export const functionsOfPart = (part: string): Func[] => table[part].functions.map((_, i) => functionAt(part, i));

/** The library's only function of this name. */
export function libraryFunction(name: string): Func {
  const found = placesByName.get(name) ?? [];
  if (found.length !== 1) throw new Error(`The library has ${found.length} functions named ${name}`);
  return functionAt(found[0].part, found[0].index);
}

const placeOf = (name: string, firstParameter: Type): Place | undefined =>
  placesByName.get(name)?.find(({ key }) => key === functionKey(name, firstParameter));

/** The definition of a built-in for this type of first argument, or else for one lane of it. */
export function overloadFor(name: string, type: Type): Func | undefined {
  const place = placeOf(name, type) ?? placeOf(name, laneOf(type));
  return place && functionAt(place.part, place.index);
}

/** Templates do not count: they serve `half` through `float`. */
export const hasHalfOverload = (name: string): boolean => placeOf(name, typeOf("f16")) !== undefined;
