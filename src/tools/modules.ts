// Turns a `.cl` file into a JavaScript module whose default export is its program binary, for any bundler.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { serializeProgram } from "../compiler/binary/index.js";
import { checkOptionString } from "../compiler/build-settings.js";
import { CLError } from "../compiler/errors.js";
import { checkRecord, checkSettings, describe, type Form, meaning } from "../compiler/usage.js";
import { declarations, declarationsPath } from "./declarations.js";
import { buildOption, compileFile } from "./files.js";

export interface PluginOptions {
  /** Macros, as with `-D`. */
  readonly define?: Readonly<Record<string, string | number>>;
  /** Folders to search for headers, relative to the project's root. */
  readonly includePaths?: readonly string[];
  /** Other build options, as for `clBuildProgram`. */
  readonly options?: string;
  /** Whether to write `NAME.cl.d.ts` beside each imported file. The default is true. */
  readonly types?: boolean;
}

export const SOURCE_FILE = /\.[cC][lL]$/;

const OPTIONS: Form = {
  keys: ["define", "includePaths", "options", "types"],
  lookAlikes: {
    ...meaning("define", "macros definitions"),
    ...meaning("includePaths", "include includes includeDirs headers"),
    ...meaning("options", "flags buildOptions compilerOptions"),
    ...meaning("types", "dts declarations"),
  },
};

export function checkPluginOptions(given: PluginOptions | undefined): Required<PluginOptions> {
  const what = "The cleat plugin's options";
  const { define = {}, includePaths = [], options = "", types = true } = checkSettings(given, what, OPTIONS);
  const refuse = (key: string, value: unknown, form: string): never => {
    throw new CLError("CL_INVALID_VALUE", `${what}: ${key} is ${describe(value)}. Pass ${form}.`);
  };
  checkOptionString(options);
  for (const [name, value] of Object.entries(checkRecord(define, `${what}: define`, "{ N: 7 }"))) {
    if (value === undefined || typeof value === "object") refuse(`define.${name}`, value, "a string or a number");
  }
  if (!Array.isArray(includePaths)) refuse("includePaths", includePaths, 'a list, such as ["include"]');
  return { define, includePaths, options, types };
}

export interface SourceFile {
  readonly path: string;
  readonly source: string;
  /** Where `includePaths` start. */
  readonly root: string;
  /** Hears of every path that an `#include` tries. */
  onLookup(path: string, found: boolean): void;
}

/** Also writes the file's declarations. Throws a `BuildError` if it does not build. */
export function compileModule(
  { path, source, root, onLookup }: SourceFile,
  { define, includePaths, options, types }: Required<PluginOptions>,
): { readonly code: string; readonly buildLog: string } {
  const program = compileFile(source, {
    fileName: path,
    options: [
      ...Object.entries(define).map(([name, value]) => buildOption("-D", `${name}=${value}`)),
      ...includePaths.map((folder) => buildOption("-I", resolve(root, folder).replaceAll("\\", "/"))),
      options,
    ],
    headerAdvice: "add its folder to the cleat plugin's 'includePaths'",
    onLookup: (header, found) => onLookup(resolve(header), found),
  });
  if (types && !/[/\\]node_modules[/\\]/.test(path)) writeIfChanged(declarationsPath(path), declarations(program));
  const base64 = Buffer.from(serializeProgram(program)).toString("base64");
  const code = `export default Uint8Array.from(atob("${base64}"), (byte) => byte.charCodeAt(0));`;
  return { code, buildLog: program.buildLog };
}

function writeIfChanged(path: string, text: string): void {
  if (!existsSync(path) || readFileSync(path, "utf8") !== text) writeFileSync(path, text);
}
