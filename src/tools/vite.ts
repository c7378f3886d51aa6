// The entry point `cleat/vite`: an import of a `.cl` file gives its program binary, compiled at build time.

import { existsSync, readFileSync } from "node:fs";
import { normalizePath, type Plugin } from "vite";
import { BuildError } from "../compiler/errors.js";
import { checkPluginOptions, compileModule, type PluginOptions, SOURCE_FILE } from "./modules.js";
import { BUILT_MODULE, shareWorker } from "./vite-workers.js";

export type { PluginOptions };

export default function cleat(given?: PluginOptions): Plugin {
  const options = checkPluginOptions(given);
  /** The paths that each failed build looked at. Vite itself watches only what a module that loaded depends on. */
  const failures = new Map<string, Set<string>>();
  return {
    name: "cleat",
    enforce: "pre",
    // The bundler's own reader refuses a whole file for one Latin-1 letter in a comment.
    load: {
      filter: { id: SOURCE_FILE },
      handler: (id) => (existsSync(id) ? readFileSync(id, "utf8") : undefined),
    },
    transform: {
      filter: { id: [SOURCE_FILE, BUILT_MODULE] },
      handler(source, id) {
        if (BUILT_MODULE.test(id)) return shareWorker(this, source, id);
        const paths = new Set([id]);
        const onLookup = (path: string, found: boolean): void => {
          paths.add(normalizePath(path));
          if (found) this.addWatchFile(path);
        };
        failures.delete(id);
        try {
          const { root } = this.environment.config;
          const { code, buildLog } = compileModule({ path: id, source, root, onLookup }, options);
          if (buildLog) this.warn(buildLog);
          return { code, map: { mappings: "" }, moduleType: "js" };
        } catch (error) {
          failures.set(id, paths);
          throw error instanceof BuildError ? forOverlay(error, id) : error;
        }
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
