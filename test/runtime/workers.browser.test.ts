// What passes between a page and the compiler's workers.

import { expect, test, vi } from "vitest";
import { seal } from "../../src/compiler/binary/index.js";
import { unseal } from "../../src/compiler/binary/stored.js";
import { LIMITS } from "../../src/compiler/limits.js";
import { BuildError, createContext, type Program } from "../../src/index.js";
import { sharedContext } from "../support/gpu.js";
import { expectFault, sequence } from "./support.js";

const context = await sharedContext();
const setting = (value: unknown) => `kernel void set(global int* x) { *x = ${value}; }`;
/** Its binary is too large to be checked on this thread. */
const LARGE = `${sequence(400)
  .map((i) => `kernel void k${i}(global int* x) { x[${i}] += *x; }`)
  .join("\n")} ${setting(7)}`;

async function resultOf(program: Program): Promise<number> {
  const [kernel, x] = [program.createKernel("set"), context.createBuffer(Int32Array, 1)];
  kernel.setArgs(x);
  await kernel.prepare({ global: 1 });
  context.queue.enqueueKernel(kernel, { global: 1 });
  return (await context.queue.readBuffer(x))[0];
}

test("builds that overlap each get their own outcome, and an error keeps its class and place", async () => {
  const builds = [1, "missing", 3].map((value) => context.buildProgram(setting(value), { fileName: "set.cl" }));
  const [first, error, third] = await Promise.all(builds.map((build) => build.then(resultOf, (thrown) => thrown)));
  expect([first, third]).toEqual([1, 3]);
  expect(error).toBeInstanceOf(BuildError);
  expect(error.diagnostics[0]).toMatchObject({ file: "set.cl", line: 1, column: 39 });
});

test("readHeader is asked once for each path, however deep the includes go", async () => {
  const files = { "a.h": '#include "b.h"', "b.h": '#include "inner/c.h"', "inner/c.h": "#define N 5" };
  const readHeader = vi.fn((path) => files[path]);
  const source = `#include "a.h"\n#include "a.h"\n${setting("N")}`;
  expect(await resultOf(await context.buildProgram(source, { readHeader }))).toBe(5);
  expect(readHeader.mock.calls.flat()).toEqual(Object.keys(files));
  const late = () => context.buildProgram(source, { readHeader: async (path) => files[path] });
  await expectFault(late, "CL_INVALID_VALUE", "readHeader", "await");
});

test("what the caller changes after the call does not reach the build", async () => {
  const headers = { "n.h": "#define N 1" };
  const building = context.buildProgram(`#include "n.h"\n${setting("N")}`, { headers });
  headers["n.h"] = "#define N 2";
  const binary = (await building).binary();
  const loading = context.loadProgram(binary);
  binary.fill(0);
  expect([await resultOf(await building), await resultOf(await loading)]).toEqual([1, 1]);
});

test("a large binary is opened, refused or built again in the workers", async () => {
  const binary = (await context.buildProgram(LARGE)).binary();
  const posted = vi.spyOn(Worker.prototype, "postMessage");
  expect(await resultOf(await context.loadProgram(binary))).toBe(7);
  await expectFault(() => context.loadProgram(binary.subarray(0, -1)), "CL_INVALID_BINARY", "cut short");
  const foreign = seal({ ...unseal(binary), irVersion: 1 });
  expect(await resultOf(await context.loadProgram(foreign))).toBe(7);
  expect(posted.mock.calls.map(([{ job }]) => job)).toEqual(["open", "shader", "open", "open", "rebuild", "shader"]);
  posted.mockRestore();
});

test("source nested to the limit builds, though a worker has a smaller stack", async () => {
  const depth = LIMITS.nesting - 8;
  expect(await resultOf(await context.buildProgram(setting(`${"(".repeat(depth)}9${")".repeat(depth)}`)))).toBe(9);
});

test("a prepare that is pending when its context is released still resolves", async () => {
  const own = await createContext();
  const kernel = (await own.buildProgram(setting(1))).createKernel("set");
  kernel.setArgs(own.createBuffer(Int32Array, 1));
  const preparing = kernel.prepare({ global: 1 });
  own.release();
  await expect(preparing).resolves.toBeUndefined();
});
