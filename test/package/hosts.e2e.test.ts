// Compiling stays off the main thread, and `.cl` files can be imported, under each bundler and host.

import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createServer } from "vite";
import { expect, inject, onTestFinished, test } from "vitest";
import { useChromium } from "../support/page.js";
import { attempt, run, writeFiles } from "./shell.js";
import { pageFor, STRICT, serve, visit } from "./site.js";

const { app } = inject("installed");
const openPage = useChromium();

const SCALE = '#include "factor.h"\nkernel void scale(global float* x) { *x = exp2(*x) * FACTOR; }';

/** Builds a source and loads `binary`, and says what they computed and which results came from workers. */
const program = (binary: string) => `
  const made = new Set();
  globalThis.Worker = class extends globalThis.Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", ({ data }) => data.output && made.add(data.output.code ? "shader" : "binary"));
    }
  };
  async function main() {
    const context = await createContext();
    const built = await context.buildProgram(${JSON.stringify(SCALE)}, { readHeader: () => "#define FACTOR 3" });
    const x = context.createBuffer(Float32Array.of(0));
    for (const program of [built, await context.loadProgram(${binary})]) {
      const kernel = program.createKernel("scale");
      kernel.setArgs(x);
      await kernel.prepare({ global: 1 });
      context.queue.enqueueKernel(kernel, { global: 1 });
    }
    return [...(await context.queue.readBuffer(x)), ...made].join(" ");
  }
  main().then((line) => (globalThis.document ? console.log(line) : postMessage(line)));`;
const IN_WORKERS = "24 binary shader";

const BUNDLED = {
  "main.js": `import { createContext } from "cleat"; import binary from "./SCALE.CL"; ${program("binary")}`,
  "SCALE.CL": SCALE,
  "include/factor.h": "#define FACTOR THREE",
};
const OPTIONS = '{ define: { THREE: 3 }, includePaths: ["include"] }';

const unbundled = (entry: string) => `import { createContext } from "${entry}"; ${program("built.binary()")}`;

/** Its comment is in Latin-1, as old kernels' often are. */
function project(name: string, files: Record<string, string>): string {
  const root = writeFiles(join(app, name), { ...BUNDLED, ...files });
  writeFileSync(join(root, "SCALE.CL"), `// Gr\xf6\xdfe\n${SCALE}`, "latin1");
  return root;
}

async function lineOf(folder: string, headers = {}, expected?: RegExp, path = "") {
  const { line, warnings } = await visit(await openPage({}, expected), (await serve(folder, headers)) + path, folder);
  return [line, ...warnings].join("\n");
}

const VITE = {
  "index.html": pageFor("/main.js"),
  "vite.config.js": `import cleat from "cleat/vite"; export default { plugins: [cleat(${OPTIONS})] };`,
};

test("a Vite build, under a strict policy, whose worker shares the page's files", async () => {
  const root = project("vite-build", VITE);
  await run(root, "npx", "--no", "vite", "build", "--base", "./");
  const folder = join(root, "dist");
  const { line, scripts } = await visit(await openPage(), await serve(folder, STRICT), folder);
  expect(line).toBe(IN_WORKERS);
  expect(scripts().filter((script) => script.includes("bind-arguments"))).toHaveLength(1);
});

test("a Vite build with no plugin, under a strict policy", async () => {
  const root = writeFiles(join(app, "vite-plain"), { "index.html": VITE["index.html"], "main.js": unbundled("cleat") });
  await run(root, "npx", "--no", "vite", "build");
  expect(await lineOf(join(root, "dist"), STRICT)).toBe(IN_WORKERS);
});

test("Vite's dev server, which pre-bundles the package", async () => {
  const root = project("vite-dev", VITE);
  const server = await createServer({ root, logLevel: "error", server: { host: "127.0.0.1", port: 0, watch: null } });
  onTestFinished(() => server.close());
  await server.listen();
  expect((await visit(await openPage(), server.resolvedUrls.local[0], root)).line).toBe(IN_WORKERS);
});

const WEBPACK = `import webpack from "webpack";
  const rules = [{ test: /\\.cl$/i, loader: "cleat/webpack", options: ${OPTIONS} }];
  const config = { mode: "production", entry: "./main.js", module: { rules }, optimization: { minimize: false } };
  webpack({ ...config, performance: false }, (error, stats) => console.log(error ?? stats.toString("errors-warnings")));`;

test("webpack, under a strict policy", async () => {
  const root = project("webpack", { "build.js": WEBPACK, "dist/index.html": pageFor("main.js", "") });
  expect(await run(root, "node", "build.js")).toBe("webpack compiled successfully\n");
  expect(await lineOf(join(root, "dist"), STRICT)).toBe(IN_WORKERS);
});

const esbuild = (settings: string) => `import { build } from "esbuild";
  import cleat from "cleat/esbuild";
  await build({ entryPoints: ["main.js"], bundle: true, outdir: "dist", plugins: [cleat(${OPTIONS})], ${settings} });`;

test.each([
  ["one classic script", "", ""],
  ["split modules", 'format: "esm", splitting: true, minify: true', "module"],
])("esbuild, making %s", async (name, settings, type) => {
  const root = project(`esbuild ${name}`, {
    "build.js": esbuild(settings),
    "dist/index.html": pageFor("main.js", type),
  });
  expect(await attempt(root, ["node", "build.js"])).toMatchObject({ status: 0, stderr: "" });
  expect(await lineOf(join(root, "dist"))).toBe(IN_WORKERS);
});

