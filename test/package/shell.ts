// Writes files and runs programs, as a user of the package would.

import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { softwareEnvironment } from "../support/chromium.js";

export const NPM_INSTALL = ["npm", "install", "--prefer-offline", "--no-audit", "--no-fund"] as const;

export interface Outcome {
  readonly status: number | string;
  readonly stdout: string;
  readonly stderr: string;
}

export function attempt(cwd: string, [program, ...args]: readonly string[], input = ""): Promise<Outcome> {
  // The test runner's own settings would change how npm and Vite behave.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(NODE_ENV|VITEST|npm_config_local_prefix)/.test(name),
  );
  const env = { ...softwareEnvironment(), ...Object.fromEntries(inherited), NO_COLOR: "1" };
  return new Promise((resolve) => {
    const child = execFile(program, args, { cwd, env, timeout: 170_000 }, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? `${error.signal}`) : 0, stdout, stderr }),
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** Resolves with the standard output, and rejects with all the output on failure. */
export async function run(cwd: string, ...command: string[]): Promise<string> {
  const { status, stdout, stderr } = await attempt(cwd, command);
  if (status !== 0) throw new Error(`${command.join(" ")} ended with ${status}\n${stdout}${stderr}`);
  return stdout;
}

/** Returns `folder`. */
export function writeFiles(folder: string, files: Readonly<Record<string, string>>): string {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** Checks the TypeScript under a folder of the app, strictly. Resolves with the errors. */
export async function typeErrors(folder: string): Promise<string> {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    target: "esnext",
    module: "preserve",
    moduleDetection: "force",
    types: ["node", "vite/client"],
    skipLibCheck: true,
  };
  writeFiles(folder, { "tsconfig.json": JSON.stringify({ compilerOptions }) });
  const { status, stdout, stderr } = await attempt(folder, ["npx", "--no", "tsc"]);
  return status === 0 ? "" : stdout + stderr;
}
