// A helper with many call sites stays one function.

import { expect, test } from "vitest";
import { kernelFor, SHAPES } from "./call-shapes.js";
import { shaderFor } from "./support.js";

const wgsl = (shape, lines, calls) => shaderFor(kernelFor(shape, lines, calls)).code;

test.each(Object.entries(SHAPES))("64 calls with %s give at most four times the WGSL of two", (_, shape) => {
  expect(wgsl(shape, 60, 64).length).toBeLessThan(4 * wgsl(shape, 60, 2).length);
});

test("64 calls with an image give at most four times the WGSL of two", () => {
  const reads = Array.from(
    { length: 60 },
    (_, line) => `sum = sum * ${line + 2} + read_imagef(from, at + ${line % 3});`,
  );
  const sizeWith = (calls) =>
    shaderFor(`float4 gather(read_only image2d_t from, int2 at) { float4 sum = 0; ${reads.join("")} return sum; }
      kernel void k(global float4* out, read_only image2d_t picture) {
        ${Array.from({ length: calls }, (_, n) => `out[${n}] = gather(picture, (int2)(get_global_id(0), ${n}));`).join("")}
      }`).code.length;
  expect(sizeWith(64)).toBeLessThan(4 * sizeWith(2));
});

test("200 calls of a helper of 300 lines build", () => {
  expect(wgsl(SHAPES["a global pointer"], 300, 200).match(/\bstir\(/g)).toHaveLength(201);
});

test("a helper with few call sites is inlined", () => {
  expect(wgsl(SHAPES["a struct by value"], 60, 2)).not.toContain("stir(");
});
