// Builds the compiler's workers into the package.

import { join } from "node:path";
import { build, type Plugin, type Rolldown } from "vite";
import { precompiledLibrary } from "./library/plugin.ts";
import { virtualModules } from "./virtual.ts";

const FOLDER = join(import.meta.dirname, "../../src/runtime/workers");

export const WORKER_ENTRIES = {
  "front-worker": join(FOLDER, "front-worker.ts"),
  "launch-worker": join(FOLDER, "launch-worker.ts"),
};

/** One classic script, with nothing left to import. */
async function wholeScript(name: string): Promise<string> {
  const [{ output }] = (await build({
    configFile: false,
    logLevel: "error",
    plugins: [precompiledLibrary()],
    build: {
      target: "es2022",
      write: false,
      copyPublicDir: false,
      lib: { entry: join(FOLDER, `${name}.ts`), formats: ["iife"], name: "worker" },
    },
  })) as Rolldown.RolldownOutput[];
  return output[0].code;
}

/** For code that runs from the sources, where a worker starts from its file or not at all. */
export const noWorkerTexts = (): Plugin => virtualModules("worker-text", () => "export default undefined;");

export function packagedWorkers(): Plugin[] {
  // Vite would bundle each worker apart, and leave a URL that the user's own bundler cannot follow.
  const [real, hidden] = ["import.meta.url", "IMPORT_META_URL"];
  const keepWorkerUrls: Plugin = {
    name: "keep-worker-urls",
    enforce: "pre",
    transform: {
      filter: { id: /\/runtime\/workers\/index\.ts$/ },
      handler: (code) => ({ code: code.replaceAll(real, hidden), map: null }),
    },
    renderChunk: (code) => ({ code: code.replaceAll(hidden, real), map: null }),
  };
  const textOf = async (name: string): Promise<string> => `export default ${JSON.stringify(await wholeScript(name))};`;
  return [keepWorkerUrls, virtualModules("worker-text", textOf)];
}
