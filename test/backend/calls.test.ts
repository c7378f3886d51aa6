// A helper with many call sites stays one function.

import { expect, test } from "vitest";
import { kernelFor, SHAPES } from "./call-shapes.js";
import { shaderFor } from "./support.js";

const wgsl = (shape, lines, calls) => shaderFor(kernelFor(shape, lines, calls)).code;

test.each(Object.entries(SHAPES))("64 calls with %s give at most four times the WGSL of two", (_, shape) => {
  expect(wgsl(shape, 60, 64).length).toBeLessThan(4 * wgsl(shape, 60, 2).length);
});

test("200 calls of a helper of 300 lines build", () => {
  expect(wgsl(SHAPES["a global pointer"], 300, 200).match(/\bstir\(/g)).toHaveLength(201);
});

test("a helper with few call sites is inlined", () => {
  expect(wgsl(SHAPES["a struct by value"], 60, 2)).not.toContain("stir(");
});
