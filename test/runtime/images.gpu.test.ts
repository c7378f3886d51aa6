import { describe, expect, test } from "vitest";
import { createContext } from "../../src/index.js";
import { sharedContext } from "../support/gpu.js";
import { defaultDevice, expectFault, kernelOf, sequence } from "./support.js";

const context = await sharedContext();
const { queue } = context;

describe("formats", async () => {
  const program = await context.buildProgram(
    Object.entries({ f: "float4", i: "int4", ui: "uint4" })
      .map(
        ([suffix, type]) => `
        kernel void write_${suffix}(write_only image2d_t image, global ${type}* colours) {
          write_image${suffix}(image, (int2)(get_global_id(0), 1), colours[get_global_id(0)]);
        }
        kernel void read_${suffix}(read_only image2d_t image, global ${type}* colours) {
          colours[get_global_id(0)] = read_image${suffix}(image, (int2)(get_global_id(0), 1));
        }`,
      )
      .join(""),
  );
  // The four channels as written, as stored, and as read back.
  const FLOATS = [0.25, -2, 1.5, -0.75];
  const SIGNED = [5, -40000, 40000, -7];
  const UNSIGNED = [5, 70000, 300, 0];
  const TYPES = {
    UNORM_INT8: [FLOATS, [64, 0, 255, 0], [64 / 255, 0, 1, 0]],
    UNORM_INT16: [FLOATS, [16384, 0, 65535, 0], [16384 / 65535, 0, 1, 0]],
    SNORM_INT8: [FLOATS, [32, -128, 127, -95], [32 / 127, -1, 1, -95 / 127]],
    SNORM_INT16: [FLOATS, [8192, -32768, 32767, -24575], [8192 / 32767, -1, 1, -24575 / 32767]],
    HALF_FLOAT: [FLOATS, [0x3400, 0xc000, 0x3e00, 0xba00], FLOATS],
    FLOAT: [FLOATS, FLOATS, FLOATS],
    SIGNED_INT8: [SIGNED, [5, -128, 127, -7]],
    SIGNED_INT16: [SIGNED, [5, -32768, 32767, -7]],
    SIGNED_INT32: [SIGNED, SIGNED],
    UNSIGNED_INT8: [UNSIGNED, [5, 255, 255, 0]],
    UNSIGNED_INT16: [UNSIGNED, [5, 65535, 300, 0]],
    UNSIGNED_INT32: [UNSIGNED, UNSIGNED],
  };
  const CHANNELS = { R: [0], RG: [0, 1], RGBA: [0, 1, 2, 3], BGRA: [2, 1, 0, 3] };
  const formats = ["R", "RG", "RGBA"].flatMap((order) => Object.keys(TYPES).map((type) => [order, type]));

  test.each([...formats, ["BGRA", "UNORM_INT8"]])("%s %s is written, filled and read", async (order, type) => {
    const [written, stored, read = stored] = TYPES[type];
    const [suffix, Colours] =
      written === FLOATS ? ["f", Float32Array] : written === SIGNED ? ["i", Int32Array] : ["ui", Uint32Array];
    const channels = CHANNELS[order];
    const image = context.createImage({ order, type, width: 3, height: 2 });
    const colours = context.createBuffer(Colours.from([...written, ...written]));
    queue.fillImage(image, written, { origin: [1, 0], size: [1, 1] });
    for (const verb of ["write", "read"]) {
      const kernel = program.createKernel(`${verb}_${suffix}`);
      kernel.setArgs(image, colours);
      queue.enqueueKernel(kernel, { global: 2 });
    }
    const pixels = [0, 1, 0, 1, 1, 0].flatMap((set) => channels.map((channel) => (set ? stored[channel] : 0)));
    expect([...(await queue.readImage(image))]).toEqual(pixels);
    const expected = read.map((value, channel) => (channels.includes(channel) ? value : Number(channel === 3)));
    const result = await queue.readBuffer(colours, 4);
    expect([...result]).toEqual(expected.map((value) => (Number.isInteger(value) ? value : expect.closeTo(value, 6))));
  });

  test("the wrong read_image or write_image is a clear error", async () => {
    const image = context.createImage({ order: "RGBA", type: "UNSIGNED_INT8", width: 2, height: 2 });
    for (const verb of ["read", "write"]) {
      const kernel = program.createKernel(`${verb}_f`);
      kernel.setArgs(image, context.createBuffer(Float32Array, 4));
      const words = [`${verb}_imagef`, "'image'", "UNSIGNED_INT8", `Call ${verb}_imageui`];
      await expectFault(() => queue.enqueueKernel(kernel, { global: 1 }), "CL_IMAGE_FORMAT_MISMATCH", ...words);
    }
  });

  test("a kernel may choose its read by the image's type", async () => {
    const kernel = await kernelOf(
      context,
      `kernel void any_type(image1d_t image, global float* out) {
        if (get_image_channel_data_type(image) == CLK_FLOAT) *out = read_imagef(image, 0).x;
        else *out = read_imagei(image, 0).x + (get_image_channel_order(image) == CLK_R);
      }`,
    );
    const out = context.createBuffer(Float32Array, 2);
    kernel.setArgs(context.createImage({ order: "R", type: "FLOAT", width: 1 }, Float32Array.of(2.5)), out);
    queue.enqueueKernel(kernel, { global: 1 });
    kernel.setArgs(
      context.createImage({ order: "R", type: "SIGNED_INT8", width: 1 }, Int8Array.of(-4)),
      out.subBuffer(1, 1),
    );
    queue.enqueueKernel(kernel, { global: 1 });
    expect([...(await queue.readBuffer(out))]).toEqual([2.5, -3]);
  });
});

