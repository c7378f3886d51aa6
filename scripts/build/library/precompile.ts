// Compiles shaders/builtins to IR, part by part, and makes the table of what each part holds and needs.

import { encode } from "../../../src/compiler/binary/codec.js";
import { FUNCS } from "../../../src/compiler/binary/schema.js";
import { catalog } from "../../../src/compiler/front/builtins/catalog.js";
import { Library } from "../../../src/compiler/front/library.js";
import { type NumericType, numeric, type ScalarName } from "../../../src/compiler/front/types.js";
import type { Func } from "../../../src/compiler/ir/nodes.js";
import { calleesFirst } from "../../../src/compiler/ir/procedures.js";
import { VOID } from "../../../src/compiler/ir/types.js";
import { walk } from "../../../src/compiler/ir/walk.js";
import { addTo } from "../../../src/compiler/maps.js";
import { ALL_CODE } from "../../../src/compiler/parts/all-code.js";
import { functionKey, type PartEntry, type PartTable, referenceName } from "../../../src/compiler/parts/table.js";
import { indexDefinitions } from "./definitions.js";

export interface PrecompiledLibrary {
  readonly table: PartTable;
  /** Each part's functions, in hexadecimal, which compresses better than Base64. */
  readonly encoded: Record<string, string>;
}

const FOLDER = "../../../shaders/builtins/";
const FILES = import.meta.glob<string>("../../../shaders/builtins/**/*.cl", {
  query: "?raw",
  import: "default",
  eager: true,
});
const DEFINITIONS = indexDefinitions(Object.values(FILES));

const INTEGERS: ScalarName[] = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"];

const isTemplate = (text: string): boolean => /\b(gen|lane)type\b/.test(text);

/**
 * The types that a template is compiled for: those of the built-in that it defines, and else every integer. It leaves
 * out `half`, which is served through `float`, and any type that has a definition of its own.
 */
function instancesOf(name: string, text: string): NumericType[] {
  // A prefix such as `__fast_` marks another form of the same built-in.
  const builtin = name.startsWith("__builtin_") ? undefined : catalog().get(name.replace(/^__[a-z]+_/, ""));
  const takesVectors = text.includes(`${name}(gentype `);
  const types = (builtin ?? [{ scalars: INTEGERS, lanes: [1] }]).flatMap(({ scalars, lanes }) =>
    scalars
      .filter((scalar) => scalar !== "half")
      .flatMap((scalar) => (takesVectors ? lanes : [1]).map((count) => numeric(scalar, count))),
  );
  const isWritten = (type: NumericType): boolean =>
    !!DEFINITIONS.get(name)?.some((other) => other.includes(`${name}(${type.name} `));
  return [...new Set(types)].filter((type) => !isWritten(type));
}

function compileDefinitions(library: Library, name: string, texts: readonly string[]): Func[] {
  if (name.startsWith("_") && !texts.some(isTemplate)) return library.overloads(name).map(({ func }) => func());
  const instantiate = (text: string): Func[] =>
    instancesOf(name, text).map((gentype) =>
      library.compile(text, new Map(Object.entries({ gentype, lanetype: numeric(gentype.scalar) }))),
    );
  return texts.flatMap((text) => (isTemplate(text) ? instantiate(text) : library.compile(text)));
}

const keyOf = ({ name, params }: Func): string => functionKey(name, params[0]?.type);

/** Every function of the library, by part, with callees first. */
function compileParts(): Map<string, Func[]> {
  // Only the library's own names are in its scope. A call to a built-in is linked later, to one overload.
  const library = new Library((name) => (name.startsWith("_") ? (DEFINITIONS.get(name) ?? []) : []));
  const partOf = new Map<Func, string>();
  for (const [path, source] of Object.entries(FILES)) {
    const [part] = path.slice(FOLDER.length).split(/[/.]/);
    for (const [name, texts] of indexDefinitions([source])) {
      try {
        for (const func of compileDefinitions(library, name, texts)) partOf.set(func, part);
      } catch (cause) {
        throw new Error(`shaders/builtins/${path.slice(FOLDER.length)}, in ${name}: ${(cause as Error).message}`);
      }
    }
  }
  const parts = new Map<string, Func[]>();
  for (const func of calleesFirst([...partOf.keys()])) addTo(parts, partOf.get(func) as string, func);
  return parts;
}

/** Drops the places in the library's source, which mean nothing to a user, and refers to other parts by name. */
function detach(func: Func, referenceTo: (callee: Func) => Func): void {
  Object.assign(func, { at: undefined });
  walk(func.body, (instr) => {
    if ("at" in instr) Object.assign(instr, { at: undefined });
    if (instr.op === "call") Object.assign(instr, { callee: referenceTo(instr.callee) });
  });
}

export function precompile(): PrecompiledLibrary {
  const parts = compileParts();
  const references = new Map<Func, { part: string; reference: Func }>();
  for (const [part, funcs] of parts) {
    for (const [index, func] of funcs.entries()) {
      references.set(func, {
        part,
        reference: { name: referenceName(part, index), params: [], result: VOID, body: [] },
      });
    }
  }
  const table: Record<string, PartEntry> = {};
  const encoded: Record<string, string> = {};
  for (const [part, funcs] of parts) {
    const needs = new Set<string>();
    for (const func of funcs) {
      detach(func, (callee) => {
        const home = references.get(callee);
        if (!home || home.part === part) return callee;
        needs.add(home.part);
        return home.reference;
      });
    }
    table[part] = { functions: funcs.map(keyOf), expanders: [], needs: [...needs] };
    encoded[part] = Buffer.from(encode(FUNCS, funcs)).toString("hex");
  }
  for (const [part, code] of Object.entries(ALL_CODE)) {
    table[part] ??= { functions: [], expanders: [], needs: [] };
    table[part].expanders.push(...Object.keys("expanders" in code ? code.expanders : {}));
  }
  return { table, encoded };
}
