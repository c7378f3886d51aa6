// Vector loads and stores, shuffles, atomics and copies by a work-group.

import { expect, test } from "vitest";
import { localMemory } from "../../src/index.js";
import { runKernel } from "../support/gpu.js";
import { arrayOf, lanesOf } from "./lanes.js";
import { bitsOf, integerName, isFloatName, ROUNDINGS, roundToFloat } from "./numbers.js";

const FP16 = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
const range = (length, at = (i) => i) => Array.from({ length }, (_, i) => at(i));
const typed = (type, values) => arrayOf(type, isFloatName(type) ? values : values.map(BigInt));
const numbers = (type, data) => lanesOf(type, data).map(Number);

test.each([
  ["uchar", 3],
  ["char", 16],
  ["short", 3],
  ["half", 8],
  ["float", 4],
  ["long", 3],
  ["double", 2],
])("vload and vstore of %s%i need only an element's alignment, in every address space", async (type, n) => {
  const source = `${FP16} kernel void run(constant ${type}* in, global ${type}* out, local ${type}* shared) {
    size_t i = get_local_id(0);
    ${type} own[${n + 1}];
    vstore${n}(vload${n}(i, in + 1), i, shared + 3);
    barrier(CLK_LOCAL_MEM_FENCE);
    vstore${n}(vload${n}(3 - i, shared + 3), 0, own + 1);
    vstore${n}(vload${n}(0, own + 1), 3 - i, out + 2);
  }`;
  const args = [
    typed(type, range(4 * n + 1)),
    typed(
      type,
      range(4 * n + 4, () => 99),
    ),
    localMemory(1024),
  ];
  const [, out] = await runKernel(source, args, { global: 4, local: 4 });
  expect(numbers(type, out)).toEqual([99, 99, ...range(4 * n, (i) => i + 1), 99, 99]);
});

test.each(["uchar", "float"])("a negative offset loads the %s vector before the pointer", async (type) => {
  const source = `kernel void run(global const ${type}* in, global ${type}* out, int back) {
    vstore4(vload4(back, in + 12), back, out + 4);
    vstore3(vload3(-2, in + 7), back, out + 7);
  }`;
  const [, out] = await runKernel(source, [typed(type, range(12)), typed(type, range(7)), -1]);
  expect(numbers(type, out)).toEqual([8, 9, 10, 11, 1, 2, 3]);
});

test.each(["float", "double"])("vstore_half rounds a %s in every mode", async (type) => {
  const sizes = [1 + 2 ** -11, 1 + 3 * 2 ** -11, 1 + 2 ** -11 + 2 ** -40, 2 ** -25, 1e-12, 65519, 65520, 1e9, 0];
  const values = sizes.flatMap((x) => [x, -x]).map((x) => roundToFloat(type, x));
  const stores = ["", ...ROUNDINGS.map((mode) => `_${mode}`)].map(
    (mode, k) => `vstore_half3${mode}(vload3(i, in), i, out + ${k * values.length});`,
  );
  const source = `kernel void run(global ${type}* in, global half* out) { int i = get_global_id(0); ${stores.join("")} }`;
  const [, out] = await runKernel(source, [typed(type, values), new Uint16Array(5 * values.length)], { global: 6 });
  const expected = ["rte", ...ROUNDINGS].flatMap((mode) => values.map((x) => roundToFloat("half", x, mode)));
  expect(numbers("half", out)).toEqual(expected);
});

test("the aligned forms step over three halves as over four", async () => {
  const source = `kernel void run(global half* data, global float* out) {
    vstore3(vload_half3(1, data), 0, out);
    vstore3(vloada_half3(1, data), 1, out);
    out[6] = vload_half(7, data);
    vstorea_half3((float3)(-1, -2, -3), 2, data);
  }`;
  const [data, out] = await runKernel(source, [typed("half", range(12)), new Float32Array(7)]);
  expect([...out]).toEqual([3, 4, 5, 4, 5, 6, 7]);
  expect(numbers("half", data)).toEqual([...range(8), -1, -2, -3, 11]);
});

