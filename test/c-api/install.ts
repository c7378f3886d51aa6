// Checks for the tools, and installs the packed package into an empty folder, where the tests compile.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { TestProject } from "vitest/node";
import which from "which";

declare module "vitest" {
  interface ProvidedContext {
    folder: string;
  }
}

const ROOT = resolve(import.meta.dirname, "../..");
const HOW_TO_GET_EMSCRIPTEN = `These tests need Emscripten's emcc on the PATH. Get it from conda-forge:
  micromamba create -p ~/emscripten -c conda-forge emscripten=3.1.58
  export PATH="$PATH:$HOME/emscripten/bin"
or follow https://emscripten.org/docs/getting_started/downloads.html.`;
const HOW_TO_GET_HEADERS = `These tests need CMake and Khronos's headers. On Debian or Ubuntu:
  sudo apt-get install cmake opencl-c-headers opencl-clhpp-headers`;

export default function install(project: TestProject): () => void {
  if (!which.sync("emcc", { nothrow: true })) throw new Error(HOW_TO_GET_EMSCRIPTEN);
  const cflags = execFileSync("node", ["dist/command.js", "emcc-flags", "--cflags"], { cwd: ROOT, encoding: "utf8" });
  const hasHeaders = existsSync(join(cflags.trim().replace("-idirafter", ""), "CL/opencl.hpp"));
  if (!hasHeaders || !which.sync("cmake", { nothrow: true })) throw new Error(HOW_TO_GET_HEADERS);

  // The space is there because users' folders have them.
  const folder = mkdtempSync(join(tmpdir(), "cleat c-api "));
  const modules = join(folder, "node_modules");
  const pack = ["pack", "--silent", "--ignore-scripts", "--pack-destination", folder];
  const tarball = execFileSync("npm", pack, { cwd: ROOT, encoding: "utf8" }).trim().split("\n").pop() as string;
  mkdirSync(join(modules, "cleat"), { recursive: true });
  execFileSync("tar", ["-xf", tarball, "-C", "node_modules/cleat", "--strip-components=1"], { cwd: folder });
  symlinkSync(join(ROOT, "node_modules/webgpu"), join(modules, "webgpu"));
  writeFileSync(join(folder, "package.json"), "{}");
  cpSync(join(import.meta.dirname, "hosts"), folder, { recursive: true });
  cpSync(join(ROOT, "examples"), folder, { recursive: true });
  project.provide("folder", folder);
  return () => rmSync(folder, { recursive: true });
}
