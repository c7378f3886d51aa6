// Atomics on 64 bits and floats under contention, and the functions of C11.

import { afterAll, describe, expect, test } from "vitest";
import { runKernel, sharedContext } from "../support/gpu.js";
import { CONTESTS, failedCells } from "./contention.js";
import { contextWithoutSubgroups } from "./devices.js";

const options = "-cl-std=CL3.0";

describe.each(Object.entries(CONTESTS))("%s", (_, contest) => {
  test.each(["global", "local"])("in %s memory", async (space) => {
    expect(await failedCells(contest, { space, items: 2048, count: 2 })).toEqual([]);
  });
});

describe("with no subgroups to share an attempt", async () => {
  const context = await contextWithoutSubgroups();
  afterAll(() => context.release());

  test.each(["tickets", "a loop of comparisons", "tickets of floats"])("%s", async (name) => {
    expect(await failedCells(CONTESTS[name], { space: "global", items: 1024, count: 1, context })).toEqual([]);
  });
});

test("the checks fail updates that are not atomic", async () => {
  const [, check] = CONTESTS.tickets;
  const racing = "seen = *cell; barrier(CLK_GLOBAL_MEM_FENCE); *cell = seen + 0x19e3779b9L;";
  expect(await failedCells([racing, check], { space: "global", items: 64, count: 2 })).toEqual([0, 1]);
});

test.each([
  ["int", Int32Array, Number],
  ["ulong", BigUint64Array, BigInt],
  ["float", Float32Array, Number],
  ["double", Float64Array, Number],
])("C11's functions give the old %s, through a generic pointer", async (type, Values, lane) => {
  const source = `void steps(atomic_${type}* a, global ${type}* out) {
      atomic_init(a, 5);
      *out++ = atomic_fetch_max_explicit(a, 9, memory_order_relaxed);
      *out++ = atomic_fetch_min(a, 7);
      *out++ = atomic_exchange_explicit(a, 20, memory_order_relaxed, memory_scope_device);
      ${type} expected = 1;
      *out++ = atomic_compare_exchange_weak(a, &expected, 30);
      *out++ = expected;
      *out++ = atomic_compare_exchange_strong(a, &expected, 40);
      *out++ = atomic_load(a);
      atomic_store(a, 50);
    }
    kernel void run(global atomic_${type}* a, global ${type}* out, int isLocal) {
      local atomic_${type} own;
      steps(isLocal ? (atomic_${type}*)&own : (atomic_${type}*)a, out);
    }`;
  const [a, out] = await runKernel(source, [new Values(1), new Values(7), 0], { global: 1, options });
  expect([...out, ...a]).toEqual([5, 9, 7, 0, 20, 1, 40, 50].map(lane));
});

test("a float's minimum and maximum ignore NaN", async () => {
  const source = `kernel void run(global atomic_float* a, global const float* x) {
    atomic_fetch_min(a, x[get_global_id(0)]);
    atomic_fetch_max(a + 1, x[get_global_id(0)]);
  }`;
  const args = [Float32Array.of(Number.NaN, 0), Float32Array.of(-2, Number.NaN, -7, 3)];
  const [a] = await runKernel(source, args, { global: 4, options });
  expect([...a]).toEqual([-7, 3]);
});

test("an atomic outside its buffer is reported in a checked build, and ends", async () => {
  const source = `kernel void run(global long* a, global atomic_float* b) {
    a[0] = atom_inc(a + 9);
    atomic_fetch_add(b + 9, 1.0f);
  }`;
  const settings = { global: 8, options: `${options} -cleat-check-bounds` };
  await expect(runKernel(source, [new BigInt64Array(1), new Float32Array(1)], settings)).rejects.toThrow("'a'");
});

describe("a 64-bit load beside atomics that take a lock", () => {
  const [FIRST, SECOND] = [0x500000007n, 0x90000000bn];

  test("reads a __constant argument in the same buffer", async () => {
    const context = await sharedContext();
    const program = await context.buildProgram(`kernel void run(constant ulong* in, global ulong* a) {
      a[1] = atom_inc(a);
      a[2] = in[0];
    }`);
    const pool = context.createBuffer(BigUint64Array.of(FIRST, SECOND, 0n, 0n));
    const kernel = program.createKernel("run");
    kernel.setArgs(pool.subBuffer(0, 1), pool.subBuffer(1, 3));
    context.queue.enqueueKernel(kernel, { global: 1 });
    expect([...(await context.queue.readBuffer(pool))]).toEqual([FIRST, SECOND + 1n, SECOND, FIRST]);
  });

  test.each([
    ["a program-scope array", "global const ulong* p = i ? table : a + 1;"],
    ["one that is also used as __constant", "constant ulong* c = table; global const ulong* p = i ? table : a + c[0];"],
    ["private memory", "ulong own[] = { table[0], table[1] }; const ulong* p = i ? (const ulong*)own : a + 1;"],
    ["__local memory", "local ulong t[2]; t[i] = table[i]; const ulong* p = i ? (const ulong*)t : a + 1;"],
  ])("reads %s, where its pointer may also lead to the atomics", async (_, pointer) => {
    const source = `const ulong table[] = { 1, ${SECOND} };
      kernel void run(global ulong* a, global ulong* tickets, global ulong* out) {
        int i = get_global_id(0);
        tickets[i] = atom_inc(a);
        ${pointer}
        out[i] = p[i];
      }`;
    const args = [BigUint64Array.of(0n, FIRST), new BigUint64Array(2), new BigUint64Array(2)];
    const [, , out] = await runKernel(source, args, { global: 2, options });
    expect([...out]).toEqual([FIRST, SECOND]);
  });

  test.each([
    ["a packed field", "((global Packed*)bytes)[i].value"],
    ["a cast", "*(global ulong*)(bytes + 9 * i + 1)"],
    ["a volatile cast", "*(volatile global ulong*)(bytes + 9 * i + 1)"],
  ])("reads and writes %s at any alignment", async (_, place) => {
    const source = `typedef struct __attribute__((packed)) { uchar tag; ulong value; } Packed;
      kernel void run(global uchar* bytes, global ulong* out) {
        int i = get_global_id(0);
        atom_max((global ulong*)(bytes + 72), i);
        out[i] = ${place};
        ${place} = ~out[i];
      }`;
    const before = Uint8Array.from({ length: 80 }, (_, i) => (i < 72 ? i : 0));
    const valuesIn = ({ buffer }) =>
      Array.from({ length: 8 }, (_, i) => new DataView(buffer).getBigUint64(9 * i + 1, true));
    const [after, out] = await runKernel(source, [before.slice(), new BigUint64Array(8)], { global: 8 });
    expect([...out]).toEqual(valuesIn(before));
    expect(valuesIn(after)).toEqual(valuesIn(before).map((value) => BigInt.asUintN(64, ~value)));
    expect(after[72]).toBe(7);
  });
});
