// The specification's rules for converting channels, for the border, and for choosing texels and layers.

import { expect, test } from "vitest";
import { runKernel, sharedContext } from "../support/gpu.js";
import { agrees, lanesOf } from "./lanes.js";
import { roundToFloat, roundToInteger } from "./numbers.js";

const context = await sharedContext();
const WIDTH = 256;
const NORMALIZED = [
  ["UNORM_INT8", Uint8Array, 0, 255],
  ["SNORM_INT8", Int8Array, -128, 127],
  ["UNORM_INT16", Uint16Array, 0, 65535],
  ["SNORM_INT16", Int16Array, -32768, 32767],
];

test.each(NORMALIZED)("every %s is read within 1.5 ulp, and the ends exactly", async (type, Stored, least, most) => {
  const stored = Stored.from({ length: most - least + 1 }, (_, i) => least + i);
  const image = context.createImage({ order: "R", type, width: WIDTH, height: stored.length / WIDTH }, stored);
  const source = `kernel void run(read_only image2d_t image, global float* out) {
    int i = get_global_id(0);
    out[i] = read_imagef(image, (int2)(i % ${WIDTH}, i / ${WIDTH})).x;
  }`;
  const [, out] = await runKernel(source, [image, new Float32Array(stored.length)], { global: stored.length });
  const isRight = (channel, i) => {
    const want = Math.max(channel / most, -1);
    return agrees("float", out[i], want, Number.isInteger(want) ? 0 : 1.5);
  };
  expect([...stored].filter((channel, i) => !isRight(channel, i))).toEqual([]);
});

/** The first channel of each pixel after a kernel has written these colours. */
async function written(order, type, colours) {
  const image = context.createImage({ order, type, width: colours.length, height: 1 });
  const source = `kernel void run(write_only image2d_t image, global const float* colours) {
    write_imagef(image, (int2)(get_global_id(0), 0), colours[get_global_id(0)]);
  }`;
  await runKernel(source, [image, Float32Array.from(colours)], { global: colours.length });
  return (await context.queue.readImage(image)).filter((_, i) => i % order.length === 0);
}

const EXTREMES = [Number.NaN, ...[Number.POSITIVE_INFINITY, 3e38, 1e5, 1].flatMap((size) => [size, -size]), 0];

// A kernel writes the first order through a buffer, and the second directly.
test.each(["R", "RGBA"])("colours written to %s images are rounded and saturated", async (order) => {
  for (const [type, , least, most] of NORMALIZED) {
    const colours = [...EXTREMES, ...[0.39, 0.61, 100.39, 100.61, -7.61].map((level) => level / most)];
    const levels = colours.map((colour) => Math.min(Math.max(Math.round(colour * most), least), most) || 0);
    expect([...(await written(order, type, colours))], type).toEqual(levels);
  }
  const colours = [...EXTREMES, 65504, 1 / 3, -0.7, 2049, 2051];
  const halves = lanesOf("half", await written(order, "HALF_FLOAT", colours));
  const allowed = (colour) => ["rte", "rtz"].map((mode) => roundToFloat("half", Math.fround(colour), mode));
  expect(colours.filter((colour, i) => !allowed(colour).includes(halves[i]))).toEqual([]);
});

/** The colours that `call` gives, with `at` taking each of these values. */
async function sampled(image, parameter, call, places) {
  const source = `#define SAMPLER(addressing, filter) (CLK_ADDRESS_##addressing | CLK_FILTER_##filter)
    kernel void run(read_only ${parameter} image, global const float* places, global float4* out) {
      float at = places[get_global_id(0)];
      out[get_global_id(0)] = convert_float4(${call});
    }`;
  const args = [image, Float32Array.from(places), new Float32Array(4 * places.length)];
  const [, , out] = await runKernel(source, args, { global: places.length });
  return places.map((_, i) => [...out.subarray(4 * i, 4 * i + 4)]);
}

test.each([
  ["R", "FLOAT", "f", Float32Array, 1],
  ["R", "UNSIGNED_INT8", "ui", Uint8Array, 1],
  ["RG", "SNORM_INT16", "f", Int16Array, 1],
  ["RG", "SIGNED_INT32", "i", Int32Array, 1],
  ["RGBA", "UNSIGNED_INT8", "ui", Uint8Array, 0],
  ["BGRA", "UNORM_INT8", "f", Uint8Array, 0],
])("the border of %s %s is opaque only if the order has no alpha", async (order, type, suffix, Stored, alpha) => {
  const image = context.createImage({ order, type, width: 1, height: 1 }, new Stored(order.length).fill(7));
  const places = [-0.01, 1, -3e9, 3e9];
  const call = `read_image${suffix}(image, SAMPLER(CLAMP, NEAREST), (float2)(at, 0.5f))`;
  expect(await sampled(image, "image2d_t", call, places)).toEqual(places.map(() => [0, 0, 0, alpha]));
});

test("a layer is the nearest one, with ties to even, whatever the sampler", async () => {
  const image = context.createImage({ order: "R", type: "FLOAT", width: 1, layers: 4 }, Float32Array.of(0, 1, 2, 3));
  const places = [-3e9, -1, 0.5, 0.51, 1.5, 2.5, 2.6, 4, 3e9];
  const call = "read_imagef(image, SAMPLER(CLAMP, LINEAR), (float2)(0.5f, at))";
  const layers = places.map((at) => Math.min(Math.max(roundToInteger(at, "rte"), 0), 3));
  expect((await sampled(image, "image1d_array_t", call, places)).map(([red]) => red)).toEqual(layers);
});

// The specification leaves these open. The expected values are those of NVIDIA's driver.
test.each([
  ["SAMPLER(NONE, LINEAR), (float2)(at, 0.5f)", [10, 10, 17.5, 40, 40]],
  ["SAMPLER(NONE, NEAREST), (float2)(at, 0.5f)", [10, 10, 20, 40, 40]],
  ["SAMPLER(NONE, NEAREST), (int2)((int)floor(at), 0)", [0, 10, 20, 40, 0]],
  ["SAMPLER(REPEAT, NEAREST), (int2)((int)floor(at), 0)", [0, 10, 20, 40, 0]],
  ["(int2)((int)floor(at), 0)", [0, 10, 20, 40, 0]],
])("beside an edge, a read with %s takes nothing from the opposite one", async (args, reds) => {
  const image = context.createImage(
    { order: "R", type: "FLOAT", width: 4, height: 1 },
    Float32Array.of(10, 20, 30, 40),
  );
  const colours = await sampled(image, "image2d_t", `read_imagef(image, ${args})`, [-0.5, 0.25, 1.25, 3.75, 4.5]);
  expect(colours.map(([red]) => red)).toEqual(reds);
});
