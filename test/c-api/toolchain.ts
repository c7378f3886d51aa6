// Compiles C programs as a user does, and runs them in Node or serves them to Chromium.

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright";
import { type PreviewServer, preview } from "vite";
import { afterAll, beforeAll, expect, inject } from "vitest";
import { softwareEnvironment } from "../support/chromium.js";
import { useChromium } from "../support/page.js";

const folder = inject("folder");

export const read = (name: string): string => readFileSync(join(folder, name), "utf8");
export const write = (name: string, text: string): void => writeFileSync(join(folder, name), text);

export function shell(command: string) {
  const env = { ...process.env, ...softwareEnvironment() };
  return spawnSync("bash", ["-c", command], { cwd: folder, env, encoding: "utf8", timeout: 600_000 });
}

/** Gives what a command that must succeed prints. */
export function output(command: string): string {
  const { status, stdout, stderr } = shell(command);
  expect(status, `${command}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** `options` are those of `cleat emcc-flags`. */
export const emcc = (args: string, options = ""): string =>
  output(`emcc -Wno-deprecated-declarations ${args} $(node node_modules/cleat/dist/command.js emcc-flags ${options})`);

/** The function that it returns opens a file of the folder, from a static server whose headers allow threads. */
export function usePages(): (path: string, expectedErrors?: RegExp) => Promise<{ page: Page; lines: string[] }> {
  const newPage = useChromium();
  let server: PreviewServer;
  beforeAll(async () => {
    write("favicon.ico", "");
    const headers = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
    const settings = { host: "127.0.0.1", port: 0, headers };
    server = await preview({
      configFile: false,
      root: folder,
      build: { outDir: "." },
      preview: settings,
      logLevel: "error",
    });
  });
  afterAll(() => server.close());
  return async (path, expectedErrors) => {
    const page = await newPage({}, expectedErrors);
    const lines: string[] = [];
    page.on("console", (message) => message.type() === "log" && lines.push(message.text()));
    await page.goto(`${server.resolvedUrls?.local[0]}${path}`);
    return { page, lines };
  };
}

export async function expectLines(lines: readonly string[], expectedFile: string): Promise<void> {
  await expect.poll(() => lines.at(-1), { timeout: 120_000 }).toMatch(/^(done|FAILED)/);
  expect(`${lines.join("\n")}\n`).toBe(read(expectedFile));
}
