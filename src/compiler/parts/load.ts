// Downloads the parts that a program needs. It learns which by trying each built-in's own expander, so there is no
// list of names to keep in step with them.

import libraryLoaders from "virtual:library/loaders";
import table from "virtual:library/table";
import { decodePart, functionsOfPart } from "../builtins/library.js";
import { expandBuiltin } from "../builtins/link.js";
import { downloaded } from "../download.js";
import { Builder, parameter } from "../ir/builder.js";
import type { Body } from "../ir/nodes.js";
import { type Type, typeNamed } from "../ir/types.js";
import type { CodeOptions } from "../program.js";
import { giveWay } from "../slices.js";
import type { Target } from "../target.js";
import { CODE_LOADERS, type CodeParts } from "./code.js";
import { loadedCode, loadedLibrary, MissingPart } from "./loaded.js";
import { type NeededCall, type Needs, NeedsFinder } from "./needs.js";

async function loadPart(name: string): Promise<void> {
  const fetching = Promise.all([CODE_LOADERS[name as keyof CodeParts]?.(), libraryLoaders[name]?.()]);
  const [code, library] = await downloaded(`the compiler's part '${name}'`, fetching);
  if (code) Object.assign(loadedCode, { [name]: code });
  if (library) loadedLibrary[name] = library.default;
}

/** Loads these parts, and those whose functions they call. */
export async function loadParts(names: Iterable<string>): Promise<void> {
  const all = new Set(names);
  for (const name of all) for (const needed of table[name].needs) all.add(needed);
  await Promise.all([...all].map(loadPart));
  for (const name of all) {
    await giveWay();
    if (libraryLoaders[name]) decodePart(name);
  }
}

function expansionOf({ fn, signature, ...types }: NeededCall, target: Target, options: CodeOptions): Body {
  const b = new Builder();
  const args = types.args.map((name, index) => parameter(index, typeNamed(name) as Type, "operand"));
  const call = { op: "builtin", fn, signature, type: typeNamed(types.type) as Type, args } as const;
  return b.collect(() => void expandBuiltin(b, call, args, { target, options, costOf: () => 0 }));
}

/** Must finish before `compileShader` is given the program, unless `installAllParts` has been called. */
export async function loadPartsFor(needs: Needs, target: Target, options: CodeOptions): Promise<void> {
  const finder = new NeedsFinder(options, needs);
  if (target.testing.validate) needs.parts.add("checks");
  if (target.hot) needs.parts.add("hot");
  const met = new Set<string | NeededCall>();
  const meet = (need: string | NeededCall): void => {
    if (typeof need === "string") for (const func of functionsOfPart(need)) finder.addFunc(func);
    else finder.addBody(expansionOf(need, target, options));
  };
  const missing = new Set<string>();
  // Meeting one need may find others, so this goes round until none is left.
  while (met.size < needs.parts.size + needs.calls.size) {
    const unmet = [...needs.parts, ...needs.calls.values()].filter((each) => !met.has(each));
    await loadParts([...needs.parts, ...missing]);
    for (const need of unmet) {
      await giveWay();
      try {
        meet(need);
      } catch (error) {
        // Any other error is for the launch to report, with the call's place in the source.
        if (error instanceof MissingPart) {
          missing.add(error.part);
          continue;
        }
      }
      met.add(need);
    }
  }
  // Emulation and a program's own functions are what make a shader huge.
  const mayBeHuge = ["soft", "long", "procedures"].some((part) => needs.parts.has(part));
  if (mayBeHuge && Number.isFinite(target.tuning.mostInlinedSize)) await loadParts(["software"]);
}
