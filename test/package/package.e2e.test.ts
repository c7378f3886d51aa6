// The package as a web project gets it: installed, bundled, minified, or loaded with no bundler.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, inject, test } from "vitest";
import { useChromium } from "../support/page.js";
import { isScript, promisedLines, samplesOf } from "./samples.js";
import { attempt, NPM_INSTALL, run, writeFiles } from "./shell.js";
import { pageFor, STRICT, serve, visit } from "./site.js";

const { app, repository, tarball } = inject("installed");
const decompose = samplesOf("README.md").find(isScript);
const openPage = useChromium();

async function visitBundled(name: string, files: Record<string, string>) {
  const root = writeFiles(join(app, name), { "index.html": pageFor("/main.ts"), ...files });
  await run(root, "npx", "--no", "vite", "build");
  const folder = join(root, "dist");
  return visit(await openPage(), await serve(folder, STRICT), folder);
}

/** A word that only one piece of the package holds, and the file that shows it. */
const TELLTALES = {
  reflection: ["paren_left", "wgsl_reflect/wgsl_reflect.module.js"],
  algorithms: ["distancesSquared", "cleat/dist/algorithms.js"],
  frontEnd: ["use of undeclared identifier", "cleat/dist/c-api/layer.js"],
};

function piecesIn(scripts: string[]): string[] {
  return Object.entries(TELLTALES).flatMap(([piece, [word, path]]) => {
    expect(readFileSync(join(app, "node_modules", path), "utf8").includes(word), word).toBe(true);
    return scripts.some((script) => script.includes(word)) ? [piece] : [];
  });
}

test("a Vite app runs the README's example, and downloads only what that needs", async () => {
  const { line, scripts } = await visitBundled("bundled", { "main.ts": decompose.code });
  expect([line]).toEqual(promisedLines(decompose));
  expect(piecesIn(scripts())).toEqual(["frontEnd"]);
});

const WAVE = "kernel void wave(global float* x) { *x = sin(*x) + exp(*x) + pow(2 + *x, 3.5f) * log(1 + *x); }";
const runWave = (imports: string, program: string) => `import { createContext } from "cleat"; ${imports}
  const context = await createContext();
  const wave = (await context.${program}).createKernel("wave");
  const x = context.createBuffer(Float32Array, 1);
  wave.setArgs(x);
  context.queue.enqueueKernel(wave, { global: 1 });
  console.log(String(await context.queue.readBuffer(x)));`;

test("a page that loads a binary does not download the front end", async () => {
  const { line, scripts } = await visitBundled("binary", {
    "vite.config.js": 'import cleat from "cleat/vite"; export default { plugins: [cleat()] };',
    "wave.cl": WAVE,
    "main.ts": runWave('import binary from "./wave.cl";', "loadProgram(binary)"),
  });
  expect([line, piecesIn(scripts())]).toEqual(["1", []]);
});

test("a page that compiles source with float math is within its download budget", async () => {
  const main = runWave("", `buildProgram(${JSON.stringify(WAVE)})`);
  const { line, gzippedBytes } = await visitBundled("source", { "main.ts": main });
  expect(line).toBe("1");
  console.log(`The page that compiles source downloads ${gzippedBytes()} bytes, gzipped.`);
  expect(gzippedBytes()).toBeLessThanOrEqual(190_000);
});

test("an uncaught error in Node names its class, and shows readable code", async () => {
  const folder = writeFiles(join(app, "uncaught"), {
    "main.js": 'import { compile } from "cleat/compiler"; compile("constant int x = y;");',
  });
  const { stderr } = await attempt(folder, ["node", "main.js"]);
  expect(stderr).toMatch(/^BuildError: .*'y'[\s\S]* at compileProgram /m);
  expect(stderr.length).toBeLessThan(2000);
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
