// Calls that JavaScript lets through, and that would lose data in silence.

import { afterEach, expect, test, vi } from "vitest";
import { createContext, localMemory } from "../../src/index.js";
import { sharedContext } from "../support/gpu.js";
import { expectFault, kernelOf } from "./support.js";

const SOURCE = "kernel void k(global int* x, int n) { x[get_global_id(0)] += n; }";
const context = await sharedContext();
const { queue } = context;
const a = context.createBuffer(Int32Array.of(1, 2, 3, 4));
const b = context.createBuffer(Int32Array.of(5, 6, 7, 8));
const stop = context.createBuffer(Uint32Array, 1);
const image = context.createImage({ order: "R", type: "SIGNED_INT32", width: 2, height: 2 });
const kernel = await kernelOf(context, SOURCE);
kernel.setArgs(a, 0);

afterEach(() => vi.restoreAllMocks());

test.each<[string, () => unknown, ...string[]]>([
  ["a fill's offset and length", () => queue.fillBuffer(a, 0, 2, 2), "subBuffer"],
  ["a fill's length alone", () => queue.fillBuffer(a, 0, 0, 2), "subBuffer"],
  ["a copy's offsets", () => queue.copyBuffer(b, a, 0, 2, 2), "subBuffer"],
  ["a write's length", () => queue.writeBuffer(a, new Int32Array(4), 0, 0, 2), "subarray"],
  ["a read's target", () => queue.readBuffer(a, 0, 4, new Int32Array(4)), "new array"],
  ["a view's offset", () => a.as(Uint8Array, 4), "subBuffer"],
  ["an element type for local memory", () => localMemory(64, Float32Array), "BYTES_PER_ELEMENT"],
  ["an argument's size", () => kernel.setArg(1, 4, 7), "no size"],
  ["a local size after the range", () => queue.enqueueKernel(kernel, { global: 4 }, [2]), "{ global, local, offset }"],
  ["a buffer offset after a region", () => queue.copyImageToBuffer(image, a, {}, 4), "subBuffer"],
  ["an access as a string", () => queue.mapBuffer(a, "read-only"), "{ access, offset, length }"],
  ["options as a string", () => context.buildProgram(SOURCE, "-DN=7"), "{ options,"],
  ["headers in a Map", () => context.buildProgram(SOURCE, { headers: new Map() }), '"name.h"'],
  ["a width as a number", () => context.createStrings(["a"], 8), "{ width }"],
  ["a region as a list", () => queue.fillImage(image, [1, 1, 1, 1], [1, 1]), "{ origin, size }"],
  ["a side as a list", () => queue.copyBufferRect(b, a, { size: 1, destination: [2] }), "{ origin,"],
  ["a device in place of options", () => createContext(context.device), "GPUDevice", "device,"],
  ["a handler that is no function", () => createContext({ onError: "log" }), "function"],
  ["globalOffset", () => queue.enqueueKernel(kernel, { global: 2, globalOffset: 2 }), "Use 'offset'"],
  ["local_size", () => queue.enqueueKernel(kernel, { global: 4, local_size: 2 }), "Use 'local'"],
  ["two letters swapped", () => queue.enqueueKernel(kernel, { global: 2, offest: 2 }), "Use 'offset'"],
  ["another case", () => context.buildProgram(SOURCE, { filename: "k.cl" }), "Use 'fileName'"],
  ["macros as an object", () => context.buildProgram(SOURCE, { defines: { N: 7 } }), "-DN=7"],
  ["a pitch beside the sides", () => queue.readBufferRect(a, { size: [1, 2], rowPitch: 2 }), "each side"],
  ["pixels in the format", () => context.createImage({ ...image, data: new Int32Array(4) }), "(format, data)"],
  ["settings that were not awaited", () => context.buildProgram(SOURCE, Promise.resolve({})), "await"],
  ["a program that was not awaited", () => context.buildProgram(SOURCE).createKernel("k"), "await"],
  ["a picture that was not awaited", () => queue.writeImage(image, Promise.resolve()), "await"],
  [
    "a loop's body that returns a promise",
    () => queue.enqueueLoop({ maxIterations: 2, until: stop }, () => Promise.resolve()),
    "promise",
  ],
])("refuses %s", async (_, action, ...words) => {
  // A range like the last one takes a quicker path, which must notice too.
  queue.enqueueKernel(kernel, { global: 2 });
  await expectFault(action, "CL_INVALID_VALUE", ...words);
  expect([...(await queue.readBuffer(a))]).toEqual([1, 2, 3, 4]);
});

test("any other key gets one warning, and the call works", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  const x = context.createBuffer(Int32Array, 2);
  const add = await kernelOf(context, SOURCE);
  add.setArgs(x, 1);
  for (let i = 0; i < 3; i++) queue.enqueueKernel(add, { global: 2, label: "step", localSize: undefined });
  expect([...(await queue.readBuffer(x))]).toEqual([3, 3]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining("'label' is ignored")]]);
});

test("what cannot change a call's meaning does not stop it", async () => {
  vi.spyOn(console, "warn").mockImplementation(() => {});
  const x = context.createBuffer(Int32Array, 4);
  queue.copyBuffer(b, x, 0, 0, 4);
  queue.enqueueKernel(kernel, { global: 4, local: 2, localSize: 2 }, undefined);
  expect([...(await queue.readBuffer(x))]).toEqual([5, 6, 7, 8]);
  expect(context.createImage(image).width).toBe(2);
  const program = await context.buildProgram(SOURCE, null);
  expect(program.kernelNames.map(program.createKernel)).toHaveLength(1);
});
