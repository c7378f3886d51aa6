// Serves the demo. A build makes the library in dist/, or with `--mode demo` the demo as a static site.

import { resolve } from "node:path";
import { defineConfig, type UserConfig } from "vite";
import { minifyPackage } from "./scripts/build/minify.ts";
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
    // Terser takes most of the build's time, as it should.
    checks: { pluginTimings: false },
    external: [/^wgsl_reflect/, "webgpu", "vite", /^node:/],
    output: {
      // One file for all that `cleat` loads at once, since several would compress worse.
      codeSplitting: { groups: [{ name: "core", test: /\/src\/index\.ts$/ }] },
      postBanner: ({ name }) => (name === "command" ? "#!/usr/bin/env node" : ""),
    },
  },
};

export default defineConfig(({ mode }) => ({
  base: "./",
  plugins: [stripShaders(), minifyPackage()],
  resolve: {
    alias: { "cleat/algorithms": source("algorithms"), "cleat/compiler": source("compiler"), cleat: source("index") },
  },
  optimizeDeps: { entries: ["index.html"] },
  build: mode === "demo" ? { outDir: "site", chunkSizeWarningLimit: 1000 } : library,
}));
