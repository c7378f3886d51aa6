// Shaders keep within what every WebGPU implementation allows, and still give the right results.

import { describe, expect, test } from "vitest";
import { overrides } from "../../src/runtime/testing.js";
import { runKernel } from "../support/gpu.js";
import { shaderFor } from "./support.js";

overrides.target = { quirks: { clampsDomains: true, signedOverflowIsUndefined: true }, testing: { validate: true } };

const range = (length) => Array.from({ length }, (_, index) => index);

describe("private data over 8 KiB", () => {
  const source = (length) => `kernel void k(global int* out, int n) {
      int a[${length}];
      int id = get_global_id(1) * get_global_size(0) + get_global_id(0);
      if (id % 7 == 3) return;
      for (int i = 0; i < n; i++) a[i * 997 % ${length}] = id + i;
      out[id] = a[(n - 1) * 997 % ${length}] + a[0];
    }`;

  test("moves to a buffer of bounded size, and less stays", () => {
    const { code, bindings } = shaderFor(source(17000));
    expect(code).not.toContain("17000>");
    expect(bindings).toContainEqual({ kind: "scratch", groupBytes: 64 * 68000, groups: 30 });
    expect(shaderFor(source(1500)).code).toContain("array<i32, 1500>");
  });

  test("serves more groups than the buffer has room for", async () => {
    const [out] = await runKernel(source(17000), [new Int32Array(6000), 20], { global: [100, 60] });
    expect([...out]).toEqual(range(6000).map((id) => (id % 7 === 3 ? 0 : 2 * id + 19)));
  });

  test("works in a function of its own, with vectors and barriers", async () => {
    const [out] = await runKernel(
      `float pick(int at) {
        float4 table[8000];
        for (int i = 0; i < 4; i++) table[i * 1999] = (float4)(i, i + 1, i + 2, at);
        return table[at % 4 * 1999].y + table[at % 4 * 1999].w;
      }
      kernel void k(global float* out) {
        local float shown[128];
        shown[get_local_id(0)] = pick(get_global_id(0));
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = shown[127 - get_local_id(0)];
      }`,
      [new Float32Array(2560)],
      { global: 2560, local: 128 },
    );
    expect([...out]).toEqual(range(2560).map((id) => ((id ^ 127) % 4) + 1 + (id ^ 127)));
  });
});

test("a switch has at most 1,023 case values", async () => {
  const source = `kernel void k(global int* x) {
    int i = get_global_id(0);
    switch (x[i]) {
      case -5 ... 1100: x[i] = 1; break;
      case 2000 ... 2800: x[i] = 2; break;
      case 3000 ... 3800: x[i] = 3; break;
      default: x[i] = 4;
    }
  }`;
  const switches = shaderFor(source).code.split("switch");
  expect(Math.max(...switches.map((text) => text.split(",").length))).toBeLessThan(1023);
  const [x] = await runKernel(source, [Int32Array.of(-6, -5, 1100, 1101, 2800, 3000, 3801)], { global: 7 });
  expect([...x]).toEqual([4, 1, 1, 4, 2, 3, 4]);
});

test("a struct of parameters has at most 1,023 members", async () => {
  const source = `typedef struct { int v[1100]; } Big;
    kernel void k(global int* x, Big big) { x[0] = ${range(1100)
      .map((i) => `big.v[${i}]`)
      .join(" + ")}; x[1] = big.v[1099]; }`;
  const lengths = shaderFor(source)
    .code.match(/struct[^}]*/g)
    .map((text) => text.split(":").length);
  expect(Math.max(...lengths)).toBeLessThan(1023);
  const [x] = await runKernel(source, [new Int32Array(2), { v: range(1100) }]);
  expect([...x]).toEqual([550 * 1099, 1099]);
});

test("a store that the whole group makes to one place has an index that depends on the work-item", async () => {
  const source = `kernel void k(global int* x, int n) {
    local int shared;
    shared = n;
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = shared;
  }`;
  expect(shaderFor(source).code).toMatch(/shared_\[.*local_invocation_index.*\] = /);
  expect([...(await runKernel(source, [new Int32Array(2), 5], { global: 2 }))[0]]).toEqual([5, 5]);
});

test("signed arithmetic is done without sign, except for a loop's step", async () => {
  const source = `kernel void k(global int* x, int n) {
    for (int i = 0; i < n; i++) x[i] = mul24(x[i], x[i]) - add_sat(x[i], 5);
  }`;
  const { code } = shaderFor(
    source,
    {},
    { quirks: { signedOverflowIsUndefined: true }, tuning: { skippedPasses: ["partial-unroll"] } },
  );
  expect(code).toMatch(/u32\((\w+)\) \* u32\(\1\)/);
  expect(code).toContain("i++");
  const [x] = await runKernel(source, [Int32Array.of(70000, -3), 2]);
  expect([...x]).toEqual([(Math.imul(70000, 70000) - 70005) | 0, 7]);
});

test("roots and logarithms do not count on the device outside their domain", async () => {
  const [x] = await runKernel(
    `kernel void k(global float4* x) {
      float v = x[get_global_id(0)].x;
      x[get_global_id(0)] = (float4)(sqrt(v), rsqrt(v), native_log2(v), acos(v));
    }`,
    [Float32Array.of(-4, 0, 0, 0, 0, 0, 0, 0)],
    { global: 2 },
  );
  expect([...x]).toEqual([NaN, NaN, NaN, NaN, 0, Infinity, -Infinity, expect.closeTo(Math.PI / 2, 6)]);
});
