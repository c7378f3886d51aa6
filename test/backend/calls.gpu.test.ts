// Procedures give the results of the C source.

import { expect, test } from "vitest";
import { createContext } from "../../src/index.js";
import { overrides } from "../../src/runtime/testing.js";
import { runKernel, sharedContext } from "../support/gpu.js";
import { kernelFor, SHAPES, stirred } from "./call-shapes.js";
import { shaderFor } from "./support.js";

overrides.target = { testing: { keepCalls: true, validate: true } };

const [ITEMS, LINES, CALLS] = [16, 10, 4];

test.each(Object.entries(SHAPES))("with %s", async (_, shape) => {
  const start = Uint32Array.from({ length: 8 * ITEMS }, (_, index) => Math.imul(index + 1, 0x9e3779b9));
  const [words] = await runKernel(kernelFor(shape, LINES, CALLS), [start.slice()], { global: ITEMS, local: 8 });
  const expected = Array.from({ length: ITEMS }, (_, item) =>
    stirred(start.slice(8 * item, 8 * item + 8), LINES, CALLS),
  );
  expect([...words]).toEqual(expected.flat());
});

test("a pointer that may be in either of two buffers, or null", async () => {
  const [even, odd] = await runKernel(
    `void add(global int* p, int n) { if (p) *p += n; }
    kernel void k(global int* even, global int* odd) {
      int i = get_global_id(0);
      add(i == 3 ? 0 : i % 2 ? odd + i / 2 : even + i / 2, i + 1);
    }`,
    [new Int32Array(3), new Int32Array(3)],
    { global: 6 },
  );
  expect([[...even], [...odd]]).toEqual([
    [1, 3, 5],
    [2, 0, 6],
  ]);
});

test("a private variable that is reached both as an argument and through a stored pointer", async () => {
  const [out] = await runKernel(
    `typedef struct { int* target; } Link;
    int bump(int* x, Link* link) { *x += 1; *link->target *= 10; return *x; }
    kernel void k(global int* out) {
      int a = 1, b = 2;
      Link link = { &a };
      out[0] = bump(&a, &link);
      out[1] = bump(&b, &link);
      out[2] = a;
    }`,
    [new Int32Array(3)],
  );
  expect([...out]).toEqual([20, 3, 200]);
});

test("a barrier in a loop whose count is an argument, uniform or read from memory", async () => {
  const [out] = await runKernel(
    `void rotate_by(local int* ring, int steps) {
      for (int step = 0; step < steps; step++) {
        int next = ring[(get_local_id(0) + 1) % 4];
        barrier(CLK_LOCAL_MEM_FENCE);
        ring[get_local_id(0)] = next;
        barrier(CLK_LOCAL_MEM_FENCE);
      }
    }
    void twice(local int* ring, int steps) { if (ring[4]) rotate_by(ring, steps); }
    kernel void k(global int* out, int steps) {
      local int ring[5];
      ring[get_local_id(0)] = get_local_id(0);
      ring[4] = 1;
      barrier(CLK_LOCAL_MEM_FENCE);
      rotate_by(ring, steps);
      rotate_by(ring, out[4]);
      twice(ring, 4);
      out[get_local_id(0)] = ring[get_local_id(0)];
    }`,
    [Int32Array.of(0, 0, 0, 0, 2), 1],
    { global: 4, local: 4 },
  );
  expect([...out]).toEqual([3, 0, 1, 2, 2]);
});

test("images and samplers, passed down through two functions", async () => {
  const context = await sharedContext();
  const image = (...values) =>
    context.createImage({ order: "R", type: "FLOAT", width: 2, height: 1 }, Float32Array.from(values));
  const images = [image(1, 2), image(10, 20), image(0, 0)];
  await runKernel(
    `float at(read_only image2d_t from, sampler_t how, int x) { return read_imagef(from, how, (int2)(x, 0)).x; }
    float both(read_only image2d_t a, read_only image2d_t b, int x) {
      return at(a, CLK_ADDRESS_CLAMP_TO_EDGE, x) + 100 * at(b, CLK_ADDRESS_CLAMP, x);
    }
    void put(write_only image2d_t to, int x, float value) { write_imagef(to, (int2)(x, 0), value); }
    kernel void k(read_only image2d_t a, read_only image2d_t b, write_only image2d_t out) {
      put(out, 0, both(a, b, 0));
      put(out, 1, both(b, a, 5));
    }`,
    images,
  );
  expect([...(await context.queue.readImage(images[2]))]).toEqual([1001, 20]);
});

test("calls that are jumps between the steps of one loop", async () => {
  const source = `double halve(double x, int times) {
      for (int i = 0; i < times; i++) {
        if (x < 1) break;
        x = x / (x - x + 2);
      }
      return x;
    }
    kernel void k(global double* x) {
      int i = get_global_id(0);
      if (i == 5) return;
      switch (i % 3) {
        case 0: x[i] = halve(x[i], i) * 3; break;
        case 1: x[i] = x[i] * x[i] + halve(x[i], 2);
        default: x[i] += 0.5;
      }
    }`;
  const tuning = { mostInlinedSize: 0 };
  expect(shaderFor(source, {}, { tuning }).code).not.toContain("fn halve");
  overrides.target = { ...overrides.target, tuning };
  const context = await createContext();
  const [x] = await runKernel(source, [Float64Array.of(8, 8, 8, 8, 8, 8, 8)], { global: 7, context });
  context.release();
  expect([...x]).toEqual([24, 66.5, 8.5, 3, 66.5, 8, 1.5]);
});