test("esbuild under a strict policy needs the workers as entry points, and works without them", async () => {
  const workers = ["front-worker", "launch-worker"].map((name) => `{ in: "cleat/${name}", out: "${name}" }`);
  const root = project("esbuild-strict", {
    "build.js": esbuild(`format: "esm", entryPoints: ["main.js", ${workers}]`),
    "dist/index.html": pageFor("main.js"),
  });
  await run(root, "node", "build.js");
  expect(await lineOf(join(root, "dist"), STRICT)).toBe(IN_WORKERS);
  for (const name of ["front-worker", "launch-worker"]) rmSync(join(root, `dist/${name}.js`));
  expect(await lineOf(join(root, "dist"), STRICT, /blob:/)).toMatch(/^24\ncleat: no worker would start/);
});

test.each([
  ["webpack", WEBPACK],
  ["esbuild", esbuild("")],
])("%s reports an error at its place, with advice for the plugin", async (name, script) => {
  const root = project(`${name}-broken`, { "build.js": script });
  rmSync(join(root, "include/factor.h"));
  const { stdout, stderr } = await attempt(root, ["node", "build.js"]);
  expect(stdout + stderr).toMatch(/SCALE\.CL:2:\d+: error: 'factor\.h' file not found; .*'includePaths'/);
});

test.each(["dist", "dist/min"])("%s with no bundler, under a strict policy", async (folder) => {
  const name = folder.replace("/", "-");
  writeFiles(join(app, name), {
    "index.html": pageFor("main.js"),
    "main.js": unbundled(`/node_modules/cleat/${folder}/index.js`),
  });
  expect(await lineOf(app, STRICT, undefined, `${name}/`)).toBe(IN_WORKERS);
});

test("inside a worker", async () => {
  writeFiles(join(app, "nested"), {
    "index.html": pageFor("main.js"),
    "main.js": 'new Worker("app.js", { type: "module" }).onmessage = ({ data }) => console.log(data);',
    "app.js": unbundled("/node_modules/cleat/dist/index.js"),
  });
  expect(await lineOf(app, STRICT, undefined, "nested/")).toBe(IN_WORKERS);
});

test("from another origin", async () => {
  const root = writeFiles(join(app, "foreign"), {
    "index.html": pageFor("main.js"),
    "main.js": unbundled(`${await serve(join(app, "node_modules/cleat/dist"))}min/index.js`),
  });
  expect(await lineOf(root)).toBe(IN_WORKERS);
});

test("Node, whose process exits while the workers are idle", async () => {
  const root = writeFiles(join(app, "threads"), {
    "main.js": `import { createContext } from "cleat/node";
      process.on("worker", (worker) => worker.on("message", ({ output }) => output && made.add(output.code ? "shader" : "binary")));
      globalThis.Worker = Object;
      globalThis.postMessage = console.log;
      process.on("exit", () => performance.now() > 55_000 && console.log("held open"));
      ${program("built.binary()")}`,
  });
  expect((await run(root, "node", "main.js")).trim()).toBe(IN_WORKERS);
});

test("Node, where the first context starts one worker, and still lets the process exit", async () => {
  const root = writeFiles(join(app, "warm"), {
    "main.js": `import { createContext } from "cleat/node";
      process.on("worker", () => console.log("started"));
      process.on("exit", () => performance.now() > 55_000 && console.log("held open"));
      await createContext();
      await createContext();`,
  });
  expect((await run(root, "node", "main.js")).trim()).toBe("started");
});

test("the import map in the docs lets a page with no bundler build WGSL", async () => {
  const [map] = /<script type="importmap">[\s\S]*?<\/script>/.exec(readFileSync("docs/tools.md", "utf8"));
  writeFiles(join(app, "mapped"), {
    "index.html": map + pageFor("main.js"),
    "main.js": `import { createContext } from "cleat";
      import { createScan } from "cleat/algorithms";
      const program = await (await createContext()).buildWgslProgram("@compute @workgroup_size(1) fn idle() {}");
      console.log(program.kernelNames.join(), typeof createScan);`,
  });
  expect(await lineOf(app, {}, undefined, "mapped/")).toBe("idle function");
});

test.each([
  ["a part of the library", /\/float-[\w-]+\.js$/, "'float'"],
  ["the C compiler", /\/front-(worker|jobs)[\w-]*\.js$/, "C compiler"],
])("%s that fails to download gives a CLError", async (name, missing, words) => {
  const root = writeFiles(join(app, `without ${name}`), {
    "index.html": pageFor("main.js"),
    "main.js": `import { CLError, createContext } from "./cleat/index.js";
      const building = (await createContext()).buildProgram("kernel void k(global float* x) { *x = sin(*x); }");
      building.catch((error) => console.log(error instanceof CLError, error.code, error.message));`,
  });
  cpSync(join(app, "node_modules/cleat/dist"), join(root, "cleat"), {
    recursive: true,
    filter: (path) => !missing.test(path),
  });
  expect(await lineOf(root, {}, /404/)).toMatch(new RegExp(`^true CL_COMPILER_NOT_AVAILABLE .*${words}`));
});
