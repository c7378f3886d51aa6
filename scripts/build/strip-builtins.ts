// Shrinks the built-in library's source for the published package.

import { readFile } from "node:fs/promises";
import type { Plugin } from "vite";

const LITERAL_OR_COMMENT = /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\/.*|\/\*[\s\S]*?\*\//g;

/** An indented line keeps one space, because the linker finds definitions by their start at column 0. */
export function stripSource(source: string): string {
  return source
    .replace(LITERAL_OR_COMMENT, (_, literal?: string) => literal ?? " ")
    .replace(/^[ \t]+/gm, " ")
    .replace(/\s*\n/g, "\n")
    .replace(/^\n/, "");
}

export function stripBuiltins(): Plugin {
  return {
    name: "strip-builtins",
    apply: "build",
    enforce: "pre",
    load: {
      filter: { id: /\/shaders\/builtins\/.*\.cl\?raw$/ },
      async handler(id) {
        const source = await readFile(id.replace(/\?raw$/, ""), "utf8");
        return `export default ${JSON.stringify(stripSource(source))};`;
      },
    },
  };
}
