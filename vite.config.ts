import { existsSync } from "node:fs";
import { defineConfig } from "vitest/config";

const entries = { index: "src/index.ts", algorithms: "src/algorithms/index.ts", compiler: "src/compiler/index.ts" };

export default defineConfig({
  build: {
    target: "es2022",
    minify: false,
    lib: { entry: Object.fromEntries(Object.entries(entries).filter(([, path]) => existsSync(path))), formats: ["es"] },
    rollupOptions: { external: ["wgsl_reflect", "webgpu", /^node:/] },
  },
  test: { include: ["test/**/*.test.ts"], testTimeout: 60_000 },
});
