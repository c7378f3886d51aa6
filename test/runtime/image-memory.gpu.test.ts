// The rarer channel orders, images that a kernel both reads and writes, and images that are a buffer's memory.

import { describe, expect, test } from "vitest";
import { createContext } from "../../src/index.js";
import { runKernel, sharedContext } from "../support/gpu.js";
import { defaultDevice, expectFault, kernelOf, sequence } from "./support.js";

const context = await sharedContext();
const { queue } = context;
const close = (values: readonly number[]) => values.map((value) => expect.closeTo(value, 5));

describe("orders", async () => {
  const program = await context.buildProgram(`
    #define FOR_KIND(name, kind, at) \\
      kernel void write_##name(write_only kind image, float4 colour) { write_imagef(image, at, colour); } \\
      kernel void read_##name(read_only kind image, global float4* out) { \\
        out[0] = read_imagef(image, at); \\
        out[1] = read_imagef(image, at + 5); \\
      }
    FOR_KIND(texture, image2d_t, (int2)(1, 0))
    FOR_KIND(buffer, image1d_buffer_t, 1)`);
  const COLOUR = [0.2, 0.4, 0.6, 0.8];
  const linear = (level: number) => ((level / 255 + 0.055) / 1.055) ** 2.4;
  const SRGB = [linear(124), linear(170), linear(203), 0.8];

  // The pixel as stored, the colour as read back, and the border's alpha. They follow the specification's tables.
  test.each([
    ["A", "FLOAT", [Math.fround(0.8)], [0, 0, 0, 0.8], 0],
    ["RA", "UNORM_INT8", [51, 204], [0.2, 0, 0, 0.8], 0],
    ["RA", "FLOAT", [0.2, 0.8].map(Math.fround), [0.2, 0, 0, 0.8], 0],
    ["INTENSITY", "UNORM_INT16", [13107], [0.2, 0.2, 0.2, 0.2], 0],
    ["LUMINANCE", "FLOAT", [Math.fround(0.2)], [0.2, 0.2, 0.2, 1], 1],
    ["ARGB", "UNORM_INT8", [204, 51, 102, 153], COLOUR, 0],
    ["ABGR", "UNORM_INT8", [204, 153, 102, 51], COLOUR, 0],
    ["BGRA", "UNORM_INT8", [153, 102, 51, 204], COLOUR, 0],
    ["BGRA", "SNORM_INT8", [76, 51, 25, 102], [25, 51, 76, 102].map((level) => level / 127), 0],
    ["sRGBA", "UNORM_INT8", [124, 170, 203, 204], SRGB, 0],
    ["sBGRA", "UNORM_INT8", [203, 170, 124, 204], SRGB, 0],
    ["RGB", "UNORM_SHORT_565", [(6 << 11) | (25 << 5) | 19], [6 / 31, 25 / 63, 19 / 31, 1], 1],
    ["RGB", "UNORM_INT_101010", [(205 << 20) | (409 << 10) | 614], [205 / 1023, 409 / 1023, 614 / 1023, 1], 1],
  ])("%s %s is written, filled and read, in a texture and in a buffer", async (order, type, pixel, colour, alpha) => {
    for (const home of ["texture", "buffer"]) {
      const place = home === "buffer" ? { buffer: context.createBuffer(Uint8Array, 32) } : { height: 1 };
      const image = context.createImage({ order, type, width: 2, ...place });
      const out = context.createBuffer(Float32Array, 8);
      const [write, read] = ["write", "read"].map((verb) => program.createKernel(`${verb}_${home}`));
      queue.fillImage(image, COLOUR, { size: 1 });
      write.setArgs(image, COLOUR);
      read.setArgs(image, out);
      for (const kernel of [write, read]) queue.enqueueKernel(kernel, { global: 1 });
      expect([...(await queue.readImage(image))], home).toEqual([...pixel, ...pixel]);
      expect([...(await queue.readBuffer(out))], home).toEqual(close([...colour, 0, 0, 0, alpha]));
    }
  });

  test("info.imageFormats lists just the formats that can be made", async () => {
    const { imageFormats } = context.info;
    for (const format of imageFormats) context.createImage({ ...format, width: 1 }).release();
    await queue.finish();
    const refused = { order: "INTENSITY", type: "SIGNED_INT8" };
    expect(imageFormats).not.toContainEqual(refused);
    await expectFault(() => context.createImage({ ...refused, width: 1 }), "CL_IMAGE_FORMAT_NOT_SUPPORTED", "FLOAT");
  });
});

