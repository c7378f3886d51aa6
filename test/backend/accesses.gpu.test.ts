// Loads and stores that are joined, shared or widened, against plain JavaScript.

import { expect, test } from "vitest";
import { runKernel } from "../support/gpu.js";
import { filled } from "./hardware.js";
import { shaderFor } from "./support.js";

test("neighbouring accesses are not joined across one that overlaps them", async () => {
  const source = `kernel void k(global int* x, global uchar* b, int zero) {
    x[0] = 1; x[1] = x[0] + 1; x[2] = 3; x[zero + 2] += 10; x[3] = x[2];
    int first = x[4]; x[5] = 50; x[6] = first + x[5] + x[6] + x[7];
    b[0] = 1; b[1] = 2; b[0] = 3; b[2] = b[1]; b[3] = b[zero];
  }`;
  const [x, b] = await runKernel(source, [Int32Array.of(0, 0, 0, 0, 4, 5, 6, 7), new Uint8Array(4), 0]);
  expect([...x, ...b]).toEqual([1, 2, 13, 13, 4, 50, 67, 7, 3, 2, 2, 3]);
});

test("joined loads do not rise above a store that joined stores have sunk past", async () => {
  const source = `kernel void k(global int* x) { x[0] = 5; x[1] ^= 1; x[2] = x[0]; }`;
  const [x] = await runKernel(source, [Int32Array.of(1, 2, 3, 4)]);
  expect([...x]).toEqual([5, 3, 5, 4]);
});

test("a repeated load sees a store in between", async () => {
  const source = `kernel void k(global int* x, int zero) {
    int first = x[0], second = x[0];
    x[zero] = 7;
    int third = x[0];
    x[0] = 9;
    x[1] = 1000 * first + 100 * second + 10 * third + x[0];
  }`;
  const [x] = await runKernel(source, [Int32Array.of(2, 0), 0]);
  expect(x[1]).toBe(2279);
});

test.each([
  ["uchar", Uint8Array],
  ["short", Int16Array],
])("a window of %s is read from any start, even one before the buffer", async (type, Type) => {
  const source = `kernel void k(global const ${type}* x, global int* out) {
    int i = get_local_id(0), sum = 0;
    for (int j = -3; j < 16; j++) { int value = x[i + j]; sum = 3 * sum + (i + j < 0 ? 0 : value); }
    out[i] = sum;
  }`;
  const x = filled(Type, 32, (i) => 7919 * (i + 1));
  const [, out] = await runKernel(source, [x, new Int32Array(16)], { global: 16, local: 16 });
  const window = (i) => filled(Array, 19, (j) => x[i + j - 3] ?? 0);
  expect(out).toEqual(filled(Int32Array, 16, (i) => window(i).reduce((sum, value) => (3 * sum + value) | 0)));
});

test.each([
  ["char", "tile[63 - i]", "array<i32, 64>", (i) => ((1000 * (63 - i)) << 24) >> 24],
  ["ushort", "tile[63 - i]", "array<u32, 64>", (i) => 1000 * (63 - i)],
  ["ushort", "((local uchar*)tile)[2 * i + 1]", "array<atomic<u32>, 32>", (i) => (1000 * i) >> 8],
])("a __local array of %s read as %s is an %s", async (type, read, declared, expected) => {
  const source = `kernel void k(global int* out) {
    local ${type} tile[64];
    int i = get_local_id(0);
    tile[i] = 1000 * i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = ${read};
  }`;
  expect(shaderFor(source, { hot: true }).code).toContain(`tile: ${declared}`);
  const [out] = await runKernel(source, [new Int32Array(64)], { global: 64, local: 64 });
  expect(out).toEqual(filled(Int32Array, 64, expected));
});

test("a store through a pointer made from an integer never names a table", async () => {
  const [out] = await runKernel(
    `constant char* constant names[] = { "ab", "cd" };
    kernel void k(global int* out) { *(global int*)((uintptr_t)out + 4) = names[*out & 1][0]; }`,
    [Int32Array.of(1, 0)],
  );
  expect([...out]).toEqual([1, "c".charCodeAt(0)]);
});

test("an atomic through a generic pointer works on private memory", async () => {
  const [out] = await runKernel(
    `int take(int* p) { return atomic_add(p, 5); }
    kernel void k(global int* out) { int own = out[0]; out[1] = take(&own); out[0] = own; }`,
    [Int32Array.of(7, 0)],
    { global: 1, options: "-cl-std=CL2.0" },
  );
  expect([...out]).toEqual([12, 7]);
});
