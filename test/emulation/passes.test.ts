// What the passes for `double` leave of a kernel.

import { expect, test } from "vitest";
import { shaderFor } from "../backend/support.js";

/** The library's functions that the kernel itself calls, in order. */
function callsOf(parameters: string, body: string): string[] {
  const { code } = shaderFor(`kernel void k(${parameters}) { ${body} }`);
  const kernel = /^fn k\(.*?^}/ms.exec(code)?.[0] ?? "";
  return Array.from(kernel.matchAll(/\b(?:unpacked|narrowed|f64|f32_to)_\w+(?=\()/g), ([name]) => name);
}

test("a chain unpacks each operand once, and packs only its result", () => {
  const calls = callsOf("global double* x", "double a = x[0], b = x[1]; x[2] = (a * b + a) * 0.1 - b;");
  expect(calls.sort().join(" ").replaceAll("unpacked_", "")).toBe("add add mul mul pack unpack unpack");
});

test("a running sum stays unpacked, and an invariant factor is unpacked before the loop", () => {
  const body = 'double sum = 0; _Pragma("unroll 1") for (int i = 0; i < n; i++) sum += x[i] * factor; x[0] = sum;';
  const { code } = shaderFor(`kernel void k(global double* x, double factor, int n) { ${body} }`);
  const loop = /^ {2}for \(.*?^ {2}}/ms.exec(code)?.[0] ?? "";
  expect(loop.match(/unpacked_\w+/g)?.sort()).toEqual(["unpacked_add", "unpacked_mul", "unpacked_unpack"]);
});

test("a short function is inlined so that its values stay unpacked, and halving is no full product", () => {
  const source = `double mean(double a, double b) { return 0.5 * (a + b); }
    kernel void k(global double* x) { x[2] = mean(x[0], x[1]) * x[0]; }`;
  const kernel = /^fn k\(.*?^}/ms.exec(shaderFor(source).code)?.[0] ?? "";
  expect(kernel.match(/(?<=unpacked_)\w+/g)?.sort()).toEqual(["add", "mul", "pack", "scale", "unpack", "unpack"]);
  expect(shaderFor(source, {}, { tuning: { skippedPasses: ["inline-doubles"] } }).code).toContain("fn mean(");
});

test("floats that are only widened by a constant stay floats", () => {
  expect(callsOf("global float* x", "if ((double)x[0] < 0.1) x[1] = (double)x[2] * 0.5;")).toEqual(["narrowed_mul"]);
});

test("halves use the device's own arithmetic, two at a time, only where that is exact", () => {
  const source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(global half4* x) { x[0] *= x[1]; }";
  const codeFor = (halfArithmetic: boolean) => shaderFor(source, {}, { capabilities: { halfArithmetic } }).code;
  expect(codeFor(true).match(/\) \* bitcast<vec2h>/g)).toHaveLength(2);
  expect(codeFor(true)).toContain("enable f16;");
  expect(codeFor(false)).not.toContain("f16;");
});
