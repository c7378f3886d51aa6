import { expect, test } from "vitest";
import { sharedContext } from "../support/gpu.js";
import { expectFault, kernelOf } from "./support.js";

const context = await sharedContext();
const { queue } = context;
const program = await context.buildProgram(`
  #pragma OPENCL EXTENSION cl_khr_fp16 : enable
  typedef union { uchar tag; uint word; } Extra;
  struct Range { short low, high; };
  typedef struct {
    char name[6];
    float3 position;
    half weight;
    ulong id;
    struct Range ranges[2];
    double mass;
    Extra extra;
  } Body;
  kernel void update(global Body* bodies, Body step) {
    global Body* body = bodies + get_global_id(0);
    body->name[0] = step.name[1];
    body->position += step.position;
    body->weight *= step.weight;
    body->id += step.id;
    body->ranges[1].high -= step.ranges[0].low;
    body->mass += step.mass;
    body->extra.word += step.extra.tag;
  }`);
const Body = program.structType("Body");
const ranges = [
  { low: -1, high: 2 },
  { low: 3, high: -4 },
];
const body = {
  name: "héllo",
  position: [1, 2, 3],
  weight: 1.5,
  id: 2n ** 63n,
  ranges,
  mass: 0.1,
  extra: { word: 256 },
};

test("a struct has C's layout", () => {
  expect(Body.byteLength).toBe(80);
  expect(Body.fields.map(({ byteOffset }) => byteOffset)).toEqual([0, 16, 32, 40, 48, 56, 64]);
  expect(program.structType("Range").pack(ranges)).toEqual(new Uint8Array(Int16Array.of(-1, 2, 3, -4).buffer));
});

test("objects go through a kernel and come back", async () => {
  const bodies = context.createBuffer(Body.pack([body, { ...body, name: "ab", id: 7 }]));
  const kernel = program.createKernel("update");
  kernel.setArgs(bodies, { ...body, name: "xy", id: 5n, mass: 0.2, extra: { tag: 3 } });
  queue.enqueueKernel(kernel, { global: 2 });
  const result = await queue.readBuffer(bodies);
  const changed = {
    position: [2, 4, 6],
    weight: 2.25,
    ranges: [ranges[0], { low: 3, high: -3 }],
    mass: 0.1 + 0.2,
    extra: { tag: 3, word: 259 },
  };
  expect(Body.unpack(result)).toEqual([
    { ...changed, name: "yéllo", id: 2n ** 63n + 5n },
    { ...changed, name: "yb", id: 12n },
  ]);
  expect(Body.pack(Body.unpack(result))).toEqual(result);
});

test.each([
  [{ name: "seven.." }, "values[0].name takes 7 bytes"],
  [{ position: [1, 2] }, "values[0].position is an array of 2"],
  [{ id: -1n }, "values[0].id is -1"],
  [{ id: 2 ** 64 }, "out of range"],
  [{ ranges: [ranges[0], { low: 1 }] }, "values[0].ranges[1].high is undefined"],
  [{ extra: {} }, "no member"],
])("a field that does not fit is named: %#", async (change, words) => {
  await expectFault(() => Body.pack([{ ...body, ...change }]), "CL_INVALID_VALUE", words);
});

test("a char array can hold numbers", () => {
  const name = [-1, 0, 2, 0, 0, 127];
  expect(Body.unpack(Body.pack([{ ...body, name }]), { strings: false })[0].name).toEqual(name);
});

test("an unknown type and a ragged array are refused", async () => {
  await expectFault(() => program.structType("Boddy"), "CL_INVALID_VALUE", "Body");
  await expectFault(() => Body.unpack(new Uint8Array(81)), "CL_INVALID_VALUE", "80");
});

test.each([undefined, 8])("a list of strings takes one call, with width %s", async (width) => {
  const kernel = await kernelOf(
    context,
    `kernel void lengths(global const char* chars, global const uint* offsets, global int* out) {
      size_t i = get_global_id(0);
      for (global const char* c = chars + offsets[i]; *c; c++) out[i]++;
    }`,
  );
  const { chars, offsets } = context.createStrings(["one", "", "naïve"], { width });
  const out = context.createBuffer(Int32Array, 3);
  kernel.setArgs(chars, offsets, out);
  queue.enqueueKernel(kernel, { global: 3 });
  expect([...(await queue.readBuffer(out))]).toEqual([3, 0, 6]);
  expect([...(await queue.readBuffer(offsets))]).toEqual(width ? [0, 8, 16, 24] : [0, 4, 5, 12]);
  await expectFault(() => context.createStrings(["abc"], { width: 3 }), "CL_INVALID_VALUE", "item 0");
});

test("a binary keeps its kernels and types, and a damaged one is refused", async () => {
  const binary = program.binary();
  const loaded = await context.loadProgram(binary);
  expect(loaded.createKernel("update").args).toEqual(program.createKernel("update").args);
  expect(loaded.structType("Body").pack([body])).toEqual(Body.pack([body]));
  await expectFault(() => context.loadProgram(binary.subarray(0, binary.length - 1)), "CL_INVALID_BINARY");
});
