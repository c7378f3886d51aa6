import { expect, test } from "vitest";
import { BuildError } from "../../src/index.js";
import { sharedContext } from "../support/gpu.js";
import { expectFault, kernelOf, sequence } from "./support.js";

const context = await sharedContext();
const { queue } = context;
const program = await context.buildWgslProgram(`
  struct Settings { shift: vec3f, scale: f32, turn: mat2x2f, steps: array<vec4<i32>, 2> }
  const WIDTH = 4;
  // @group(9) @binding(9) var<storage> gone: u32; /* a comment
  @group(1) @binding(3) var<storage, read_write> output: array<f32>;
  @binding(7) /* one /* two */ */ @group(0) var<storage> input: array<f32>;
  @group(2) @binding(0) var<uniform> settings: Settings;
  @group(2) @binding(1) var<uniform> bias: f32;
  @group(0) @binding(0) var picture: texture_2d<f32>;
  @group(0) @binding(1) var mirrored: texture_storage_2d<r32float, write>;

  fn scaled(x: f32) -> f32 { return x * settings.scale + settings.shift.z + settings.turn[1].x + f32(settings.steps[1].y); }

  @compute @workgroup_size(WIDTH) fn transform(@builtin(global_invocation_id) id: vec3u) {
    if (id.x < arrayLength(&output)) { output[id.x] = scaled(input[id.x]) + bias; }
  }
  @compute @workgroup_size(2, 1) fn mirror(@builtin(global_invocation_id) id: vec3u) {
    textureStore(mirrored, vec2u(1u - id.x, 0u), textureLoad(picture, id.xy, 0));
  }`);
const turn = [
  [0, 0],
  [20, 0],
];
const settings = { shift: [0, 0, 100], scale: 2, turn, steps: [sequence(4), sequence(4, (i) => 3000 * i)] };

test("arguments are the entry point's resources, in binding order", () => {
  expect(program.kernelNames).toEqual(["transform", "mirror"]);
  const { args, requiredLocalSize } = program.createKernel("transform");
  expect(args.map(({ name }) => name)).toEqual(["input", "output", "settings", "bias"]);
  expect(args[2].byteLength).toBe(64);
  expect(requiredLocalSize).toEqual([4, 1, 1]);
});

test("arguments stay set, and buffers are shared with OpenCL C", async () => {
  const fill = await kernelOf(context, "kernel void fill(global float* x) { x[get_global_id(0)] = get_global_id(0); }");
  const [input, first, second] = sequence(3).map(() => context.createBuffer(Float32Array, 5));
  fill.setArgs(input);
  queue.enqueueKernel(fill, { global: 5 });
  const kernel = program.createKernel("transform");
  kernel.setArgs(input, first, settings, 0.5);
  queue.enqueueKernel(kernel, { global: 5 });
  kernel.setArg("bias", 0.25);
  kernel.setArg("output", second);
  queue.enqueueKernel(kernel, { global: context.createBuffer(Uint32Array.of(5)) });
  expect([...(await queue.readBuffer(first))]).toEqual(sequence(5, (i) => 3120.5 + 2 * i));
  expect([...(await queue.readBuffer(second))]).toEqual(sequence(5, (i) => 3120.25 + 2 * i));
});

test("views of one buffer at any element work, and a buffer can stand for a uniform", async () => {
  const all = context.createBuffer(Float32Array.from(sequence(8)));
  const kernel = program.createKernel("transform");
  const packed = context.createBuffer(program.structType("Settings").pack([settings]));
  kernel.setArgs(all, all.subBuffer(3, 2), packed, all.subBuffer(7, 1));
  queue.enqueueKernel(kernel, { global: 4 });
  expect([...(await queue.readBuffer(all))]).toEqual([0, 1, 2, 3127, 3129, 5, 6, 7]);
});

test("images bind as textures", async () => {
  const format = { order: "R", type: "FLOAT", width: 2, height: 1 } as const;
  const [picture, mirrored] = [context.createImage(format, Float32Array.of(1, 2)), context.createImage(format)];
  const kernel = program.createKernel("mirror");
  kernel.setArgs(picture, mirrored);
  queue.enqueueKernel(kernel, { global: [2, 1] });
  expect([...(await queue.readImage(mirrored))]).toEqual([2, 1]);
  kernel.setArg("mirrored", context.createImage({ ...format, order: "RGBA" }));
  await expectFault(() => queue.enqueueKernel(kernel, { global: [2, 1] }), "CL_IMAGE_FORMAT_MISMATCH", "r32float");
});

