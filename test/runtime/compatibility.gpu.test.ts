// A shared device in WebGPU's compatibility mode, which has lower limits and stricter rules for textures.

import { afterAll, expect, test } from "vitest";
import { createContext } from "../../src/index.js";
import { defaultDevice, expectFault, kernelOf, sequence } from "./support.js";

const device = await defaultDevice("compatibility");
const context = await createContext({ device });
const { queue } = context;
afterAll(() => device.destroy());

test("a chosen local size keeps to its limit", async () => {
  expect(context.info.limits.maxWorkGroupSize).toBe(128);
  const kernel = await kernelOf(context, "kernel void size(global uint* x) { *x = get_local_size(0); }");
  const x = context.createBuffer(Uint32Array, 1);
  kernel.setArgs(x);
  queue.enqueueKernel(kernel, { global: 512 });
  expect([...(await queue.readBuffer(x))]).toEqual([128]);
});

test("a kernel writes an image of two 32-bit channels", async () => {
  const kernel = await kernelOf(
    context,
    "kernel void put(write_only image2d_t out) { write_imagef(out, (int2)(1, 0), (float4)(3, 4, 5, 6)); }",
  );
  const image = context.createImage({ order: "RG", type: "FLOAT", width: 2, height: 1 }, Float32Array.of(1, 2, 0, 0));
  kernel.setArgs(image);
  queue.enqueueKernel(kernel, { global: 1 });
  expect([...(await queue.readImage(image))]).toEqual([1, 2, 3, 4]);
});

test("an image array may have one layer", async () => {
  const kernel = await kernelOf(
    context,
    `kernel void twice(read_only image2d_array_t in, write_only image2d_array_t out) {
      write_imagef(out, (int4)0, 2 * read_imagef(in, (int4)0));
    }`,
  );
  const format = { order: "R", type: "FLOAT", width: 1, height: 1, layers: 1 } as const;
  const out = context.createImage(format);
  kernel.setArgs(context.createImage(format, Float32Array.of(3)), out);
  queue.enqueueKernel(kernel, { global: 1 });
  expect([...(await queue.readImage(out))]).toEqual([6]);
});

test("values past its size of uniform buffer are refused at the call", async () => {
  const kernel = await kernelOf(
    context,
    `typedef struct { int words[4200]; } Big;
    kernel void pick(Big big, global int* x) { *x = big.words[*x]; }`,
  );
  kernel.setArgs({ words: sequence(4200) }, context.createBuffer(Int32Array, 1));
  await expectFault(() => queue.enqueueKernel(kernel, { global: 1 }), "CL_OUT_OF_RESOURCES", "16384", "__constant");
});
