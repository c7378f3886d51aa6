// Checks what a caller gives with a source, the same way for every entry point.

import { CLError } from "./errors.js";
import type { CompileSettings } from "./front/compile.js";
import { checkRecord, describe, type Form, meaning } from "./usage.js";

export const MACROS = meaning("Give macros in 'options', as \"-DN=7\".", "define defines macros");

export const COMPILE: Form = {
  keys: ["options", "headers", "readHeader", "fileName"],
  lookAlikes: {
    ...MACROS,
    ...meaning("options", "flags buildOptions compilerOptions"),
    ...meaning("headers", "include includes includePaths files"),
    ...meaning("fileName", "file"),
  },
};

export function checkOptionString(options: unknown): void {
  if (typeof options === "string") return;
  const message = `The build options are ${describe(options)}. Pass one string, such as "-DN=7 -Werror".`;
  throw new CLError("CL_INVALID_BUILD_OPTIONS", message);
}

/** Gives a copy of the settings, which the caller's later changes do not reach. */
export function checkBuild(call: string, source: unknown, given: CompileSettings): CompileSettings {
  const { options = "", headers, fileName, readHeader } = given;
  const check = (value: unknown, type: string, what: string): void => {
    if (typeof value === type) return;
    throw new CLError("CL_INVALID_VALUE", `${call}: ${what} must be a ${type}, but is ${describe(value)}.`);
  };
  check(source, "string", "the source");
  check(fileName ?? "", "string", "the fileName");
  if (readHeader) check(readHeader, "function", "readHeader");
  const texts = { ...checkRecord(headers ?? {}, `${call}: the headers`, '{ "name.h": text }') };
  for (const [name, text] of Object.entries(texts)) check(text, "string", `the header '${name}'`);
  checkOptionString(options);
  function readChecked(path: string): string | undefined {
    const text = readHeader?.(path) ?? undefined;
    if (text !== undefined) check(text, "string", `what readHeader gives for '${path}'`);
    return text;
  }
  return { options, headers: texts, fileName, readHeader: readHeader ? readChecked : undefined };
}