test("what WGSL cannot take is refused at the call", async () => {
  const x = context.createBuffer(Float32Array, 4);
  const kernel = program.createKernel("transform");
  const launch = (input, range = {}) => {
    kernel.setArgs(input, x, settings, 0);
    queue.enqueueKernel(kernel, { global: 4, ...range });
  };
  await expectFault(() => launch(null), "CL_INVALID_MEM_OBJECT", "input");
  await expectFault(() => launch(x.subBuffer(0, 0)), "CL_INVALID_ARG_SIZE", "at least 4");
  await expectFault(() => launch(x, { local: 2 }), "CL_INVALID_WORK_GROUP_SIZE");
  await expectFault(() => launch(x, { offset: 4 }), "CL_INVALID_GLOBAL_OFFSET");
  await expectFault(() => launch(x, { global: 2 ** 20 }), "CL_INVALID_GLOBAL_WORK_SIZE");
  expect([...(await queue.readBuffer(x))]).toEqual([0, 0, 0, 0]);
});

test("a size from a buffer that WebGPU would skip in silence is an error", async () => {
  const x = context.createBuffer(Float32Array, 4);
  const kernel = program.createKernel("transform");
  kernel.setArgs(context.createBuffer(Float32Array, 4), x, settings, 0);
  const most = 4 * context.device.limits.maxComputeWorkgroupsPerDimension;
  const launch = (items: number) =>
    queue.enqueueKernel(kernel, { global: context.createBuffer(Uint32Array.of(items)) });
  await expectFault(() => launch(most + 1), "CL_INVALID_GLOBAL_WORK_SIZE", "did not run");
  launch(most);
  expect([...(await queue.readBuffer(x))]).toEqual([3120, 3120, 3120, 3120]);
});

test("an error in the source has its place", async () => {
  const source = "@compute @workgroup_size(1)\nfn main() { let x = missing; }";
  const error = await context.buildWgslProgram(source, { fileName: "bad.wgsl" }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(BuildError);
  expect(error.diagnostics[0]).toMatchObject({ severity: "error", file: "bad.wgsl", line: 2, column: 21 });
  await expectFault(
    () => context.buildWgslProgram("@compute @workgroup_size(4096) fn main() {}"),
    "CL_BUILD_PROGRAM_FAILURE",
    "4096",
  );
});

test.each([
  ["8u", [8, 1, 1]],
  ["2i, 0x4,", [2, 4, 1]],
  ["SIDE", [4, 1, 1]],
  ["SIDE * 2, 7 / 2", [8, 3, 1]],
  ["max(2u, SIDE), (1), depth", [4, 1, 2]],
])("@workgroup_size(%s) is the size that WebGPU runs", async (extents, size) => {
  const sized = await context.buildWgslProgram(`
    const SIDE = 4u;
    override depth = 2u;
    @group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
    @compute @workgroup_size(1) fn other() {}
    @workgroup_size(${extents}) @compute fn tally() { atomicAdd(&count, 1u); }`);
  const tally = sized.createKernel("tally");
  expect(tally.requiredLocalSize).toEqual(size);
  const count = context.createBuffer(Uint32Array, 1);
  tally.setArgs(count);
  queue.enqueueKernel(tally, { global: [8, 12, 2] });
  expect([...(await queue.readBuffer(count))]).toEqual([192]);
});

test("a uniform past the device's limit is a build error", async () => {
  const length = context.device.limits.maxUniformBufferBindingSize / 16 + 1;
  const source = `@group(0) @binding(0) var<uniform> table: array<vec4f, ${length}>;
    @compute @workgroup_size(1) fn main() { _ = table[0]; }`;
  await expectFault(() => context.buildWgslProgram(source), "CL_BUILD_PROGRAM_FAILURE", "'table'", "var<storage>");
});

test("a texture format that the device lacks is a build error, which leaves no error scope open", async () => {
  const source = `@group(0) @binding(0) var out: texture_storage_2d<r16unorm, write>;
    @compute @workgroup_size(1) fn main() { textureStore(out, vec2u(), vec4f()); }`;
  await expectFault(() => context.buildWgslProgram(source), "CL_BUILD_PROGRAM_FAILURE");
  await expect(context.device.popErrorScope()).rejects.toThrow();
});
