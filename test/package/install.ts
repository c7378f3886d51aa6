// Packs the working tree and installs the tarball into an empty Vite app outside the checkout, once for all tests.

import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { TestProject } from "vitest/node";
import { devDependencies, name, version } from "../../package.json";
import { NPM_INSTALL, run, writeFiles } from "./shell.js";

declare module "vitest" {
  interface ProvidedContext {
    installed: { repository: string; tarball: string; app: string };
  }
}

/** Only these tests use them, so they are not among the project's own dependencies. */
const BUNDLERS = ["webpack@^5", "esbuild@^0.28"];

export default async function install({ provide }: TestProject): Promise<() => void> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "cleat-package-")));
  const [repository, app] = [join(root, "repository"), join(root, "app")];

  const listed = await run(".", "git", "ls-files", "--cached", "--others", "--exclude-standard");
  for (const file of listed.split("\n").filter(existsSync)) cpSync(file, join(repository, file));
  await run(repository, "git", "init");
  await run(repository, "git", "add", ".");
  const author = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"];
  await run(repository, "git", ...author, "commit", "--message", "Copy the working tree");
  symlinkSync(resolve("node_modules"), join(repository, "node_modules"));
  await run(repository, "npm", "pack", "--pack-destination", root);

  const tarball = join(root, `${name}-${version}.tgz`);
  const tools = (["vite", "typescript", "webgpu", "@types/node"] as const).map(
    (tool) => `${tool}@${devDependencies[tool]}`,
  );
  writeFiles(app, { "package.json": '{ "private": true, "type": "module" }' });
  await run(app, ...NPM_INSTALL, tarball, ...tools, ...BUNDLERS);

  provide("installed", { repository, tarball, app });
  return () => rmSync(root, { recursive: true, force: true });
}
