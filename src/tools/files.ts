// Compiles a source whose headers are on disk.

import { existsSync, readFileSync, statSync } from "node:fs";
import { compileProgram } from "../compiler/front/compile.js";
import type { CompiledProgram } from "../compiler/program.js";
import { SUPPLIED_HEADERS } from "../compiler/supplied-headers.js";

/** A flag and its value for a string of build options. Only spaces are quoted, since a quoted part cannot end in `\`. */
export function buildOption(flag: string, value: string): string {
  return `${flag} ${value.replaceAll('"', '\\"').replace(/\\*\s+|^$/g, '"$&"')}`;
}

export interface FileSettings {
  readonly fileName: string;
  readonly options: readonly string[];
  /** What the user of this tool should do about a missing header. */
  readonly headerAdvice: string;
  /** Hears of every path that an `#include` tries, with whether the file is there. */
  onLookup(path: string, found: boolean): void;
}

export function compileFile(source: string, { options, onLookup, ...settings }: FileSettings): CompiledProgram {
  function readHeader(path: string): string | undefined {
    const found = existsSync(path) && statSync(path).isFile();
    onLookup(path, found);
    return found ? readFileSync(path, "utf8") : undefined;
  }
  return compileProgram(source, {
    ...settings,
    options: options.join(" "),
    readHeader,
    suppliedHeaders: SUPPLIED_HEADERS,
  });
}
