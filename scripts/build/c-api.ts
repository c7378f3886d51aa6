// Makes dist/c-api/, the files that `cleat emcc-flags` hands to emcc. It runs once the rest of dist/ is written.

import { copyFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build, type Plugin, type Rolldown } from "vite";
import { staticLibrary } from "./c-api-object.ts";

const ROOT = resolve(import.meta.dirname, "../..");
const SOURCES = join(ROOT, "src/c-api");

/** emcc pastes text into one script, so each of these is a classic script that imports nothing. */
function bundle(dist: string, entry: string, fileName: string, output: Rolldown.OutputOptions): Promise<unknown> {
  return build({
    root: ROOT,
    configFile: false,
    logLevel: "error",
    plugins: [builtPackage(dist)],
    build: {
      target: "es2022",
      outDir: join(dist, "c-api"),
      emptyOutDir: false,
      copyPublicDir: false,
      minify: false,
      lib: { entry: join(SOURCES, entry), formats: ["iife"], name: "layer", fileName: () => fileName },
      rolldownOptions: { external: ["webgpu", /^node:/], output },
    },
  });
}

/** Takes cleat as it has just been built, and leaves out the reader of hand-written WGSL, which C cannot reach. */
function builtPackage(dist: string): Plugin {
  return {
    name: "built-package",
    enforce: "pre",
    resolveId(id, importer = ROOT) {
      if (resolve(importer, "..", id) === join(ROOT, "src/index.js")) return join(dist, "index.js");
      return id.startsWith("wgsl_reflect") ? "\0no-wgsl" : undefined;
    },
    // With no address of its own, the compiler starts its worker from the text that it carries.
    transform: (code) => code.replaceAll("import.meta.url", "undefined"),
    load: (id) => (id === "\0no-wgsl" ? "export let WgslReflect, ResourceType;" : undefined),
  };
}

export function cApi(): Plugin {
  return {
    name: "c-api",
    async writeBundle({ dir }) {
      const dist = dir as string;
      // Every thread loads the script, and only the main one calls this function.
      const lazily = { postBanner: "function cleatLoadLayer() {", postFooter: "return layer;\n}" };
      await bundle(dist, "index.ts", "layer.js", { ...lazily, minify: true, keepNames: true });
      await bundle(dist, "emscripten/library.ts", "library.js", {});
      copyFileSync(join(SOURCES, "emscripten/FindOpenCL.cmake"), join(dist, "c-api/FindOpenCL.cmake"));
      writeFileSync(join(dist, "c-api/libOpenCL.a"), staticLibrary());
    },
  };
}
