// The entry point `cleat/vite`: an import of a `.cl` file gives its program binary, compiled at build time.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { normalizePath, type Plugin } from "vite";
import { serializeProgram } from "../compiler/binary/index.js";
import { BuildError } from "../compiler/errors.js";
import type { CompiledProgram } from "../compiler/program.js";
import { declarations, declarationsPath } from "./declarations.js";
import { buildOption, compileFile } from "./files.js";

export interface PluginOptions {
  /** Macros, as with `-D`. */
  readonly define?: Readonly<Record<string, string | number>>;
  /** Folders to search for headers, relative to Vite's root. */
  readonly includePaths?: readonly string[];
  /** Other build options, as for `clBuildProgram`. */
  readonly options?: string;
  /** Whether to write `NAME.cl.d.ts` beside each imported file. The default is true. */
  readonly types?: boolean;
}

export default function cleat({
  define = {},
  includePaths = [],
  options = "",
  types = true,
}: PluginOptions = {}): Plugin {
  /** The paths that each failed build looked at. Vite itself watches only what a module that loaded depends on. */
  const failures = new Map<string, Set<string>>();
  return {
    name: "cleat",
    enforce: "pre",
    transform: {
      filter: { id: /\.cl$/ },
      handler(source, id) {
        const words = [
          ...Object.entries(define).map(([name, value]) => buildOption("-D", `${name}=${value}`)),
          ...includePaths.map((path) => buildOption("-I", normalizePath(resolve(this.environment.config.root, path)))),
          options,
        ];
        const paths = new Set([id]);
        failures.delete(id);
        let program: CompiledProgram;
        try {
          program = compileFile(source, id, words, (path, found) => {
            paths.add(normalizePath(resolve(path)));
            if (found) this.addWatchFile(resolve(path));
          });
        } catch (error) {
          failures.set(id, paths);
          throw error instanceof BuildError ? forOverlay(error, id) : error;
        }
        if (program.buildLog) this.warn(program.buildLog);
        if (types && !id.includes("/node_modules/")) writeIfChanged(declarationsPath(id), declarations(program));
        const base64 = Buffer.from(serializeProgram(program)).toString("base64");
        const code = `export default Uint8Array.from(atob("${base64}"), (byte) => byte.charCodeAt(0));`;
        return { code, map: { mappings: "" }, moduleType: "js" };
      },
    },
    hotUpdate({ file }) {
      const { moduleGraph, hot } = this.environment;
      const mended = [...failures].filter(([, paths]) => paths.has(file));
      if (mended.length === 0) return;
      for (const [id] of mended) moduleGraph.onFileChange(id);
      hot.send({ type: "full-reload" });
    },
  };
}

/** Vite shows `message` and links to `loc`. The compiler's stack would only distract. */
function forOverlay({ diagnostics, message }: BuildError, id: string): Error {
  const { file, line, column } = diagnostics.find(({ severity }) => severity === "error") ?? diagnostics[0];
  return Object.assign(new Error(message), { id, loc: { file, line, column }, stack: "" });
}

function writeIfChanged(path: string, text: string): void {
  if (!existsSync(path) || readFileSync(path, "utf8") !== text) writeFileSync(path, text);
}
