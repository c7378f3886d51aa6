// Builds and serves the demo once, for all of its test files.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, preview } from "vite";
import type { TestProject } from "vitest/node";

export default async function serveDemo({ provide }: TestProject): Promise<() => Promise<void>> {
  const outDir = mkdtempSync(join(tmpdir(), "cleat-demo-"));
  await build({ mode: "demo", logLevel: "error", build: { outDir, emptyOutDir: true } });
  const server = await preview({ mode: "demo", build: { outDir }, preview: { host: "127.0.0.1", port: 0 } });
  provide("demoAddress", server.resolvedUrls.local[0]);
  return async () => {
    await server.close();
    rmSync(outDir, { recursive: true });
  };
}
