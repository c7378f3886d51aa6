// Builds the compiler's workers into the package.

import { join } from "node:path";
import { build, minifySync, type Plugin, type Rolldown } from "vite";
import { entry } from "../../src/compiler/maps.ts";
import { precompiledLibrary } from "./library/plugin.ts";
import { virtualModules } from "./virtual.ts";

const FOLDER = join(import.meta.dirname, "../../src/runtime/workers");

/** It shares its files with the page, which needs the launch stage too. */
export const LAUNCH_WORKER = join(FOLDER, "launch-worker.ts");

/** These modules and all that they import make one file, since several would compress worse. */
export const LAUNCH_STAGE = {
  name: "launch-stage",
  test: /\/(compiler\/(shader|binary\/stored|image-formats)|workers\/summary)\.ts$/,
};

/** One classic script, with nothing left to import. */
async function wholeScript(name: string): Promise<string> {
  const [{ output }] = (await build({
    configFile: false,
    logLevel: "error",
    plugins: [precompiledLibrary()],
    build: {
      target: "es2022",
      minify: false,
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
  const scripts = new Map<string, Promise<string>>();
  const readable = (name: string): Promise<string> => entry(scripts, name, () => wholeScript(name));
  const minified = async (name: string): Promise<string> => minifySync(`${name}.js`, await readable(name)).code;
  const frontWorker: Plugin = {
    name: "front-worker",
    async generateBundle() {
      const source = await (this.environment.config.build.minify ? minified : readable)("front-worker");
      this.emitFile({ type: "asset", fileName: "front-worker.js", source });
    },
  };
  const textOf = async (name: string): Promise<string> => `export default ${JSON.stringify(await minified(name))};`;
  return [keepWorkerUrls, frontWorker, virtualModules("worker-text", textOf)];
}
