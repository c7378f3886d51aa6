// Builds darktable's kernels, unchanged, down to GPU pipelines. It shows that production code is accepted, and does
// not run it.

import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Context, type Kernel, type KernelArg, localMemory } from "../../src/index.js";
import { briefly, filesUnder, type Outcome, type Suite, unpacked } from "./suite.js";

const DISABLED_TEXT = /^#if 0.*?^#e(lse|ndif)|\/\*.*?\*\//gms;
const KERNEL = /^\s*(?:__)?kernel\s+void\s+(\w+)/gm;

const withIncludes = (path: string): string =>
  readFileSync(path, "utf8").replace(/^#include "(\w+\.cl)"/gm, (_, name) => withIncludes(join(dirname(path), name)));

/** Found in the text, so that a kernel which the compiler loses is a failure. */
const kernelsIn = (source: string): string[] =>
  [...source.replace(DISABLED_TEXT, "").matchAll(KERNEL)].map((match) => match[1]);

function placeholder(context: Context, arg: Kernel["args"][number], body: string): KernelArg {
  if (arg.type === "image2d_t") {
    const type = new RegExp(`_imageui\\s*\\(\\s*${arg.name}\\b`).test(body) ? "UNSIGNED_INT32" : "FLOAT";
    return context.createImage({ order: "RGBA", type, width: 16, height: 16 });
  }
  if (arg.addressSpace === "local") return localMemory(1024);
  return arg.addressSpace === "private" ? new Uint8Array(arg.byteLength) : context.createBuffer(Uint8Array, 4096);
}

async function run(context: Context, path: string): Promise<Outcome[]> {
  const neighbours = filesUnder(dirname(path), /\.(h|cl)$/);
  const headers = Object.fromEntries(neighbours.map((file) => [basename(file), readFileSync(file, "utf8")]));
  const program = await context.buildProgram(readFileSync(path, "utf8"), { headers });
  const source = withIncludes(path);
  async function prepare(name: string): Promise<undefined> {
    const kernel = program.createKernel(name);
    const body = new RegExp(`void\\s+${name}\\s*\\(.*?\\n}`, "s").exec(source)?.[0] ?? "";
    kernel.setArgs(...kernel.args.map((arg) => placeholder(context, arg, body)));
    await kernel.prepare({ global: [16, 16], local: [8, 8] });
  }
  const outcomes: Outcome[] = [];
  for (const name of kernelsIn(source)) {
    outcomes.push({ name: `${basename(path)} ${name}`, failure: await prepare(name).catch(briefly) });
  }
  return outcomes;
}

export const darktable: Suite = {
  files: () => filesUnder(unpacked("darktable", "*/darktable/kernels/*"), /\.cl$/),
  testNames: (path) => kernelsIn(withIncludes(path)).map((name) => `${basename(path)} ${name}`),
  run,
};
