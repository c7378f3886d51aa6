// Invalid calls: the specification's status, a message, and no effect.

import fc from "fast-check";
import { expect, test } from "vitest";
import { CHANNEL_ORDERS, CHANNEL_TYPES, CL, ERRORS, QUERIES } from "../../src/c-api/constants.js";
import { ENTRY_POINTS, type EntryPointName } from "../../src/c-api/entry-points.js";
import { type Argument, startProgram, startWithKernel } from "./support.js";

const RGBA8 = [CHANNEL_ORDERS.RGBA, CHANNEL_TYPES.UNORM_INT8];
const FAR = 0xffff_fff0;

test("each mistake gets the specification's status, and changes nothing", async () => {
  const { cl, status, pass, messages, device, context, queue, buffer, built, kernel, append, digits } =
    await startWithKernel();
  await append(7);
  const stale = await cl("clCreateBuffer", context, 0, 16);
  await cl("clReleaseMemObject", stale);
  const large = await cl("clCreateBuffer", context, CL.MEM_READ_ONLY | CL.MEM_HOST_WRITE_ONLY, 1024);
  const part = await cl("clCreateSubBuffer", large, 0, CL.BUFFER_CREATE_TYPE_REGION, [128, 256]);
  const image = await cl("clCreateImage2D", context, CL.MEM_WRITE_ONLY, RGBA8, 4, 4);
  const otherContext = await cl("clCreateContextFromType", 0, CL.DEVICE_TYPE_GPU);
  const foreign = await cl("clCreateBuffer", otherContext, 0, 16);
  const foreignEvent = await cl("clCreateUserEvent", otherContext);
  const tiled = await cl("clCreateKernel", built, "tiled");
  const unbuilt = await cl("clCreateProgramWithSource", context, 1, [pass("kernel void k() {}")]);
  const REGION = CL.BUFFER_CREATE_TYPE_REGION;
  const data = [1, 2, 3, 4];

  const mistakes: [string, EntryPointName, ...Argument[]][] = [
    ["INVALID_MEM_OBJECT", "clReleaseMemObject", stale],
    ["INVALID_MEM_OBJECT", "clRetainMemObject", 0xdeadbeef],
    ["INVALID_MEM_OBJECT", "clReleaseMemObject", queue],
    ["INVALID_MEM_OBJECT", "clSetKernelArg", kernel, 0, 4, [stale]],
    ["INVALID_MEM_OBJECT", "clSetKernelArg", kernel, 0, 4, [image]],
    ["INVALID_MEM_OBJECT", "clCreateSubBuffer", part, 0, REGION, [0, 4]],
    ["INVALID_COMMAND_QUEUE", "clFinish", context],
    ["INVALID_DEVICE", "clCreateCommandQueue", context, device + 1],
    ["INVALID_DEVICE_TYPE", "clCreateContextFromType", 0, 1 << 20],
    ["INVALID_PROPERTY", "clCreateContext", [0x2008, 1, 0], 1, [device]],
    ["INVALID_CONTEXT", "clEnqueueCopyBuffer", queue, foreign, buffer, 0, 0, 16],
    ["INVALID_CONTEXT", "clEnqueueWriteBuffer", queue, buffer, 0, 0, 16, data, 1, [foreignEvent]],
    ["INVALID_EVENT_WAIT_LIST", "clEnqueueWriteBuffer", queue, buffer, 0, 0, 16, data, 1, 0],
    ["INVALID_EVENT_WAIT_LIST", "clEnqueueWriteBuffer", queue, buffer, 0, 0, 16, data, 1, [buffer]],
    ["INVALID_VALUE", "clEnqueueWriteBuffer", queue, buffer, 0, 4, 16, data],
    ["INVALID_VALUE", "clEnqueueWriteBuffer", queue, buffer, 0, 0, 16, FAR],
    ["INVALID_VALUE", "clEnqueueWriteBuffer", queue, buffer, 0, 0, 16, data, 0, 0, FAR],
    ["INVALID_VALUE", "clEnqueueReadBuffer", queue, buffer, 1, FAR, 32, data],
    ["INVALID_VALUE", "clEnqueueFillBuffer", queue, buffer, data, 3, 0, 12],
    ["INVALID_VALUE", "clEnqueueWriteBufferRect", queue, buffer, 0, [0, 0, 0], [0, 0, 0], [8, 2, 1], 4, 0, 0, 0, data],
    ["INVALID_VALUE", "clEnqueueUnmapMemObject", queue, buffer, data],
    ["INVALID_VALUE", "clCreateBuffer", context, CL.MEM_READ_ONLY | CL.MEM_WRITE_ONLY, 4],
    ["INVALID_VALUE", "clCreateSubBuffer", large, CL.MEM_READ_WRITE, REGION, [0, 4]],
    ["INVALID_VALUE", "clGetDeviceInfo", device, QUERIES.DEVICE_NAME, 2, data],
    ["INVALID_VALUE", "clGetDeviceInfo", device, QUERIES.MEM_SIZE, 16, data],
    ["INVALID_VALUE", "clEnqueueReadImage", queue, image, 1, [0, 0, 0], [4, 4, 2], 0, 0, data],
    ["INVALID_BUFFER_SIZE", "clCreateBuffer", context, 0, 0],
    ["INVALID_BUFFER_SIZE", "clCreateBuffer", context, 0, FAR],
    ["INVALID_HOST_PTR", "clCreateBuffer", context, 0, 16, data],
    ["MISALIGNED_SUB_BUFFER_OFFSET", "clCreateSubBuffer", large, 0, REGION, [4, 4]],
    ["MEM_COPY_OVERLAP", "clEnqueueCopyBuffer", queue, large, part, 130, 0, 8],
    ["INVALID_OPERATION", "clEnqueueReadBuffer", queue, part, 1, 0, 16, data],
    ["INVALID_OPERATION", "clEnqueueMapBuffer", queue, large, 1, CL.MAP_READ, 0, 16],
    ["INVALID_OPERATION", "clBuildProgram", built],
    ["INVALID_OPERATION", "clCreatePipe", context, 0, 4, 4],
    ["INVALID_IMAGE_SIZE", "clCreateImage2D", context, 0, RGBA8, 1 << 20, 1],
    ["INVALID_IMAGE_DESCRIPTOR", "clCreateImage", context, 0, RGBA8, [CL.MEM_OBJECT_BUFFER, 4, 4, 0, 0, 0, 0, 0, 0, 0]],
    ["INVALID_IMAGE_FORMAT_DESCRIPTOR", "clCreateImage2D", context, 0, [1, 2], 4, 4],
    ["IMAGE_FORMAT_NOT_SUPPORTED", "clCreateImage2D", context, 0, [CHANNEL_ORDERS.Rx, CHANNEL_TYPES.FLOAT], 4, 4],
    ["INVALID_BINARY", "clCreateProgramWithBinary", context, 1, [device], [16], [pass(data)]],
    ["INVALID_PROGRAM_EXECUTABLE", "clCreateKernel", unbuilt, "k"],
    ["INVALID_BUILD_OPTIONS", "clBuildProgram", unbuilt, 0, 0, "-no-such-option"],
    ["INVALID_COMPILER_OPTIONS", "clCompileProgram", unbuilt, 0, 0, "-no-such-option"],
    ["INVALID_LINKER_OPTIONS", "clLinkProgram", context, 0, 0, "-no-such-option", 1, [unbuilt]],
    ["INVALID_KERNEL_NAME", "clCreateKernel", built, "absent"],
    ["INVALID_ARG_INDEX", "clSetKernelArg", kernel, 2, 4, data],
    ["INVALID_ARG_SIZE", "clSetKernelArg", kernel, 1, 8, data],
    ["INVALID_ARG_VALUE", "clSetKernelArg", tiled, 0, 16, data],
    ["INVALID_ARG_VALUE", "clSetKernelArg", tiled, 1, 4, [image]],
    ["INVALID_SAMPLER", "clSetKernelArg", tiled, 2, 4, [image]],
    ["INVALID_KERNEL_ARGS", "clEnqueueTask", queue, tiled],
    ["INVALID_WORK_DIMENSION", "clEnqueueNDRangeKernel", queue, kernel, 4, 0, data],
    ["INVALID_WORK_GROUP_SIZE", "clEnqueueNDRangeKernel", queue, kernel, 1, 0, [4], [3]],
    ["INVALID_WORK_GROUP_SIZE", "clEnqueueNDRangeKernel", queue, kernel, 1, 0, [1 << 16], [1 << 16]],
  ];
  for (const [code, name, ...args] of mistakes) {
    messages.length = 0;
    expect(await status(name, ...args), `${name}(${args})`).toBe(`CL_${code}`);
    expect(messages).toEqual([expect.stringContaining(`cleat: ${name}: CL_${code}: `)]);
  }
  await cl("clEnqueueTask", queue, kernel);
  expect(await digits()).toBe(77);
});

