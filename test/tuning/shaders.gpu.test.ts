// Which shaders a kernel gets over a long life, and that every one of them gives its results.

import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { createContext, localMemory } from "../../src/index.js";
import { overrides } from "../../src/runtime/testing.js";
import { kernelOf, sequence } from "../runtime/support.js";

afterEach(() => {
  overrides.target = undefined;
});

/** A kernel in a context of its own, with the code of each shader that is built from now on. */
async function watched(source: string) {
  const context = await createContext();
  onTestFinished(() => context.release());
  const kernel = await kernelOf(context, source);
  const modules = vi.spyOn(context.device, "createShaderModule");
  const shaders = () => modules.mock.calls.filter(([{ label }]) => label === kernel.name).map(([{ code }]) => code);
  return { context, queue: context.queue, kernel, shaders };
}

test("each launch runs exactly once while candidates take turns", async () => {
  overrides.target = { tuning: { hotShaders: true } };
  const { context, queue, kernel, shaders } = await watched(`kernel void count(global int* x, int step) {
    x[get_global_id(1) * get_global_size(0) + get_global_id(0)] += step;
  }`);
  // A launch that takes only microseconds gets no candidates.
  const [width, height] = context.info.software ? [300, 220] : [6100, 4420];
  const range = { global: [width, height] };
  const x = context.createBuffer(Int32Array, width * height + 1);
  kernel.setArgs(x, 3);
  const groupSizes = () => new Set(shaders().map((code) => /@workgroup_size\((.*?)\)/.exec(code)[1]));
  let launches = 0;
  async function launchMore() {
    for (let i = 0; i < 32; i++, launches++) queue.enqueueKernel(kernel, range);
    await queue.finish();
  }
  const { timestamps, limits } = context.info;
  const expected = !timestamps ? 1 : limits.maxWorkGroupSize >= 512 ? 4 : 3;
  while (shaders().length < 2 || groupSizes().size < expected) await launchMore();
  for (let i = 0; i < 3; i++) await launchMore();
  const counts = await queue.readBuffer(x);
  expect([new Set(counts.subarray(0, -1)), counts.at(-1)]).toEqual([new Set([3 * launches]), 0]);
});

test("rows at every alignment share a few shaders", async () => {
  const { context, queue, kernel, shaders } = await watched(
    `kernel void sum(global float* a, global float* b, global float* c, global float* out) {
      int i = get_global_id(0);
      out[i] = a[i] + b[i] + c[i];
    }`,
  );
  const ROWS = 200;
  const buffers = sequence(4).map(() => context.createBuffer(Float32Array.from(sequence(3 * ROWS))));
  const rowsFor = (row: number) => [row >> 2, row >> 4, (row * 7) % 13, row];
  function pass() {
    for (let row = 0; row < ROWS; row++) {
      kernel.setArgs(...rowsFor(row).map((at, index) => buffers[index].subBuffer(3 * at, 3)));
      queue.enqueueKernel(kernel, { global: 3 });
    }
    return shaders().length;
  }
  const built = pass();
  expect(built).toBeLessThanOrEqual(16);
  expect(pass()).toBe(built);
  const sumAt = (i: number) =>
    rowsFor(Math.floor(i / 3))
      .slice(0, 3)
      .reduce((sum, row) => sum + 3 * row + (i % 3), 0);
  expect([...(await queue.readBuffer(buffers[3]))]).toEqual(sequence(3 * ROWS, sumAt));
});

test("a sweep of global sizes shares a few group sizes, and each size keeps its own", async () => {
  const { context, queue, kernel, shaders } = await watched(`kernel void tally(global int* counts, global int* sizes) {
    atomic_inc(counts + get_group_id(0) * get_local_size(0) + get_local_id(0));
    sizes[get_global_size(0) - 1] = get_local_size(0);
  }`);
  const [counts, sizes] = sequence(2).map(() => context.createBuffer(Int32Array, 150));
  kernel.setArgs(counts, sizes);
  function pass() {
    for (let global = 1; global <= 150; global++) queue.enqueueKernel(kernel, { global });
    return queue.readBuffer(sizes);
  }
  expect(await pass()).toEqual(await pass());
  expect(shaders().length).toBeLessThanOrEqual(16);
  expect([...(await queue.readBuffer(counts))]).toEqual(sequence(150, (i) => 2 * (150 - i)));
});

test("a sweep of __local sizes shares a few shaders, up to the last byte that fits", async () => {
  const { context, queue, kernel, shaders } = await watched(
    `kernel void last(global int* out, local int* given, int count) {
      local int own[16];
      given[count - 1] = own[count % 16] = count;
      barrier(CLK_LOCAL_MEM_FENCE);
      *out += given[count - 1] + own[*out % 1 + count % 16];
    }`,
  );
  const out = context.createBuffer(Int32Array, 1);
  const counts = [...sequence(60, (i) => i + 1), context.info.limits.localMemoryBytes / 4 - 16];
  for (const count of counts) {
    kernel.setArgs(out, localMemory(4 * count), count);
    queue.enqueueKernel(kernel, { global: 1, local: 1 });
  }
  expect(shaders().length).toBeLessThanOrEqual(16);
  expect((await queue.readBuffer(out))[0]).toBe(2 * counts.reduce((sum, count) => sum + count));
});

test("prepare builds for the arguments as they were at the call", async () => {
  const { context, queue, kernel, shaders } = await watched(
    "kernel void copy(global int* a, global int* b) { a[1] = *b; }",
  );
  const [a, b] = [Int32Array.of(1, 2), Int32Array.of(3, 4)].map((data) => context.createBuffer(data));
  const pairs = [
    [a, b],
    [b, b],
    [a, b],
  ];
  await Promise.all(
    pairs.map((pair) => {
      kernel.setArgs(...pair);
      return kernel.prepare({ global: 1 });
    }),
  );
  expect(shaders()).toHaveLength(2);
  for (const pair of pairs) {
    kernel.setArgs(...pair);
    queue.enqueueKernel(kernel, { global: 1 });
  }
  expect(shaders()).toHaveLength(2);
  expect([...(await queue.readBuffer(a)), ...(await queue.readBuffer(b))]).toEqual([1, 3, 3, 3]);
});

test("prepare builds the shader for more buffers than the device binds", async () => {
  const names = sequence(24).map((i) => `x${i}`);
  const { context, queue, kernel, shaders } = await watched(
    `kernel void total(${names.map((name) => `global int* ${name}`)}) { *x0 = *${names.join(" + *")}; }`,
  );
  const buffers = names.map((_, i) => context.createBuffer(Int32Array.of(i)));
  kernel.setArgs(...buffers);
  await kernel.prepare({ global: 1 });
  expect(shaders()).toHaveLength(1);
  queue.enqueueKernel(kernel, { global: 1 });
  expect([shaders().length, ...(await queue.readBuffer(buffers[0]))]).toEqual([1, 276]);
});
