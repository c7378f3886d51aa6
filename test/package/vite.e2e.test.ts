// The installed Vite plugin: imports of .cl files, their types, the overlay and reloading.

import { join } from "node:path";
import { createServer } from "vite";
import { expect, inject, onTestFinished, test } from "vitest";
import { useChromium } from "../support/page.js";
import { attempt, run, typeErrors, writeFiles } from "./shell.js";

const { app } = inject("installed");
const openPage = useChromium();

const PROJECT = {
  "vite.config.js": `import cleat from "cleat/vite";
    export default { plugins: [cleat({ define: { BASE: 100 }, includePaths: ["include"] })] };`,
  "index.html": '<!doctype html><link rel="icon" href="data:,"><script type="module" src="/main.ts"></script>',
  "include/step.h": "#define STEP 1\n",
  "fill.cl": `#include <step.h>
    typedef struct { float2 at; char tag[4]; } Mark;
    kernel void fill(global int* out, int n) { *out = BASE + STEP + n; }
    kernel void mixed(global double* in, local int* work, ulong seed, int3 size, Mark new, read_only image2d_t image) {}`,
  "main.ts": `import { createContext } from "cleat";
    import binary from "./fill.cl";
    const context = await createContext();
    const fill = (await context.loadProgram(binary)).createKernel("fill");
    const out = context.createBuffer(Int32Array, 1);
    fill.setArgs(out, 20);
    context.queue.enqueueKernel(fill, { global: 1 });
    document.body.append(String(await context.queue.readBuffer(out)));`,
};

test("the dev server reloads when a source or a header changes, and shows errors in the overlay", async () => {
  const root = writeFiles(join(app, "dev"), { ...PROJECT, "include/step.h": "#define STEP 1\nint broken = ;\n" });
  const server = await createServer({ root, logLevel: "silent", server: { host: "127.0.0.1", port: 0 } });
  onTestFinished(() => server.close());
  await server.listen();
  const page = await openPage({}, /status of 500/);
  const overlay = page.locator("vite-error-overlay");
  await page.goto(server.resolvedUrls.local[0]);
  await overlay.locator(".file", { hasText: /include\/step\.h:2:\d+/ }).waitFor();
  expect(await overlay.locator(".message-body").textContent()).toContain("int broken = ;");

  writeFiles(root, { "include/step.h": "#define STEP 2\n" });
  await page.getByText("122", { exact: true }).waitFor();
  writeFiles(root, { "include/step.h": "#define STEP 3\n" });
  await page.getByText("123", { exact: true }).waitFor();
  writeFiles(root, { "fill.cl": PROJECT["fill.cl"].replace("+ n", "+ <b>m") });
  await overlay.locator(".message-body", { hasText: "+ <b>m" }).waitFor();
  writeFiles(root, { "fill.cl": PROJECT["fill.cl"].replace("+ n", "- n") });
  await page.getByText("83", { exact: true }).waitFor();
});

test("a build fails with the place of the error", async () => {
  const root = writeFiles(join(app, "broken"), { ...PROJECT, "include/step.h": "" });
  const { status, stderr } = await attempt(root, ["npx", "--no", "vite", "build"]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/fill\.cl:3:\d+: error: .*'STEP'/);
});

test("generated types accept right calls and refuse each wrong one", async () => {
  const right = `import { createContext, localMemory } from "cleat";
    import binary from "./fill.cl";
    const context = await createContext();
    const program = await context.loadProgram(binary);
    const [fill, mixed] = [program.createKernel("fill"), program.createKernel("mixed")];
    const [ints, floats] = [context.createBuffer(Int32Array, 1), context.createBuffer(new Float32Array(2))];
    const image = context.createImage({ order: "R", type: "FLOAT", width: 1, height: 1 });
    mixed.setArgs(floats.as(Float64Array), localMemory(4), 1n, [1, 2, 3], { at: [0, 0], tag: "a" }, image);
    fill.setArgs(null, 1);
    fill.setArg("out", ints);
    fill.setArg(1, 5);
    context.queue.enqueueKernel(mixed, { global: 1 });`.split("\n");
  const wrong = [
    'program.createKernel("fil");',
    "fill.setArgs(ints);",
    "fill.setArgs(ints, 1, 2);",
    "fill.setArgs(1, ints);",
    "fill.setArgs(floats, 1);",
    'fill.setArg("count", 1);',
    'fill.setArg("n", ints);',
    "fill.setArg(2, 1);",
    'mixed.setArg("in", floats);',
    'mixed.setArg("work", ints);',
    'mixed.setArg("size", [1, 2]);',
    'mixed.setArg("new", { at: [0, 0] });',
    'mixed.setArg("image", ints);',
  ];
  const root = writeFiles(join(app, "typed"), { ...PROJECT, "calls.ts": [...right, ...wrong].join("\n") });
  await run(root, "npx", "--no", "vite", "build");
  const errors = await typeErrors(root);
  const places = [...errors.matchAll(/^(\S+\(\d+),/gm)].map((match) => match[1]);
  expect(places, errors).toEqual(wrong.map((_, index) => `calls.ts(${right.length + index + 1}`));
});
