// Serves the demo. A build makes the library in dist/, as readable modules. With `--mode min` it makes the minified
// copy in dist/min/, for pages that have no bundler, and with `--mode demo` the demo as a static site.

import { resolve } from "node:path";
import { type ConfigEnv, defineConfig, type PluginOption, type UserConfig } from "vite";
import { cApi } from "./scripts/build/c-api.ts";
import { precompiledLibrary } from "./scripts/build/library/plugin.ts";
import { LAUNCH_STAGE, LAUNCH_WORKER, noWorkerTexts, packagedWorkers } from "./scripts/build/workers.ts";

const PAGE_ENTRIES = {
  index: "src/index.ts",
  algorithms: "src/algorithms/index.ts",
  compiler: "src/compiler/index.ts",
};

const NODE_ENTRIES = {
  node: "src/tools/node.ts",
  vite: "src/tools/vite.ts",
  webpack: "src/tools/webpack.ts",
  esbuild: "src/tools/esbuild.ts",
  command: "src/tools/command.ts",
};

const source = (entry: keyof typeof PAGE_ENTRIES): string => resolve(import.meta.dirname, PAGE_ENTRIES[entry]);

const library = (minify: boolean): UserConfig["build"] => ({
  target: "es2022",
  outDir: minify ? "dist/min" : "dist",
  minify,
  sourcemap: minify,
  reportCompressedSize: false,
  lib: { entry: { ...PAGE_ENTRIES, "launch-worker": LAUNCH_WORKER, ...(minify ? {} : NODE_ENTRIES) }, formats: ["es"] },
  rolldownOptions: {
    checks: { pluginTimings: false },
    external: [/^wgsl_reflect/, "webgpu", "vite", /^node:/],
    output: {
      minify,
      codeSplitting: { groups: [LAUNCH_STAGE] },
      postBanner: ({ name }) => (name === "command" ? "#!/usr/bin/env node" : ""),
    },
  },
});

function pluginsFor({ command, mode }: ConfigEnv): PluginOption[] {
  if (command === "serve" || mode === "demo") return [noWorkerTexts()];
  return mode === "min" ? [packagedWorkers()] : [packagedWorkers(), cApi()];
}

export default defineConfig((env) => ({
  base: "./",
  plugins: [precompiledLibrary(), pluginsFor(env)],
  worker: { plugins: () => [precompiledLibrary(), noWorkerTexts()] },
  resolve: {
    alias: { "cleat/algorithms": source("algorithms"), "cleat/compiler": source("compiler"), cleat: source("index") },
  },
  optimizeDeps: { entries: ["index.html"] },
  build: env.mode === "demo" ? { outDir: "site", chunkSizeWarningLimit: 1000 } : library(env.mode === "min"),
}));
