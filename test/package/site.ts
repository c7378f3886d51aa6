// Serves a folder as a plain static host would, and opens a page of it.

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright";
import { preview } from "vite";
import { onTestFinished } from "vitest";

/** No `eval`, no inline script and no `blob:` worker. */
export const STRICT = { "Content-Security-Policy": "default-src 'none'; script-src 'self'; img-src data:" };

export const pageFor = (script: string, type = "module") =>
  `<!doctype html><link rel="icon" href="data:,"><script type="${type}" src="${script}"></script>`;

/** Resolves with the server's address. */
export async function serve(folder: string, headers = {}): Promise<string> {
  const server = await preview({
    root: dirname(folder),
    configFile: false,
    appType: "mpa",
    build: { outDir: folder },
    preview: { host: "127.0.0.1", port: 0, headers, cors: true },
  });
  onTestFinished(() => server.close());
  return server.resolvedUrls.local[0];
}

/** Resolves with the page's first log line, its warnings, and the scripts that it and its workers fetched. */
export async function visit(page: Page, url: string, folder: string) {
  const paths = new Set<string>();
  const warnings: string[] = [];
  page.on(
    "requestfinished",
    (request) => /^http.*\.js$/.test(request.url()) && paths.add(new URL(request.url()).pathname),
  );
  page.on("console", (message) => message.text().startsWith("cleat:") && warnings.push(message.text()));
  const logged = page.waitForEvent("console", (message) => message.type() === "log");
  const failed = page.waitForEvent("pageerror").then((error) => Promise.reject(error));
  await page.goto(url);
  const line = (await Promise.race([logged, failed])).text();
  const scripts = () => [...paths].map((path) => readFileSync(join(folder, path), "utf8"));
  const gzippedBytes = () => scripts().reduce((total, text) => total + gzipSync(text, { level: 9 }).length, 0);
  return { line, warnings, scripts, gzippedBytes };
}
