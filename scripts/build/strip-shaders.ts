// Shrinks the device code of the built-in library and of the runtime for the published package.

import { readFile } from "node:fs/promises";
import type { Plugin } from "vite";

const LITERAL_OR_COMMENT = /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\/.*|\/\*[\s\S]*?\*\//g;

/** Drops comments and blank lines. An indented line keeps one space, so that only definitions start at column 0. */
export function stripSource(source: string): string {
  return source
    .replace(LITERAL_OR_COMMENT, (_, literal?: string) => literal ?? " ")
    .replace(/^[ \t]+/gm, " ")
    .replace(/\s*\n/g, "\n")
    .replace(/^\n/, "");
}

export function stripShaders(): Plugin {
  return {
    name: "strip-shaders",
    apply: "build",
    enforce: "pre",
    load: {
      filter: { id: /\/shaders\/(builtins|runtime)\/.*\.(cl|wgsl)\?raw$/ },
      async handler(id) {
        const source = await readFile(id.replace(/\?raw$/, ""), "utf8");
        return `export default ${JSON.stringify(stripSource(source))};`;
      },
    },
  };
}
