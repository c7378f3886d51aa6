// The package as a web project gets it: installed, bundled, minified, or loaded with no bundler.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { preview } from "vite";
import { expect, inject, onTestFinished, test } from "vitest";
import { useChromium } from "../support/page.js";
import { isScript, promisedLines, samplesOf } from "./samples.js";
import { attempt, NPM_INSTALL, run, writeFiles } from "./shell.js";

const MAX_DOWNLOAD_BYTES = 130_000;

const { app, repository, tarball } = inject("installed");
const decompose = samplesOf("README.md").find(isScript);
const openPage = useChromium();
const pageFor = (script: string) =>
  `<!doctype html><link rel="icon" href="data:,"><script type="module" src="${script}"></script>`;

/** Serves a folder as it is, with `eval` forbidden. Resolves with the page's first log line and its scripts. */
async function visit(folder: string, path = "") {
  const headers = { "Content-Security-Policy": "script-src 'self'" };
  const server = await preview({
    root: dirname(folder),
    configFile: false,
    build: { outDir: folder },
    preview: { host: "127.0.0.1", port: 0, headers },
  });
  onTestFinished(() => server.close());
  const page = await openPage();
  const scripts: string[] = [];
  page.on("request", (request) => {
    const { pathname } = new URL(request.url());
    if (request.resourceType() === "script") scripts.push(readFileSync(join(folder, pathname), "utf8"));
  });
  const logged = page.waitForEvent("console", (message) => message.type() === "log");
  await page.goto(server.resolvedUrls.local[0] + path);
  const line = (await logged).text();
  const bytes = scripts.reduce((total, text) => total + gzipSync(text, { level: 9 }).length, 0);
  return { line, bytes, code: scripts.join("\n") };
}

test("a Vite app runs the README's example, minified and within the download budget", async () => {
  const folder = writeFiles(join(app, "bundled"), { "index.html": pageFor("/main.ts"), "main.ts": decompose.code });
  await run(folder, "npx", "--no", "vite", "build");
  const { line, bytes, code } = await visit(join(folder, "dist"));
  console.log(`The bundled page downloads ${bytes} bytes, gzipped.`);
  expect([line]).toEqual(promisedLines(decompose));
  expect(bytes).toBeLessThanOrEqual(MAX_DOWNLOAD_BYTES);
  // A word that only wgsl_reflect's tokenizer holds, and one that only the algorithms do.
  const installed = (path: string) => readFileSync(join(app, "node_modules", path), "utf8");
  for (const [word, path] of [
    ["paren_left", "wgsl_reflect/wgsl_reflect.module.js"],
    ["distancesSquared", "cleat/dist/algorithms.js"],
  ]) {
    expect(installed(path).includes(word)).toBe(true);
    expect(code.includes(word), word).toBe(false);
  }
});

test("a page with float math and double arithmetic is within the download budget", async () => {
  const kernel = "results[i] += values[i] * keys[i] + sin((float)i * 0) + pow((float)i, 0.0f) - exp((float)i * 0);";
  const code = decompose.code
    .replace("sqrt(values[i])", "sqrt((float)values[i])")
    .replace(/results\[i\] \+= .*/, kernel);
  const folder = writeFiles(join(app, "float"), { "index.html": pageFor("/main.ts"), "main.ts": code });
  await run(folder, "npx", "--no", "vite", "build");
  const { line, bytes } = await visit(join(folder, "dist"));
  console.log(`The page with float math downloads ${bytes} bytes, gzipped.`);
  for (const [i, value] of line.split(" ").entries()) expect(Number(value)).toBeCloseTo(1000 * 2 ** i, 1);
  expect(bytes).toBeLessThanOrEqual(MAX_DOWNLOAD_BYTES);
});

test("a plain module script runs the README's example within the download budget", async () => {
  writeFiles(join(app, "plain"), {
    "index.html": pageFor("main.js"),
    "main.js": decompose.code.replace('"cleat"', '"/node_modules/cleat/dist/index.js"'),
  });
  const { line, bytes } = await visit(app, "plain/index.html");
  console.log(`The plain page downloads ${bytes} bytes, gzipped.`);
  expect([line]).toEqual(promisedLines(decompose));
  expect(bytes).toBeLessThanOrEqual(MAX_DOWNLOAD_BYTES);
});

test("cleat/node runs the README's example, and the process exits with the context still open", async () => {
  const folder = writeFiles(join(app, "node"), { "main.js": decompose.code.replace('"cleat"', '"cleat/node"') });
  expect([(await run(folder, "node", "main.js")).trim()]).toEqual(promisedLines(decompose));
});

test("a git URL installs, needs no peer, and says so when Dawn is wanted", async () => {
  const folder = writeFiles(join(dirname(app), "from-git"), {
    "package.json": '{ "private": true, "type": "module" }',
    "compile.js": `import { compile } from "cleat/compiler";
      console.log(compile("kernel void one(global int* out) { *out = 1; }").wgsl("one"));`,
    "open.js": 'import { createContext } from "cleat/node"; await createContext();',
  });
  await run(folder, ...NPM_INSTALL, `git+file://${repository}`);
  expect(readdirSync(join(folder, "node_modules"))).not.toContain("webgpu");
  expect(await run(folder, "node", "compile.js")).toContain("@compute");
  expect((await attempt(folder, ["node", "open.js"])).stderr).toContain("Run 'npm install webgpu'");
});

test("publint has no remarks", async () => {
  expect(await run(".", "npx", "--no", "--", "publint", "run", "--strict", tarball)).toContain("All good!");
});

test("the types resolve for every ES module consumer", async () => {
  expect(await run(".", "npx", "--no", "--", "attw", "--profile", "esm-only", tarball)).toContain("cleat/algorithms");
});