test.each([
  ["uchar", 16, 4],
  ["half", 2, 8],
  ["float", 4, 4],
  ["long", 8, 2],
])("shuffles of %s%i by %i indices ignore their high bits", async (type, n, m) => {
  const index = integerName(bitsOf(type), false);
  const source = `${FP16} kernel void run(global ${type}${n}* in, global ${index}${m}* mask, global ${type}${m}* out) {
    out[0] = shuffle(in[0], *mask);
    out[1] = shuffle2(in[0], in[1], *mask);
  }`;
  const mask = range(m, (i) => 255 - 27 * i);
  const [, , out] = await runKernel(source, [typed(type, range(2 * n)), typed(index, mask), typed(type, range(2 * m))]);
  expect(numbers(type, out)).toEqual([...mask.map((i) => i % n), ...mask.map((i) => i % (2 * n))]);
});

test.each([
  ["atomic", "global", "int"],
  ["atom", "local", "uint"],
])("%s_ functions on %s %s lose no update", async (prefix, space, type) => {
  const source = `kernel void run(global ${type}* out, global ${type}* tickets) {
    int i = get_local_id(0);
    ${space === "local" ? `local ${type} shared[12];` : ""}
    volatile ${space} ${type}* p = ${space === "local" ? "shared" : "out"};
    if (i < 12) p[i] = out[i];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    ${prefix}_add(p, i);
    ${prefix}_sub(p + 1, i);
    tickets[i] = ${prefix}_inc(p + 2);
    ${prefix}_dec(p + 3);
    ${prefix}_min(p + 4, i - 9);
    ${prefix}_max(p + 5, i - 9);
    ${prefix}_and(p + 6, ~(1 << i % 4));
    ${prefix}_or(p + 7, 1 << i % 4);
    ${prefix}_xor(p + 8, i * i);
    ${prefix}_add(p + 9, ${prefix}_cmpxchg(p + 10, 100, 5));
    tickets[64 + i] = ${prefix}_xchg(p + 11, i);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (i < 12) out[i] = p[i];
  }`;
  const [out, tickets] = await runKernel(source, [new Int32Array(12).fill(100), new Int32Array(128)], {
    global: 64,
    local: 64,
  });
  const extremes = type === "int" ? [-9, 100] : [0, -1];
  const squares = range(64).reduce((bits, i) => bits ^ (i * i), 100);
  expect([...out.subarray(0, 11)]).toEqual([2116, -1916, 164, 36, ...extremes, 96, 111, squares, 200 + 63 * 5, 5]);
  expect([...tickets.subarray(0, 64).sort()]).toEqual(range(64, (i) => 100 + i));
  expect([...Int32Array.of(...tickets.subarray(64), out[11]).sort()]).toEqual([...range(64), 100]);
});

test("atomic_xchg exchanges a float", async () => {
  const source = "kernel void run(global float* p) { p[1] = atomic_xchg(p, 2.5f); }";
  expect([...(await runKernel(source, [Float32Array.of(-1.25, 0)]))[0]]).toEqual([2.5, -1.25]);
});

test.each([
  ["uchar", 1],
  ["float3", 4],
  ["double2", 2],
])("a group of two dimensions copies %s in and out, with strides", async (name, stride) => {
  const type = name.replace(/\d/, "");
  const source = `kernel void run(global const ${name}* in, global ${name}* out, int count) {
    local ${name} tile[32];
    prefetch(in, count);
    event_t event = async_work_group_copy(tile, in, count, 0);
    event = async_work_group_strided_copy(tile + count, in + 1, 4, 3, event);
    wait_group_events(1, &event);
    event = async_work_group_strided_copy(out, tile, count + 4, 2, 0);
    wait_group_events(1, &event);
  }`;
  const args = [
    typed(
      type,
      range(13 * stride, (i) => i + 1),
    ),
    typed(
      type,
      range(34 * stride, () => 0),
    ),
    13,
  ];
  const [, out] = await runKernel(source, args, { global: [3, 2], local: [3, 2] });
  const element = (index) => [...range(stride, (lane) => index * stride + lane + 1), ...range(stride, () => 0)];
  expect(numbers(type, out)).toEqual([...range(13), 1, 4, 7, 10].flatMap(element));
});
