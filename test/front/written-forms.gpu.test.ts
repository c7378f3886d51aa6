// Source that no native driver at hand can record, with results worked out here.

import { expect, test } from "vitest";
import { runKernel } from "../support/gpu.js";

test("a byte-order mark, CRLF line ends, non-ASCII comments and a final NUL", async () => {
  const lines = [
    "\uFEFF// größe 大きさ",
    "#define TWICE(x) \\",
    "  (2 * (x))",
    "kernel void k(global int* out) {",
    '  *out = TWICE(sizeof "é") + __LINE__;',
    "}\0",
  ];
  const [out] = await runKernel(lines.join("\r\n"), [new Int32Array(1)], { global: 1 });
  expect([...out]).toEqual([11]);
});

test("work-items that return before a barrier leave the rest running", async () => {
  const source = `kernel void k(global int* data, int n) {
    local int sums[16];
    int id = get_global_id(0), me = get_local_id(0), active = min(16, n - (id - me));
    if (id >= n) return;
    sums[me] = data[id];
    for (int step = 1; step < active; step *= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      int before = me >= step ? sums[me - step] : 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      sums[me] += before;
    }
    data[id] = sums[me];
  }`;
  const [data] = await runKernel(source, [new Int32Array(48).fill(2), 21], { global: 48, local: 16 });
  expect([...data]).toEqual(Array.from({ length: 48 }, (_, i) => (i < 21 ? 2 * ((i % 16) + 1) : 2)));
});

test("half arithmetic rounds at each step, and mixes with int and float by C's rules", async () => {
  const source = `kernel void k(global float* out) {
    half big = out[0], one = out[1];
    half2 pair = (half2)(big, one);
    pair.yx += one;
    out[0] = big + one + one;
    out[1] = big + 1.0f;
    out[2] = big + 3;
    out[3] = pair.x + pair.y;
    out[4] = sizeof(big * 2) + sizeof(0.5h) + (pair > one).x;
  }`;
  const [out] = await runKernel(source, [Float32Array.of(2048, 1, 0, 0, 0)], { global: 1 });
  expect([...out]).toEqual([2048, 2049, 2052, 2050, 3]);
});

test("an unsuffixed literal keeps all its bits next to a long, and in a cast to an integer", async () => {
  const source = `kernel void k(global long* out) {
    out[1] = out[0] ? out[0] : 0.5;
    out[2] = convert_long(1e15) + convert_int(16777217.0);
    out[3] = as_long(1.0);
    out[4] = 1 ? 16777217 : 0.5;
  }`;
  const [out] = await runKernel(source, [BigInt64Array.of(2n ** 50n + 1n, 0n, 0n, 0n, 0n)], { global: 1 });
  expect([...out.slice(1)]).toEqual([2n ** 50n + 1n, 10n ** 15n + 16777217n, 0x3ffn << 52n, 16777217n]);
});

test("a vector subscripted through a swizzle is written in place", async () => {
  const source = `kernel void k(global int4* out, int i) {
    int4 v = (int4)(1, 2, 3, 4);
    v.wzyx[i] = 9;
    out[0] = v;
    out[1].hi[i] = 7;
  }`;
  const [out] = await runKernel(source, [new Int32Array(8), 1], { global: 1 });
  expect([...out]).toEqual([1, 2, 9, 4, 0, 0, 0, 7]);
});
