// npm run test:deno [-- PATTERN]: runs the cases on the built package in Deno, whose WebGPU is wgpu and not Dawn.

import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "vite";
import { selectVulkanDriver } from "../support/software.js";
import { condaPrefix } from "./conda.js";

const outDir = "node_modules/.cache/deno";
const built = { id: pathToFileURL(resolve("dist/index.js")).href, external: true };

await build({
  configFile: false,
  logLevel: "error",
  plugins: [{ name: "built", enforce: "pre", resolveId: (id) => (id.endsWith("/src/index.js") ? built : null) }],
  build: {
    ssr: "test/second-opinions/in-deno.ts",
    outDir,
    copyPublicDir: false,
    rolldownOptions: { output: { entryFileNames: "cases.mjs", codeSplitting: false } },
  },
});

selectVulkanDriver();
const flags = ["run", "--unstable-webgpu", "--allow-read", "--allow-env", "--no-config"];
const args = [...flags, join(outDir, "cases.mjs"), process.argv[2] ?? ""];
const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1" };
process.exitCode = spawnSync(join(condaPrefix("deno"), "bin/deno"), args, { stdio: "inherit", env }).status ?? 1;
