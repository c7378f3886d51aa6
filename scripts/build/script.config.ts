// What Vite needs to bundle a program that imports the library's sources. scripts/run.mjs adds the rest.

import { defineConfig } from "vite";
import { precompiledLibrary } from "./library/plugin.ts";
import { noWorkerTexts } from "./workers.ts";

export default defineConfig({ plugins: [precompiledLibrary(), noWorkerTexts()], resolve: { tsconfigPaths: true } });
