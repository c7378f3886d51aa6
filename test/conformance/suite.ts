// What a conformance suite is, and where its files come from. They are other people's work, so they stay in a cache
// outside the project.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Context } from "../../src/index.js";

export interface Outcome {
  readonly name: string;
  readonly failure?: string;
  /** Why the test was not run. */
  readonly skip?: string;
}

export interface Suite {
  files(): string[];
  /** The tests in a file, which all fail if its run hangs or crashes. */
  testNames(file: string): string[];
  run(context: Context, file: string): Promise<Outcome[]>;
}

const UNPACK = `set -e -o pipefail
apt-get -qq download "$0"
dpkg --fsys-tarfile "$0"_*.deb | tar -x --wildcards "$@"
rm "$0"_*.deb`;

/** The folder that holds these parts of a Debian package, which is downloaded the first time. */
export function unpacked(name: string, ...parts: string[]): string {
  const root = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "opencl-kernels", name);
  if (existsSync(join(root, "usr"))) return root;
  mkdirSync(root, { recursive: true });
  try {
    execFileSync("bash", ["-c", UNPACK, name, ...parts], { cwd: root, stdio: "inherit" });
  } catch (cause) {
    throw new Error(`Could not fetch ${name}. Run apt-get update, or unpack its Debian package into ${root}`, {
      cause,
    });
  }
  return root;
}

export const filesUnder = (folder: string, pattern: RegExp): string[] =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => pattern.test(path))
    .sort()
    .map((path) => join(folder, path));

export const briefly = (error: unknown): string => String(error).replace(/\s+/g, " ").slice(0, 300);
