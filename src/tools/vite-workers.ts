// Vite bundles each worker apart, so a page would download the launch stage once for itself and once for its worker.
// As an entry point of the page's own build, that worker shares the page's files.

import { dirname, join } from "node:path";
import { normalizePath, type Rolldown } from "vite";

/** It matches the package's own modules, among others. */
export const BUILT_MODULE = /\/dist\/[^/]+\.js$/;

const WORKER_URL = /new URL\("\.\/(launch-worker\.js)", import\.meta\.url\)/g;

export function shareWorker(context: Rolldown.PluginContext, code: string, id: string): Rolldown.TransformResult {
  const { command, build, consumer, isWorker } = context.environment.config;
  if (command !== "build" || build.lib || consumer !== "client" || isWorker) return undefined;
  if (dirname(id) !== normalizePath(import.meta.dirname)) return undefined;
  const urlOf = (_: string, file: string): string =>
    `import.meta.ROLLUP_FILE_URL_${context.emitFile({ type: "chunk", id: join(dirname(id), file) })}`;
  return { code: code.replace(WORKER_URL, urlOf), map: null };
}
