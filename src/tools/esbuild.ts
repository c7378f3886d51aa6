// The entry point `cleat/esbuild`: a plugin that turns a `.cl` file into its program binary.

import { readFileSync } from "node:fs";
import { BuildError } from "../compiler/errors.js";
import { checkPluginOptions, compileModule, type PluginOptions, SOURCE_FILE } from "./modules.js";

export type { PluginOptions };

interface LoadResult {
  readonly contents?: string;
  readonly errors?: { text: string }[];
  readonly warnings?: { text: string }[];
  readonly watchFiles: string[];
}

/** As much of esbuild's interface as this uses, so that the package needs none of esbuild's types. */
interface PluginBuild {
  readonly initialOptions: { readonly absWorkingDir?: string };
  onLoad(which: { filter: RegExp; namespace: string }, load: (file: { path: string }) => LoadResult): void;
}

export default function cleat(given?: PluginOptions): { name: string; setup(build: PluginBuild): void } {
  const options = checkPluginOptions(given);
  function load(path: string, root: string): LoadResult {
    const watchFiles = [path];
    const file = {
      path,
      source: readFileSync(path, "utf8"),
      root,
      onLookup: (header: string) => watchFiles.push(header),
    };
    try {
      const { code, buildLog } = compileModule(file, options);
      return { contents: code, warnings: buildLog ? [{ text: buildLog }] : [], watchFiles };
    } catch (error) {
      if (error instanceof BuildError) return { errors: [{ text: error.message }], watchFiles };
      throw error;
    }
  }
  return {
    name: "cleat",
    setup(build) {
      const root = build.initialOptions.absWorkingDir ?? ".";
      build.onLoad({ filter: SOURCE_FILE, namespace: "file" }, ({ path }) => load(path, root));
    },
  };
}
