// The test projects. docs/testing.md says what each is for.

import { playwright } from "@vitest/browser-playwright";
import { defineConfig, type TestProjectConfiguration } from "vitest/config";
import { precompiledLibrary } from "./scripts/build/library/plugin.ts";
import { noWorkerTexts } from "./scripts/build/workers.ts";
import { launchOptions } from "./test/support/chromium.ts";

const ALL = "test/**/*.test.ts";
const GPU = "test/**/*.gpu.test.ts";
const MODES = "test/cases/{hot,calls,slow-paths,default-limits}.gpu.test.ts";
const BROWSER_ONLY = "test/**/*.browser.test.ts";
const END_TO_END = "test/**/*.e2e.test.ts";
const LAST = { testTimeout: 180_000, sequence: { groupOrder: 2 } };

const inChromium = (name: string, include: string[], exclude: string[]): TestProjectConfiguration => ({
  extends: true,
  optimizeDeps: { include: ["fast-check", "wgsl_reflect/wgsl_reflect.module.js"] },
  test: {
    name,
    include,
    exclude,
    sequence: { groupOrder: 1 },
    browser: {
      enabled: true,
      headless: true,
      screenshotFailures: false,
      provider: playwright({ launchOptions: launchOptions() }),
      instances: [{ browser: "chromium" }],
    },
  },
});

export default defineConfig({
  plugins: [precompiledLibrary(), noWorkerTexts()],
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    projects: [
      { extends: true, test: { name: "unit", include: [ALL], exclude: [GPU, BROWSER_ONLY, END_TO_END] } },
      inChromium("browser", [GPU, BROWSER_ONLY], [MODES]),
      inChromium("modes", [MODES], []),
      {
        extends: true,
        test: { name: "demo", include: ["test/demo/*.e2e.test.ts"], globalSetup: "test/demo/build.ts", ...LAST },
      },
      {
        extends: true,
        test: {
          name: "package",
          include: ["test/package/*.e2e.test.ts"],
          globalSetup: "test/package/install.ts",
          ...LAST,
        },
      },
      {
        extends: true,
        test: {
          name: "node",
          include: [ALL],
          exclude: [BROWSER_ONLY, END_TO_END],
          setupFiles: ["test/support/dawn.ts"],
        },
      },
    ],
  },
});