test.each([
  ["RGBA", "UNSIGNED_INT16", Uint16Array],
  ["R", "UNSIGNED_INT8", Uint8Array],
  ["R", "UNSIGNED_INT32", Uint32Array],
])("a work-item reads its own writes to a read_write %s %s volume", async (order, type, Stored) => {
  const pixels = Stored.from(sequence(5 * 3 * 2 * order.length));
  const image = context.createImage({ order, type, width: 5, height: 3, depth: 2 }, pixels);
  const source = `kernel void run(read_write image3d_t image, int times) {
    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    for (int i = 0; i < times; i++) write_imageui(image, at, read_imageui(image, at) + get_image_depth(image));
  }`;
  await runKernel(source, [image, 3], { global: [5, 3, 2], options: "-cl-std=CL2.0" });
  expect(await queue.readImage(image)).toEqual(pixels.map((value) => value + 6));
});

describe("an image on a buffer", () => {
  const ROW = { order: "R", type: "UNSIGNED_INT32" } as const;

  test("is that memory, at any offset and past a texture's width, also within one launch", async () => {
    const width = 100_000;
    const whole = context.createBuffer(Uint32Array, width + 4);
    const image = context.createImage({ ...ROW, width, buffer: whole.subBuffer(3, width + 1) });
    queue.writeBuffer(whole, Uint32Array.from(sequence(width + 4)));
    const kernel = await kernelOf(
      context,
      `kernel void run(read_only image1d_buffer_t image, global uint* whole) {
        int last = get_image_width(image) - 1;
        whole[0] = read_imageui(image, last).x;
        whole[1] = read_imageui(image, last + 1).x;
        whole[2] = last;
      }`,
    );
    kernel.setArgs(image, whole);
    queue.enqueueKernel(kernel, { global: 1 });
    expect([...(await queue.readBuffer(whole, 0, 3))]).toEqual([width + 2, 0, width - 1]);
  });

  test("takes every image command, and keeps the memory alive", async () => {
    const buffer = context.createBuffer(Uint32Array, 6);
    const image = context.createImage({ ...ROW, width: 5, buffer }, Uint32Array.of(1, 2, 3, 4, 5));
    const texture = context.createImage({ ...ROW, width: 2, height: 2 });
    queue.copyImage(image, texture, { origin: 3, to: [0, 1] });
    queue.copyImage(image, image, { size: 2, to: 1 });
    queue.writeImage(image, Uint32Array.of(9), { origin: 4 });
    queue.copyImage(texture, image, { origin: [1, 1], size: 1 });
    expect([...(await queue.readBuffer(buffer))]).toEqual([5, 1, 2, 4, 9, 0]);
    buffer.release();
    expect([...(await queue.readImage(image, { origin: 2 }))]).toEqual([2, 4, 9]);
    const before = context.stats.liveBytes;
    image.release();
    expect(context.stats.liveBytes).toBe(before - 24);
  });

  test("is packed with other buffers past the device's limit on bindings", async () => {
    const own = await createContext({ device: await defaultDevice() });
    const names = [..."abcdefghij"];
    const kernel = await kernelOf(
      own,
      `kernel void run(${names.map((name) => `write_only image1d_buffer_t ${name}`).join(", ")}) {
        ${names.map((name, i) => `write_imageui(${name}, get_global_id(0), ${i + 1});`).join("")}
      }`,
    );
    const buffers = names.map(() => own.createBuffer(Uint32Array, 3));
    kernel.setArgs(...buffers.map((buffer) => own.createImage({ ...ROW, width: 2, buffer })));
    own.queue.enqueueKernel(kernel, { global: 8 });
    for (const [i, each] of buffers.entries())
      expect([...(await own.queue.readBuffer(each))]).toEqual([i + 1, i + 1, 0]);
    own.release();
  });

  test("refuses what it cannot be", async () => {
    const buffer = context.createBuffer(Uint32Array, 4, { access: "read-only" });
    const create = (sizes) => context.createImage({ ...ROW, buffer, ...sizes });
    await expectFault(() => create({ width: 5 }), "CL_INVALID_IMAGE_SIZE", "4 pixels");
    await expectFault(() => create({ width: 2, height: 2 }), "CL_INVALID_IMAGE_SIZE", "copyBufferToImage");
    const image = create({ width: 4 });
    await expectFault(() => runKernel("kernel void k(image1d_t row) {}", [image]), "CL_INVALID_MEM_OBJECT");
    const writer = "kernel void k(write_only image1d_buffer_t row) { write_imageui(row, 0, 1); }";
    await expectFault(() => runKernel(writer, [image]), "CL_INVALID_ARG_VALUE", "read-only");
  });
});
