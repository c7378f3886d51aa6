// What Vite needs to bundle a program that imports the library's sources. scripts/run.mjs adds the rest.

import { defineConfig, type Plugin } from "vite";
import { precompiledLibrary } from "./library/plugin.ts";
import { noWorkerTexts } from "./workers.ts";

const plugins = (): Plugin[] => [precompiledLibrary(), noWorkerTexts()];

export default defineConfig({ plugins: plugins(), worker: { plugins }, resolve: { tsconfigPaths: true } });
