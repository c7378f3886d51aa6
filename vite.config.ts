// Serves the demo, and builds the library into dist/.

import { existsSync } from "node:fs";
import { defineConfig } from "vite";
import { stripBuiltins } from "./scripts/build/strip-builtins.ts";

const entries = {
  index: "src/index.ts",
  algorithms: "src/algorithms/index.ts",
  compiler: "src/compiler/index.ts",
};

export default defineConfig({
  plugins: [stripBuiltins()],
  build: {
    target: "es2022",
    minify: false,
    lib: { entry: Object.fromEntries(Object.entries(entries).filter(([, path]) => existsSync(path))), formats: ["es"] },
    rolldownOptions: { external: ["wgsl_reflect", "webgpu", /^node:/] },
  },
});