const KINDS = [
  ["image1d_t", { width: 5 }, "x", "get_image_width(in)"],
  ["image1d_array_t", { width: 5, layers: 3 }, "xy", "get_image_width(in) * get_image_array_size(in)"],
  ["image2d_t", { width: 5, height: 3 }, "xy", "get_image_dim(in).x * get_image_height(out)"],
  [
    "image2d_array_t",
    { width: 5, height: 3, layers: 2 },
    "xyzw",
    "5 * get_image_dim(out).y * get_image_array_size(out)",
  ],
  ["image3d_t", { width: 5, height: 3, depth: 2 }, "xyzw", "5 * get_image_dim(in).y * get_image_depth(out)"],
] as const;

describe.each(KINDS)("%s", (kind, extent, swizzle, pixelCount) => {
  const sizes: number[] = Object.values(extent);
  const count = sizes.reduce((a, b) => a * b);
  const values = Float32Array.from(sequence(count, (i) => 1 + ((i * 7) % 11)));

  test.each(["FLOAT", "HALF_FLOAT"] as const)("is copied by a kernel into %s and back", async (type) => {
    const kernel = await kernelOf(
      context,
      `kernel void copy(read_only ${kind} in, write_only ${kind} out) {
        int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
        write_imagef(out, at.${swizzle}, read_imagef(in, at.${swizzle}) + (float)(${pixelCount}));
      }`,
    );
    const image = context.createImage({ order: "R", type: "FLOAT", ...extent }, values);
    const between = context.createImage({ order: "R", type, ...extent });
    for (const args of [
      [image, between],
      [between, image],
      [image, image],
    ]) {
      kernel.setArgs(...args);
      queue.enqueueKernel(kernel, { global: sizes });
    }
    expect(await queue.readImage(image)).toEqual(values.map((value) => value + 3 * count));
  });

  /** The specification's addressing and filtering, one axis at a time: each texel's index and weight. */
  function taps(s: number, size: number, { normalizedCoords, addressing, filter }) {
    let u = normalizedCoords ? s * size : s;
    if (addressing === "REPEAT") u = (s - Math.floor(s)) * size;
    if (addressing === "MIRRORED_REPEAT") u = Math.abs(s - 2 * Math.round(s / 2)) * size;
    const address = (i: number) =>
      addressing === "CLAMP" ? i : addressing === "REPEAT" ? (i + size) % size : Math.min(Math.max(i, 0), size - 1);
    if (filter === "NEAREST") return [[address(Math.floor(u)), 1]];
    const low = Math.floor(u - 0.5);
    return [0, 1].map((step) => [address(low + step), 1 - Math.abs(u - 0.5 - low - step)]);
  }

  test("is sampled in every mode", async () => {
    const kernel = await kernelOf(
      context,
      `kernel void sample(read_only ${kind} image, sampler_t sampler, global const float4* at, global float2* out) {
        out[get_global_id(0)] = read_imagef(image, sampler, at[get_global_id(0)].${swizzle}).xw;
      }`,
    );
    const image = context.createImage({ order: "R", type: "FLOAT", ...extent }, values);
    const axes = Number(kind[5]);
    const modes = ["CLAMP", "CLAMP_TO_EDGE", "REPEAT", "MIRRORED_REPEAT"].flatMap((addressing) =>
      ["NEAREST", "LINEAR"].map((filter) => ({ addressing, filter, normalizedCoords: addressing !== "CLAMP" })),
    );
    for (const mode of modes) {
      const at = Float32Array.from(sequence(4 * 60, (i) => (((i * 37) % 101) - 30.25) / 16));
      const out = context.createBuffer(Float32Array, 2 * 60);
      kernel.setArgs(image, context.createSampler(mode), context.createBuffer(at), out);
      queue.enqueueKernel(kernel, { global: 60 });
      const sample = (point: number, axis: number, index: number): number => {
        if (axis < 0) return values[index];
        const [s, size] = [at[4 * point + axis], sizes[axis]];
        const found = axis < axes ? taps(s, size, mode) : [[Math.min(Math.max(Math.round(s), 0), size - 1), 1]];
        return found.reduce(
          (sum, [i, weight]) => sum + (i < 0 || i >= size ? 0 : weight * sample(point, axis - 1, index * size + i)),
          0,
        );
      };
      const expected = sequence(60).flatMap((point) => [sample(point, sizes.length - 1, 0), 1]);
      expect([...(await queue.readBuffer(out))], JSON.stringify(mode)).toEqual(
        expected.map((x) => expect.closeTo(x, 4)),
      );
    }
  });
});

