// The tests that need Emscripten. `npm run test:c-api` runs them, and `npm test` does not.

import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    root: import.meta.dirname,
    include: ["*.emcc.ts"],
    globalSetup: "install.ts",
    // The first link builds Emscripten's own libraries.
    testTimeout: 900_000,
    hookTimeout: 120_000,
  },
});
