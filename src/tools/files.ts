// Compiles a source whose headers are on disk.

import { existsSync, readFileSync, statSync } from "node:fs";
import { compileProgram } from "../compiler/front/compile.js";
import type { CompiledProgram } from "../compiler/program.js";

/** A flag and its value for a string of build options. Only spaces are quoted, since a quoted part cannot end in `\`. */
export function buildOption(flag: string, value: string): string {
  return `${flag} ${value.replaceAll('"', '\\"').replace(/\\*\s+|^$/g, '"$&"')}`;
}

/** `onLookup` hears of every path that an `#include` tries, with whether the file is there. */
export function compileFile(
  source: string,
  fileName: string,
  options: readonly string[],
  onLookup?: (path: string, found: boolean) => void,
): CompiledProgram {
  function readHeader(path: string): string | undefined {
    const found = existsSync(path) && statSync(path).isFile();
    onLookup?.(path, found);
    return found ? readFileSync(path, "utf8") : undefined;
  }
  return compileProgram(source, { fileName, options: options.join(" "), readHeader });
}
