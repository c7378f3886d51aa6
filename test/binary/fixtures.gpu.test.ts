// Binaries of each format version, kept as they were written. They must open and run in every release.

import { expect, test } from "vitest";
import { storedProgram } from "../../src/compiler/binary/check.js";
import { sharedContext } from "../support/gpu.js";

const FILES = import.meta.glob("./*.bin", { query: "?url&inline", import: "default", eager: true });
const bytesOf = async (name) => new Uint8Array(await (await fetch(FILES[`./${name}.bin`])).arrayBuffer());

async function runTwice(binary) {
  const context = await sharedContext();
  const kernel = (await context.loadProgram(binary)).createKernel("tally");
  const data = context.createBuffer(Int32Array.of(1, 2, 3, 4, 0));
  kernel.setArgs(data);
  for (let i = 0; i < 2; i++) context.queue.enqueueKernel(kernel, { global: 4, local: 4 });
  return [...(await context.queue.readBuffer(data))];
}

// constant int primes[] = { 2, 3, 5, 7 };
// kernel void tally(global int* a) {
//   local int tile[4]; size_t i = get_local_id(0);
//   tile[i] = mad24(a[i], primes[i], 1); barrier(CLK_LOCAL_MEM_FENCE);
//   a[i] = tile[3 - i]; atomic_add(a + 4, (int)sqrt(16.5f * (i + 1)));
// }
// kernel void copy(read_only image2d_t from, write_only image2d_t to) { ... }
test("version 1 opens from its IR, with no parser", async () => {
  const binary = await bytesOf("version-1-with-ir");
  const { kernels, options } = storedProgram(binary);
  expect(kernels[1].args.map(({ access }) => access)).toEqual(["read_only", "write_only"]);
  expect(options).toMatchObject({ languageVersion: 120, uniformGroups: true, addressBits: 32 });
  expect(await runTwice(binary)).toEqual([22, 36, 49, 59, 48]);
});

// atomic_int calls = 10; int next(int* step) { return atomic_fetch_add_explicit(&calls, *step, memory_order_relaxed); }
// and, in another unit:
// int next(int*);
// __attribute__((intel_reqd_sub_group_size(2))) kernel void tally(global int* a) {
//   size_t i = get_local_id(0);
//   a[i] = sub_group_reduce_add(a[i]); if (i == 0) a[4] = next(a);
// }
test("version 2 opens", async () => {
  expect(await runTwice(await bytesOf("version-2"))).toEqual([6, 6, 14, 14, 13]);
});