test("random arguments give a status, and never an exception or a fault", async () => {
  const { call, cl, pass, messages, device, context, queue, buffer, built, kernel } = await startWithKernel();
  const image = await cl("clCreateImage2D", context, 0, RGBA8, 4, 4);
  const handles = [device, context, queue, buffer, built, kernel, image];
  // A user event that is never set would rightly hold a blocking call for ever.
  const names = (Object.keys(ENTRY_POINTS) as EntryPointName[]).filter((name) => !/^clRelease|UserEvent$/.test(name));
  const argument = fc.oneof(
    { weight: 4, arbitrary: fc.constant<Argument>(0) },
    { weight: 3, arbitrary: fc.constantFrom(1, 2, 4, 16, FAR, 2 ** 31, ...handles) },
    { weight: 2, arbitrary: fc.constantFrom([0, 0, 0], [1, 1, 1], RGBA8, [buffer], [device], [pass("text")]) },
  );
  const first = fc.tuple(fc.constantFrom(queue, queue, ...handles), fc.constantFrom(0, buffer, kernel, image, device));
  const takesCallback = /Callback$|CreateContext|BuildProgram|CompileProgram|LinkProgram/;
  const calls = fc.sample(
    fc.tuple(
      fc.constantFrom(...names.filter((name) => !takesCallback.test(name))),
      first,
      fc.array(argument, { minLength: 12 }),
    ),
    { seed: 1, numRuns: 2000 },
  );
  for (const [name, objects, rest] of calls) {
    const result = await call(name, ...objects, ...rest);
    if (ENTRY_POINTS[name].returns === "status") expect([0, ...Object.values(ERRORS)]).toContain(result);
  }
  expect(messages.filter((message) => /fault in cleat|stopped by/.test(message))).toEqual([]);
});

test("a context's callback takes the messages about its objects", async () => {
  const { cl, status, text, messages } = await startProgram();
  const heard: [string, number][] = [];
  const notify = (message: number, _info: number, _size: number, data: number) => heard.push([text(message), data]);
  const context = await cl("clCreateContextFromType", 0, CL.DEVICE_TYPE_DEFAULT, notify, 42);
  await status("clCreateBuffer", context, 0, 0);
  expect(heard).toEqual([[expect.stringMatching(/^clCreateBuffer: CL_INVALID_BUFFER_SIZE: The size is 0/), 42]]);
  expect(messages).toEqual([]);
});

test("with no WebGPU there is a platform, and a message says why it has no device", async () => {
  const { status, stored, messages } = await startProgram(Promise.reject(new Error("WebGPU is not available")));
  const platform = await stored("clGetPlatformIDs", 1);
  expect(await status("clGetDeviceIDs", platform, CL.DEVICE_TYPE_ALL, 1, [0])).toBe("CL_DEVICE_NOT_FOUND");
  expect(messages).toEqual([expect.stringContaining("WebGPU is not available")]);
});
