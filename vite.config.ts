// Serves the demo. A build makes the library in dist/, or with `--mode demo` the demo as a static site.

import { resolve } from "node:path";
import { defineConfig, type Plugin, type UserConfig } from "vite";
import { stripShaders } from "./scripts/build/strip-shaders.ts";

const ENTRIES = {
  index: "src/index.ts",
  algorithms: "src/algorithms/index.ts",
  compiler: "src/compiler/index.ts",
  node: "src/tools/node.ts",
  vite: "src/tools/vite.ts",
  command: "src/tools/command.ts",
};

const source = (entry: keyof typeof ENTRIES): string => resolve(import.meta.dirname, ENTRIES[entry]);

const library: UserConfig["build"] = {
  target: "es2022",
  sourcemap: true,
  lib: { entry: ENTRIES, formats: ["es"] },
  rolldownOptions: {
    external: [/^wgsl_reflect/, "webgpu", "vite", /^node:/],
    output: {
      // One file for all that `cleat` loads at once, since several would compress worse.
      codeSplitting: { groups: [{ name: "core", test: /\/src\/index\.ts$/ }] },
      postBanner: ({ name }) => (name === "command" ? "#!/usr/bin/env node" : ""),
    },
  },
};

/** Vite leaves white space in a library, but pages also load this one with a plain script tag. */
const minifyFully: Plugin = {
  name: "minify-fully",
  outputOptions(output) {
    return this.environment.config.build.minify ? { ...output, minify: true } : output;
  },
};

export default defineConfig(({ mode }) => ({
  base: "./",
  plugins: [stripShaders(), minifyFully],
  resolve: {
    alias: { "cleat/algorithms": source("algorithms"), "cleat/compiler": source("compiler"), cleat: source("index") },
  },
  optimizeDeps: { entries: ["index.html"] },
  build: mode === "demo" ? { outDir: "site", chunkSizeWarningLimit: 1000 } : library,
}));
