// A Vite plugin for modules that are generated and never written to the tree.

import type { Plugin } from "vite";

/** Serves each `virtual:FAMILY/NAME` with the code that `codeOf` gives for `NAME`. */
export function virtualModules(family: string, codeOf: (name: string) => string | Promise<string>): Plugin {
  const prefix = `virtual:${family}/`;
  return {
    name: `virtual-${family}`,
    resolveId: { filter: { id: new RegExp(`^${prefix}`) }, handler: (id) => `\0${id}` },
    load: { filter: { id: new RegExp(`^\0${prefix}`) }, handler: (id) => codeOf(id.slice(prefix.length + 1)) },
  };
}
