// Gets a program that Debian lacks, or has only in a version that will not do, from conda-forge.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import which from "which";

/** Installs the package on first use, and gives the folder that holds its `bin` and `share`. */
export function condaPrefix(name: string): string {
  const prefix = resolve("node_modules/.cache/conda", name);
  if (existsSync(prefix)) return prefix;
  if (!which.sync("micromamba", { nothrow: true })) throw new Error(`Install micromamba, which fetches ${name}.`);
  execFileSync("micromamba", ["create", "-q", "-y", "-p", prefix, "-c", "conda-forge", name], { stdio: "inherit" });
  return prefix;
}
