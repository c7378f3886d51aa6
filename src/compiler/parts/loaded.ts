// The parts that have arrived. Compiling is synchronous, so load.ts fetches what a program needs beforehand.

import table from "virtual:library/table";
import type { Expander, Expanders } from "../builtins/site.js";
import type { CodeParts } from "./code.js";

export const loadedCode: Partial<CodeParts> = {};
/** Each part's precompiled functions, in hexadecimal. */
export const loadedLibrary: Record<string, string | undefined> = {};

export class MissingPart extends Error {
  override name = "MissingPart";

  constructor(readonly part: string) {
    super(`The compiler's part '${part}' is not loaded`);
  }
}

export function codePart<Name extends keyof CodeParts>(name: Name): CodeParts[Name] {
  const code = loadedCode[name];
  if (!code) throw new MissingPart(name);
  return code;
}

const expanderParts = new Map(
  Object.entries(table).flatMap(([part, { expanders }]) => expanders.map((name) => [name, part as keyof CodeParts])),
);

/** The expander of a built-in, if it is in a part. */
export function partExpander(name: string): Expander | undefined {
  const part = expanderParts.get(name);
  return part && (codePart(part) as { expanders?: Expanders }).expanders?.[name];
}
