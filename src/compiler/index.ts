// The entry point `cleat/compiler`: source to binaries and WGSL, with no GPU and no DOM.

import { deserializeProgram } from "./binary/read.js";
import { COMPILE, checkBuild } from "./build-settings.js";
import { type CompiledUnit, compileUnit as compileOneUnit, compileProgram } from "./front/compile.js";
import { describe, type OfflineProgram } from "./offline.js";
import { SUPPLIED_HEADERS } from "./supplied-headers.js";
import { checkSettings } from "./usage.js";

export { BuildError, CLError, type CLErrorCode, type Diagnostic } from "./errors.js";
export type { CompiledUnit } from "./front/compile.js";
export type { ArgumentDescription, KernelDescription, OfflineProgram, WgslSettings } from "./offline.js";
export type { HostField, HostType } from "./program.js";

export interface CompileSettings {
  /** As for `clBuildProgram`. */
  readonly options?: string;
  /** The text of each header, by path. */
  readonly headers?: Record<string, string>;
  /** Names the source in diagnostics, and is where a relative `#include` starts. */
  readonly fileName?: string;
  /** What the error for a missing header tells the user to do. */
  readonly headerAdvice?: string;
  /** Asked for each path that `headers` lacks. Returns undefined if there is no such file. */
  readHeader?(path: string): string | undefined;
}

const SETTINGS = { ...COMPILE, keys: [...COMPILE.keys, "headerAdvice"] };

const checked = (call: string, source: string, given: CompileSettings | undefined) => ({
  ...checkBuild(call, source, checkSettings(given, `${call}: the settings`, SETTINGS)),
  headerAdvice: given?.headerAdvice,
  suppliedHeaders: SUPPLIED_HEADERS,
});

/** Throws a `BuildError` if the source does not build. */
export function compile(source: string, settings?: CompileSettings): OfflineProgram {
  return describe(compileProgram(source, checked("compile", source, settings)));
}

/** Checks one of a program's several source files. `compile` takes the `text` of them all, joined. */
export function compileUnit(source: string, settings?: CompileSettings): CompiledUnit {
  return compileOneUnit(source, checked("compileUnit", source, settings));
}

/** Opens what `binary()` gave, here or on a `Program`. Throws `CL_INVALID_BINARY` if it is damaged. */
export function openBinary(binary: Uint8Array): OfflineProgram {
  return describe(deserializeProgram(binary));
}
