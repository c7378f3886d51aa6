// What the built package costs a page in Chromium: its download, and the longest that it holds the main thread.
// It is built by Vite with cleat's plugin, or without if given `--no-plugin`. Exits with 1 if a target is missed.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { chromium, type Page } from "playwright";
import { build, preview } from "vite";
import { compile } from "../src/compiler/index.js";
import { launchOptions } from "../test/support/chromium.js";
import type { Stalls } from "./page-app.js";

const MOST_STALL_MS = 50;
const MOST_KILOBYTES = { binary: 110, source: 190 };

const lines = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");

const helper = (name: string): string => `void ${name}(global uint* x, uint seed) {
  uint v = x[get_global_id(0)];
  ${lines(100, (i) => `v = (v ^ v >> ${3 + (i % 13)}) * ${2 * i + 101}u + seed;`)}
  x[get_global_id(0)] = v;
}`;

/** Each has a kernel `run(global uint*, int)`. */
const PROGRAMS = {
  "one line": "kernel void run(global uint* x, int n) { x[get_global_id(0)] += n; }",
  "a 100-line helper, called from 50 places": `${helper("stir")}
    kernel void run(global uint* x, int n) { ${lines(50, (i) => `stir(x, n + ${i});`)} }`,
  "200 kernels in 21,000 lines": lines(
    200,
    (i) => `${helper(`stir${i}`)}\nkernel void run${i || ""}(global uint* x, int n) { stir${i}(x, n); }`,
  ),
  "double-precision math": `kernel void run(global uint* x, int n) {
    double v = x[get_global_id(0)] + n;
    x[get_global_id(0)] = exp(sin(v)) + log(v);
  }`,
};

const FLOAT_MATH = `kernel void run(global uint* x, int n) {
  float v = x[get_global_id(0)] + n;
  x[get_global_id(0)] = sin(v) + cos(v) + exp(v) + log(v) + pow(v, 2.5f) + sqrt(v);
}`;

const DOUBLE_ROOT = "kernel void run(global double* x, int n) { *x += sqrt(x[1]); }";

const root = mkdtempSync(join(tmpdir(), "cleat-page-"));
const outDir = join(root, "site");
const script = `<script type="module">import * as app from ${JSON.stringify(resolve("bench/page-app.ts"))}; window.app = app;</script>`;
writeFileSync(join(root, "index.html"), script);
const config = { root, configFile: false, logLevel: "error", build: { outDir } } as const;
const { default: cleat }: typeof import("../src/tools/vite.js") = await import(pathToFileURL("dist/vite.js").href);
await build({
  ...config,
  plugins: process.argv[2] === "--no-plugin" ? [] : [cleat()],
  resolve: { alias: { cleat: resolve("dist/index.js") } },
});
const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
const browser = await chromium.launch(launchOptions());

/** Each use has a new page, so that nothing is cached or warm. */
async function inPage<T>(use: (page: Page, call: (code: string) => Promise<unknown>) => Promise<T>): Promise<T> {
  const page = await browser.newPage();
  async function call(code: string): Promise<unknown> {
    await page.goto(server.resolvedUrls?.local[0] as string);
    return page.evaluate(`app.${code}`);
  }
  return use(page, call).finally(() => page.close());
}

interface TraceEvent {
  readonly name: string;
  readonly pid: number;
  readonly tid: number;
  /** Processor time, in microseconds. */
  readonly tdur?: number;
  readonly args: { readonly name?: string };
}

/** The most processor time that one task of the main thread took. Other programs' load does not lengthen it. */
function longestTask(trace: Buffer): number {
  const events: TraceEvent[] = JSON.parse(String(trace)).traceEvents;
  // Chromium has pages of its own, in other processes. Only this one has workers.
  const { pid } = events.find(({ args }) => args?.name === "DedicatedWorker thread") as TraceEvent;
  const { tid } = events.find((event) => event.pid === pid && event.args?.name === "CrRendererMain") as TraceEvent;
  const tasks = events.filter((event) => event.name.endsWith("RunTask") && event.pid === pid && event.tid === tid);
  return tasks.reduce((longest, { tdur = 0 }) => Math.max(longest, tdur / 1000), 0);
}

async function reportDownload(what: string, code: string, target?: number): Promise<void> {
  const paths = new Set<string>();
  await inPage((page, call) => {
    page.on("request", (request) => paths.add(new URL(request.url()).pathname));
    return call(code);
  });
  const scripts = [...paths].filter((path) => path.endsWith(".js")).map((path) => readFileSync(join(outDir, path)));
  const kilobytes = scripts.reduce((sum, bytes) => sum + gzipSync(bytes, { level: 9 }).length, 0) / 1000;
  console.log(`| ${what} | ${kilobytes.toFixed(0)} kB | ${target ?? ""} |`);
  if (target && kilobytes > target) process.exitCode = 1;
}

const binary = `Uint8Array.of(${compile(FLOAT_MATH).binary()})`;
console.log("| A page that | Downloads, gzipped | Target |\n| --- | --- | --- |");
await reportDownload("loads a binary with float math", `launchOnce(${binary})`, MOST_KILOBYTES.binary);
await reportDownload("does that and prepares its kernel", `launchOnce(${binary}, true)`);
await reportDownload("compiles float math", `launchOnce(${JSON.stringify(FLOAT_MATH)})`, MOST_KILOBYTES.source);
await reportDownload("compiles a square root in double", `launchOnce(${JSON.stringify(DOUBLE_ROOT)})`);

console.log(`\nThe longest stall in ms, and in brackets the whole time. The target is ${MOST_STALL_MS}.\n`);
console.log(
  "| Program | buildProgram | loadProgram | prepare | Hot shader | Longest task, processor time |\n| --- | --- | --- | --- | --- | --- |",
);
for (const [name, source] of Object.entries(PROGRAMS)) {
  const [steps, trace] = await inPage(async (page, call) => {
    await browser.startTracing(page, { categories: ["toplevel", "__metadata"] });
    return [(await call(`measureStalls(${JSON.stringify(source)})`)) as Stalls[], await browser.stopTracing()] as const;
  });
  const cells = steps.map(({ longest, whole }) => `${longest.toFixed(0)} (${whole.toFixed(0)})`);
  console.log(`| ${name} | ${cells.join(" | ")} | ${longestTask(trace).toFixed(0)} |`);
  if (steps.some(({ longest }) => longest > MOST_STALL_MS)) process.exitCode = 1;
}

await browser.close();
await server.close();
rmSync(root, { recursive: true });
