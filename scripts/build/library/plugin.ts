// Serves the precompiled built-in library as the modules that src/compiler/parts/generated.d.ts declares.
//
// The precompiler is bundled afresh in each process, with the front end and the library's sources in it. That bundle's
// hash is kept with the cached result, so a stale result is never used.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { build, normalizePath, type Plugin, type Rolldown } from "vite";
import { virtualModules } from "../virtual.ts";
import type { PrecompiledLibrary } from "./precompile.ts";

const ROOT = join(import.meta.dirname, "../../..");
const CACHE = join(ROOT, "node_modules/.cache/library.json");
const PREFIX = "virtual:library/";
const INPUT = /\/(shaders\/builtins|src\/compiler)\//;

async function bundlePrecompiler(): Promise<string> {
  const { output } = (await build({
    root: ROOT,
    configFile: false,
    logLevel: "error",
    // The precompiler reads the names of the parts' expanders, whose modules import the table that it is making.
    plugins: [virtualModules("library", () => "export default {};")],
    build: { ssr: join(import.meta.dirname, "precompile.ts"), write: false, copyPublicDir: false },
  })) as Rolldown.RolldownOutput;
  return output[0].code;
}

async function generate(): Promise<PrecompiledLibrary> {
  const code = await bundlePrecompiler();
  const hash = createHash("sha256").update(code).digest("hex");
  const cached = existsSync(CACHE) ? JSON.parse(readFileSync(CACHE, "utf8")) : {};
  if (cached.hash === hash) return cached.library;
  mkdirSync(dirname(CACHE), { recursive: true });
  const scratch = `${CACHE}.${hash}.${process.pid}.mjs`;
  writeFileSync(scratch, code);
  const { precompile } = await import(pathToFileURL(scratch).href).finally(() => rmSync(scratch));
  const library = precompile();
  // Another process may be reading the cache, so it is replaced in one step.
  writeFileSync(scratch, JSON.stringify({ hash, library }));
  renameSync(scratch, CACHE);
  return library;
}

let generated: Promise<PrecompiledLibrary> | undefined;

async function moduleCode(module: string): Promise<string> {
  generated ??= generate();
  const { table, encoded } = await generated;
  const parts = Object.keys(encoded);
  const quote = JSON.stringify;
  switch (module) {
    case "table":
      return `export default ${quote(table)};`;
    case "loaders":
      return `export default { ${parts.map((part) => `${quote(part)}: () => import("${PREFIX}parts/${part}")`)} };`;
    case "all":
      return `${parts.map((part, index) => `import part${index} from "${PREFIX}parts/${part}";`).join("\n")}
        export default { ${parts.map((part, index) => `${quote(part)}: part${index}`)} };`;
    default:
      return `export default "${encoded[module.slice("parts/".length)]}";`;
  }
}

export function precompiledLibrary(): Plugin {
  return {
    ...virtualModules("library", moduleCode),
    // Not `hotUpdate`, which Vitest's watch mode never calls.
    configureServer({ watcher, environments }) {
      watcher.on("all", (_, file) => {
        if (!INPUT.test(normalizePath(file))) return;
        generated = undefined;
        for (const { moduleGraph, hot } of Object.values(environments)) {
          const served = [...moduleGraph.idToModuleMap].filter(([id]) => id.startsWith(`\0${PREFIX}`));
          for (const [, module] of served) moduleGraph.invalidateModule(module);
          if (served.length > 0) hot.send({ type: "full-reload" });
        }
      });
    },
  };
}
