// What Vite needs to bundle a program that imports the library's sources. scripts/run.mjs adds the rest.

import { defineConfig } from "vite";
import { precompiledLibrary } from "./library/plugin.ts";

export default defineConfig({ plugins: [precompiledLibrary()], resolve: { tsconfigPaths: true } });
