// Shows that memory stays flat over many launches, and many buffers and contexts that come and go.
// GPU memory is counted at WebGPU's createBuffer and destroy. Exits with 1 if either kind grows.
// Takes a pattern for the parts to run.

import "../test/support/dawn.js";
import { setTimeout } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createContext } from "../src/index.js";

const ROUNDS = 10;
const MOST_HEAP_GROWTH = 2 ** 20;

setFlagsFromString("--expose-gc");
const collectGarbage: () => void = runInNewContext("gc");

const context = await createContext();
const { queue, device } = context;
let gpuBytes = 0;
const createBuffer = device.createBuffer.bind(device);
device.createBuffer = (descriptor) => {
  const buffer = createBuffer(descriptor);
  const destroy = buffer.destroy.bind(buffer);
  gpuBytes += buffer.size;
  buffer.destroy = () => {
    gpuBytes -= buffer.size;
    return destroy();
  };
  return buffer;
};

const program = await context.buildProgram("kernel void add(global uint* x, uint n) { x[get_global_id(0)] += n; }");
const kernel = program.createKernel("add");

async function watch(name: string, steps: number, step: (index: number) => unknown): Promise<void> {
  if (!name.match(process.argv[2] ?? "")) return;
  const rows: { heap: number; gpu: number; resident: number }[] = [];
  for (let index = 1; index <= steps; index++) {
    const result = step(index);
    if (result instanceof Promise) await result;
    if (index % 1000 === 0) await queue.finish();
    if (index % (steps / ROUNDS) !== 0) continue;
    // Finalizers run in a later task, and what they drop needs a second collection.
    for (let pass = 0; pass < 3; pass++) await setTimeout(10, collectGarbage());
    const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
    rows.push({ heap: heapUsed + arrayBuffers, gpu: gpuBytes, resident: rss });
  }
  console.log(name);
  for (const key of ["heap", "gpu", "resident"] as const) {
    console.log(
      `  ${key.padEnd(8)} KiB ${rows.map((row) => String(Math.round(row[key] / 1024)).padStart(7)).join("")}`,
    );
  }
  const [first, last] = [rows[0], rows[ROUNDS - 1]];
  if (last.heap - first.heap > MOST_HEAP_GROWTH || last.gpu > first.gpu) process.exitCode = 1;
}

const buffers = Array.from({ length: 7 }, () => context.createBuffer(Uint32Array, 64));
await watch("1,000,000 launches with changing arguments", 1_000_000, (index) => {
  kernel.setArgs(buffers[index % 7], index);
  queue.enqueueKernel(kernel, { global: 1 + (index % 3) });
});
await watch("100,000 buffers created, used and released", 100_000, (index) => {
  const buffer = context.createBuffer(Uint32Array, 64 + (index % 5));
  kernel.setArgs(buffer, index);
  queue.enqueueKernel(kernel, { global: 1 });
  buffer.release();
});
await watch("10,000 buffers left to the garbage collector", 10_000, () => context.createBuffer(Uint32Array, 1024));
await watch("600 contexts on one device, each released", 600, async () => (await createContext({ device })).release());
context.release();