describe("host commands", () => {
  const format = { order: "R", type: "UNSIGNED_INT8", width: 4, height: 3 } as const;

  test("regions are written, copied and read in order", async () => {
    const [a, b] = [context.createImage(format, Uint8Array.from(sequence(12))), context.createImage(format)];
    const buffer = context.createBuffer(Uint8Array, 5);
    queue.copyImage(a, b, { origin: [2, 1], to: [0, 0] });
    queue.writeImage(a, Uint8Array.of(50, 51), { origin: [3, 0], size: [1, 2] });
    queue.copyImage(a, a, { size: [3, 1], to: [1, 0] });
    queue.copyImageToBuffer(a, buffer.subBuffer(1, 4), { origin: [2, 0], size: [2, 2] });
    queue.copyBufferToImage(buffer.subBuffer(1, 4), b, { origin: [0, 2] });
    expect([...(await queue.readImage(a, { size: [4, 2] }))]).toEqual([0, 0, 1, 2, 4, 5, 6, 51]);
    expect([...(await queue.readImage(b))]).toEqual([6, 7, 0, 0, 10, 11, 0, 0, 1, 2, 6, 51]);
  });

  test.each([
    ["large layers", [700, 500, 2]],
    ["many layers", [70, 50, 200]],
  ])("a region of %s is uploaded whole", async (_, size) => {
    const [width, height, layers] = size.map((extent) => extent + 1);
    const image = context.createImage({ order: "R", type: "SIGNED_INT32", width, height, layers });
    const pixels = new Int32Array(size[0] * size[1] * size[2]).map((_, i) => i);
    queue.writeImage(image, pixels, { origin: [1, 1, 1] });
    const read = await queue.readImage(image, { origin: [1, 1, 1] });
    expect([read.length, read.findIndex((pixel, i) => pixel !== i)]).toEqual([pixels.length, -1]);
  });

  test("bad images are refused, and leave no memory behind", async () => {
    const image = context.createImage(format);
    const before = context.stats.liveBytes;
    await expectFault(() => context.createImage({ ...format, order: "RGB" }), "CL_IMAGE_FORMAT_NOT_SUPPORTED", "RGBA");
    await expectFault(() => context.createImage({ ...format, width: 0 }), "CL_INVALID_IMAGE_SIZE", "width");
    await expectFault(() => context.createImage({ ...format, height: 2 ** 20 }), "CL_INVALID_IMAGE_SIZE", "height");
    await expectFault(() => context.createImage(format, new Uint8Array(11)), "CL_INVALID_VALUE", "Uint8Array of 12");
    await expectFault(() => queue.readImage(image, { origin: [3, 0], size: [2, 1] }), "CL_INVALID_VALUE", "4 x 3");
    await expectFault(
      () => context.createSampler({ normalizedCoords: false, addressing: "REPEAT", filter: "LINEAR" }),
      "CL_INVALID_VALUE",
    );
    expect(context.stats.liveBytes).toBe(before);
    const kernel = await kernelOf(context, "kernel void k(image3d_t volume) {}");
    await expectFault(() => kernel.setArgs(image), "CL_INVALID_MEM_OBJECT", "volume", "image2d_t");
    image.release();
    await expectFault(() => queue.readImage(image), "CL_INVALID_MEM_OBJECT", "released");
  });

  test("an image1d_buffer_t parameter also takes a 1D image with memory of its own", async () => {
    const row = { order: "R", type: "UNSIGNED_INT32", width: 2 } as const;
    const buffer = context.createBuffer(Uint32Array.of(5, 6));
    await expectFault(() => context.createImage(row, buffer), "CL_INVALID_VALUE", "copyBufferToImage");
    const kernel = await kernelOf(
      context,
      "kernel void last(image1d_buffer_t row, global uint* out) { *out = read_imageui(row, 1).x; }",
    );
    await expectFault(() => kernel.setArgs(buffer, buffer), "CL_INVALID_MEM_OBJECT", "createImage");
    const image = context.createImage(row);
    queue.copyBufferToImage(buffer, image);
    kernel.setArgs(image, buffer);
    queue.enqueueKernel(kernel, { global: 1 });
    expect([...(await queue.readBuffer(buffer))]).toEqual([6, 6]);
  });

  test("six images are written on a device that binds four, and a loop can skip that", async () => {
    const own = await createContext({ device: await defaultDevice() });
    const names = [..."abcdef"];
    const kernel = await kernelOf(
      own,
      `kernel void spread(${names.map((name) => `write_only image2d_t ${name}`).join(", ")}, float value, global uint* stop) {
        ${names.map((name, i) => `write_imagef(${name}, (int2)(1, 0), value + ${i});`).join("")}
        *stop = 1;
      }`,
    );
    const images = names.map(() =>
      own.createImage({ order: "R", type: "FLOAT", width: 2, height: 1 }, Float32Array.of(-1, -1)),
    );
    const stop = own.createBuffer(Uint32Array, 1);
    own.queue.enqueueLoop({ maxIterations: 2, until: stop }, (iteration) => {
      kernel.setArgs(...images, 10 + 10 * iteration, stop);
      own.queue.enqueueKernel(kernel, { global: 1 });
    });
    for (const [i, image] of images.entries()) expect([...(await own.queue.readImage(image))]).toEqual([-1, 10 + i]);
    own.release();
    own.device.destroy();
  });
});
