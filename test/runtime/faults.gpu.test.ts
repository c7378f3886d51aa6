import { describe, expect, test, vi } from "vitest";
import { type Context, createContext, localMemory } from "../../src/index.js";
import { sharedContext } from "../support/gpu.js";
import { defaultDevice, expectFault, kernelOf } from "./support.js";

const COUNT = "kernel void count(global int* x) { x[get_global_id(0)]++; }";

/** A launch whose effect shows whether queued work survived. */
async function witness(context: Context) {
  const kernel = await kernelOf(context, COUNT);
  const x = context.createBuffer(Int32Array, 1);
  kernel.setArgs(x);
  const total = async () => (await context.queue.readBuffer(x))[0];
  return { kernel, x, total, launch: () => context.queue.enqueueKernel(kernel, { global: 1 }) };
}

describe("at the call", async () => {
  const context = await sharedContext();
  const other = await createContext();
  const { queue } = context;
  const { limits } = context.info;
  const program = await context.buildProgram(`
    kernel void k(global float* data, local int* tile, uchar small, int2 pair) {
      tile[get_local_id(0)] = small + pair.y;
      barrier(CLK_LOCAL_MEM_FENCE);
      data[get_global_id(0)] = tile[0];
    }
    __attribute__((reqd_work_group_size(4, 1, 1))) kernel void fixed() {}`);
  const data = context.createBuffer(Float32Array.of(1, 2, 3, 4));
  const released = context.createBuffer(Float32Array, 4);
  released.release();
  const foreign = await witness(other);
  const ready = () => {
    const kernel = program.createKernel("k");
    kernel.setArgs(data, localMemory(16), 1, [2, 3]);
    return kernel;
  };
  const launch = (range, kernel = ready()) => queue.enqueueKernel(kernel, range);
  const launchWith = (name, value, afterSetting = () => {}) => {
    const kernel = ready();
    kernel.setArg(name, value);
    afterSetting();
    launch({ global: 4 }, kernel);
  };

  test.each<[string, () => unknown, string, ...string[]]>([
    ["an unknown kernel", () => program.createKernel("kk"), "CL_INVALID_KERNEL_NAME", "k, fixed"],
    [
      "an unset argument",
      () => launch({ global: 4 }, program.createKernel("k")),
      "CL_INVALID_KERNEL_ARGS",
      "'k'",
      "data",
      "setArg",
    ],
    ["too few arguments", () => ready().setArgs(data), "CL_INVALID_KERNEL_ARGS", "int2 pair"],
    ["an unknown argument", () => ready().setArg("tiles", 1), "CL_INVALID_ARG_INDEX", "tiles"],
    ["an index past the end", () => ready().setArg(4, 1), "CL_INVALID_ARG_INDEX"],
    [
      "an array for a buffer",
      () => launchWith("data", new Float32Array(4)),
      "CL_INVALID_MEM_OBJECT",
      "'k'",
      "data",
      "createBuffer",
    ],
    ["doubles for floats", () => launchWith("data", data.as(Float64Array)), "CL_INVALID_ARG_VALUE", "as(Float32Array)"],
    ["a buffer for local memory", () => launchWith("tile", data), "CL_INVALID_ARG_VALUE", "tile", "localMemory"],
    ["a buffer for a scalar", () => launchWith("small", data), "CL_INVALID_ARG_VALUE", "small", "a buffer"],
    ["a fraction", () => launchWith("small", 1.5), "CL_INVALID_ARG_VALUE", "whole number"],
    ["a value out of range", () => launchWith("small", 256), "CL_INVALID_ARG_VALUE", "0 to 255"],
    ["a lane out of range", () => launchWith("pair", [0, 2 ** 31]), "CL_INVALID_ARG_VALUE", "[1]"],
    ["too many lanes", () => launchWith("pair", [1, 2, 3]), "CL_INVALID_ARG_VALUE", "array of 2"],
    ["the wrong number of bytes", () => launchWith("pair", new Uint8Array(2)), "CL_INVALID_ARG_SIZE", "8"],
    [
      "too much local memory",
      () => launchWith("tile", localMemory(limits.localMemoryBytes + 4)),
      "CL_OUT_OF_RESOURCES",
      "'k'",
    ],
    [
      "a local size that does not divide",
      () => launch({ global: 4, local: 3 }),
      "CL_INVALID_WORK_GROUP_SIZE",
      "'k'",
      "divide",
    ],
    ["a local size of 0", () => launch({ global: 4, local: 0 }), "CL_INVALID_WORK_GROUP_SIZE"],
    [
      "a local size too large",
      () => launch({ global: 4096, local: 4096 }),
      "CL_INVALID_WORK_GROUP_SIZE",
      `${limits.maxWorkGroupSize}`,
    ],
    ["a local size too deep", () => launch({ global: [1, 1, 128], local: [1, 1, 128] }), "CL_INVALID_WORK_ITEM_SIZE"],
    [
      "not the required size",
      () => launch({ global: 8, local: 8 }, program.createKernel("fixed")),
      "CL_INVALID_WORK_GROUP_SIZE",
      "required",
    ],
    ["mixed dimensions", () => launch({ global: [2, 2], local: 2 }), "CL_INVALID_WORK_DIMENSION"],
    ["four dimensions", () => launch({ global: [1, 1, 1, 1] }), "CL_INVALID_WORK_DIMENSION"],
    ["no range", () => launch(undefined), "CL_INVALID_GLOBAL_WORK_SIZE"],
    ["a NaN size", () => launch({ global: Number.NaN }), "CL_INVALID_GLOBAL_WORK_SIZE", "NaN"],
    ["a negative size", () => launch({ global: [4, -1] }), "CL_INVALID_GLOBAL_WORK_SIZE", "-1"],
    ["a fractional size", () => launch({ global: 2.5 }), "CL_INVALID_GLOBAL_WORK_SIZE", "2.5"],
    ["an offset past size_t", () => launch({ global: 4, offset: 2 ** 32 - 2 }), "CL_INVALID_GLOBAL_OFFSET"],
    ["a read past the end", () => queue.readBuffer(data, 2, 3), "CL_INVALID_VALUE", "elements"],
    ["a read that starts past the end", () => queue.readBuffer(data, 5), "CL_INVALID_VALUE"],
    ["a write past the end", () => queue.writeBuffer(data, new Float32Array(2), 3), "CL_INVALID_VALUE"],
    [
      "a write of another type",
      () => queue.writeBuffer(data, new Float64Array(1)),
      "CL_INVALID_VALUE",
      "as(Float64Array)",
    ],
    ["a view past the end", () => data.subBuffer(3, 2), "CL_INVALID_VALUE"],
    ["a negative view", () => data.subBuffer(-1, 2), "CL_INVALID_VALUE", "-1"],
    ["a view of part of an element", () => data.subBuffer(0, 3).as(Float64Array), "CL_INVALID_VALUE"],
    ["a copy that does not fit", () => queue.copyBuffer(data, data.subBuffer(0, 3)), "CL_INVALID_VALUE"],
    ["a pattern that does not divide", () => queue.fillBuffer(data, new Float32Array(3)), "CL_INVALID_VALUE", "divide"],
    [
      "a rectangle past the end",
      () => queue.copyBufferRect(data, data, { size: [2, 2], destination: { rowPitch: 3 } }),
      "CL_INVALID_VALUE",
      "destination",
    ],
    [
      "overlapping rows",
      () => queue.readBufferRect(data, { size: [2, 2], source: { rowPitch: 1 } }),
      "CL_INVALID_VALUE",
      "overlap",
    ],
    [
      "a buffer over the limit",
      () => context.createBuffer(Uint8Array, limits.maxBufferBytes + 1),
      "CL_INVALID_BUFFER_SIZE",
      "limit",
    ],
    ["a fractional length", () => context.createBuffer(Uint8Array, 1.5), "CL_INVALID_BUFFER_SIZE"],
    ["a plain array", () => context.createBuffer([1, 2]), "CL_INVALID_VALUE", "typed array"],
    ["setting a released buffer", () => launchWith("data", released), "CL_INVALID_MEM_OBJECT", "released"],
    ["reading a released buffer", () => queue.readBuffer(released), "CL_INVALID_MEM_OBJECT"],
    ["a buffer of another context", () => launchWith("data", foreign.x), "CL_INVALID_CONTEXT", "data"],
    ["a kernel of another context", () => launch({ global: 1 }, foreign.kernel), "CL_INVALID_CONTEXT", "'count'"],
    ["a copy from another context", () => queue.copyBuffer(foreign.x, data), "CL_INVALID_CONTEXT"],
    ["options that are no object", () => createContext(null), "CL_INVALID_VALUE", "options"],
    [
      "a device that was not awaited",
      () => createContext({ device: Promise.resolve() }),
      "CL_INVALID_VALUE",
      "GPUDevice",
    ],
    ["an unknown power preference", () => createContext({ powerPreference: 1 }), "CL_INVALID_VALUE", "low-power"],
    [
      "a header that is not text",
      () => context.buildProgram('#include "a.h"', { headers: { "a.h": Promise.resolve("") } }),
      "CL_INVALID_VALUE",
      "'a.h'",
    ],
    ["bad source", () => context.buildProgram("kernel void k() { x; }"), "CL_BUILD_PROGRAM_FAILURE", ":1:19"],
  ])("%s", async (_, action, code, ...words) => {
    queue.fillBuffer(data.subBuffer(0, 1), 9);
    await expectFault(action, code, ...words);
    expect([...(await queue.readBuffer(data))]).toEqual([9, 2, 3, 4]);
    queue.fillBuffer(data.subBuffer(0, 1), 1);
  });

  test("a buffer released while it is set stops the next launch, but not the last", async () => {
    const { x, launch } = await witness(context);
    const view = x.subBuffer(0, 1);
    launch();
    x.release();
    await expectFault(launch, "CL_INVALID_MEM_OBJECT", "'count'", "released");
    expect([...(await queue.readBuffer(view))]).toEqual([1]);
  });

  test("a refused setArgs changes no argument", async () => {
    const kernel = ready();
    const out = context.createBuffer(Float32Array, 1);
    kernel.setArg("data", out);
    await expectFault(() => kernel.setArgs(data, localMemory(16), 100, [0, 0.5]), "CL_INVALID_ARG_VALUE");
    launch({ global: 1 }, kernel);
    expect([...(await queue.readBuffer(out))]).toEqual([4]);
  });

  test("empty launches and transfers do nothing", async () => {
    const before = { ...context.stats };
    const none = data.subBuffer(4, 0);
    launch({ global: 0 });
    launch({ global: [4, 0], local: [2, 2] });
    queue.writeBuffer(data, new Float32Array(0), 4);
    queue.copyBuffer(none, data);
    queue.fillBuffer(none, 5);
    const read = queue.readBuffer(context.createBuffer(new Int8Array(0)));
    queue.flush();
    expect(context.stats).toEqual(before);
    expect(await read).toEqual(new Int8Array(0));
  });
});

describe("reported late", () => {
  /** Makes the device's next buffer invalid, and has the enclosing out-of-memory scope say why. */
  function failNextAllocation(device: GPUDevice) {
    const [create, pop] = [device.createBuffer.bind(device), device.popErrorScope.bind(device)];
    vi.spyOn(device, "createBuffer").mockImplementationOnce((descriptor) => {
      vi.spyOn(device, "popErrorScope").mockImplementationOnce(() => pop().then(() => new GPUOutOfMemoryError("full")));
      return create({ ...descriptor, usage: 0 });
    });
  }

  test("out of memory rejects every read that it may have spoilt, and spares earlier work", async () => {
    const context = await createContext({ onError() {} });
    const { queue } = context;
    const { launch, total, x } = await witness(context);
    await queue.finish();
    failNextAllocation(context.device);
    const failed = context.createBuffer(Int32Array, 1000);
    launch();
    queue.copyBuffer(x, failed);
    const reads = [queue.readBuffer(failed), queue.readBuffer(x), queue.finish()];
    await Promise.all(reads.map((read) => expectFault(() => read, "CL_MEM_OBJECT_ALLOCATION_FAILURE", "4000 bytes")));
    await expectFault(() => queue.readBuffer(failed), "CL_MEM_OBJECT_ALLOCATION_FAILURE");
    launch();
    expect(await total()).toBe(2);
    expect(context.stats.liveBytes).toBe(4);
    context.release();
  });

  test("memory of the runtime's own is allocated again after a failure", async () => {
    const context = await createContext({ onError() {} });
    const { queue } = context;
    const x = context.createBuffer(Int32Array.of(1, 2, 3));
    const shift = () => queue.copyBuffer(x.subBuffer(1, 2), x);
    await queue.finish();
    failNextAllocation(context.device);
    await expectFault(shift, "CL_MEM_OBJECT_ALLOCATION_FAILURE");
    shift();
    expect([...(await queue.readBuffer(x))]).toEqual([2, 3, 3]);
    context.release();
  });

  test("a WGSL uniform is uploaded again if its batch was refused", async () => {
    const context = await createContext();
    const { queue, device } = context;
    const program = await context.buildWgslProgram(`
      @group(0) @binding(0) var<storage, read_write> x: i32;
      @group(0) @binding(1) var<uniform> value: i32;
      @compute @workgroup_size(1) fn put() { x = value; }`);
    const put = program.createKernel("put");
    const x = context.createBuffer(Int32Array, 1);
    const theirs = context.wrapBuffer(device.createBuffer({ size: 4, usage: x.gpuBuffer.usage }), Int32Array);
    put.setArgs(x, 1);
    queue.enqueueKernel(put, { global: 1 });
    await queue.fillBuffer(theirs, 0);

    theirs.gpuBuffer.destroy();
    queue.fillBuffer(theirs, 0);
    put.setArg("value", 2);
    await expectFault(() => queue.enqueueKernel(put, { global: 1 }), "CL_INVALID_OPERATION", "none of them ran");
    queue.enqueueKernel(put, { global: 1 });
    expect([...(await queue.readBuffer(x))]).toEqual([2]);
    context.release();
  });

  test("finish rejects when the browser reports a loss only after the queue has drained", async () => {
    const device = await defaultDevice();
    let report: (info: object) => void;
    vi.spyOn(device, "lost", "get").mockReturnValue(new Promise((resolve) => (report = resolve)));
    const context = await createContext({ device });
    const drain = device.queue.onSubmittedWorkDone.bind(device.queue);
    vi.spyOn(device.queue, "onSubmittedWorkDone")
      .mockImplementationOnce(drain)
      .mockImplementation(() => drain().then(() => report({ reason: "destroyed", message: "" })));
    const finished = context.queue.finish();
    device.destroy();
    await expectFault(() => finished, "CL_DEVICE_NOT_AVAILABLE");
  });

  test("a shader that WebGPU refuses is a compiler fault, with the shader attached", async () => {
    const context = await createContext();
    const [good, bad, prepared] = [await witness(context), await witness(context), await witness(context)];
    good.launch();
    const create = context.device.createShaderModule.bind(context.device);
    vi.spyOn(context.device, "createShaderModule").mockImplementation(({ code }) => create({ code: `${code}?` }));
    bad.launch();
    const words = ["Compiler fault", "'count'", "@compute"];
    await expectFault(() => context.queue.finish(), "CL_BUILD_PROGRAM_FAILURE", ...words);
    await expectFault(bad.launch, "CL_BUILD_PROGRAM_FAILURE");
    await expectFault(() => prepared.kernel.prepare({ global: 1 }), "CL_BUILD_PROGRAM_FAILURE", ...words);
    expect(await good.total()).toBe(1);
    context.release();
  });

  test("after device loss every promise rejects, and a new context works", async () => {
    const context = await createContext();
    const { queue } = context;
    const { kernel, launch, total } = await witness(context);
    const pending = [total(), queue.finish(), launch().then()];
    context.device.destroy();
    const later = [total, () => queue.finish(), () => kernel.prepare({ global: 2 }), () => context.buildProgram(COUNT)];
    const actions = [...pending.map((promise) => () => promise), ...later];
    await Promise.all(actions.map((action) => expectFault(action, "CL_DEVICE_NOT_AVAILABLE", "new context")));
    for (const action of later) await expectFault(action, "CL_DEVICE_NOT_AVAILABLE");
    await expectFault(() => createContext({ device: context.device }), "CL_DEVICE_NOT_AVAILABLE");

    const fresh = await witness(await createContext());
    fresh.launch();
    expect(await fresh.total()).toBe(1);
  });
});

describe("with no WebGPU", () => {
  test("createContext says what to try", async () => {
    const gpu = { requestAdapter: async () => null };
    await expectFault(() => createContext({ gpu }), "CL_DEVICE_NOT_FOUND", "hardware acceleration");
    vi.stubGlobal("navigator", {});
    await expectFault(createContext, "CL_DEVICE_NOT_FOUND", "navigator.gpu", "cleat/node").finally(vi.unstubAllGlobals);
  });
});

describe("stray accesses", () => {
  const STRAY = `kernel void stray(global float* out, int shift) {
    int i = get_global_id(0);
    out[i == 2 ? i + shift : i] = 1;
  }`;

  test.each([3, -3])("a checked build reports one shifted by %i", async (shift) => {
    const context = await sharedContext();
    const kernel = await kernelOf(context, STRAY, "-cleat-check-bounds");
    const whole = context.createBuffer(Float32Array, 8);
    kernel.setArgs(whole.subBuffer(2, 4), shift);
    context.queue.enqueueKernel(kernel, { global: 4 });
    const words = [":3:", "'stray'", "write", "argument 0 ('out')", `index ${2 + shift} `, "work-item (2, 0, 0)"];
    await expectFault(() => context.queue.finish(), "CL_OUT_OF_RESOURCES", ...words);
    expect([...(await context.queue.readBuffer(whole))]).toEqual([0, 0, 1, 1, 0, 1, 0, 0]);
  });

  test("an unchecked one reaches no other allocation, even when buffers share a binding", async () => {
    const context = await createContext({ device: await defaultDevice() });
    const names = [..."abcdefghijkl"];
    const kernel = await kernelOf(
      context,
      `kernel void stray(${names.map((name) => `global int* ${name}`).join(", ")}) {
        ${names.map((name) => `${name}[0] += 1;`).join("")}
        for (int i = -64; i < 64; i++) a[i] = 7;
      }`,
    );
    const buffers = names.map(() => context.createBuffer(Int32Array, 4));
    kernel.setArgs(...buffers);
    context.queue.enqueueKernel(kernel, { global: 1 });
    for (const buffer of buffers.slice(1)) expect([...(await context.queue.readBuffer(buffer))]).toEqual([1, 0, 0, 0]);
    context.release();
    context.device.destroy();
  });
});

describe("printf", () => {
  test("text arrives in launch order, and an overflow is reported", async () => {
    let text = "";
    const context = await createContext({ onPrintf: (more) => (text += more) });
    const program = await context.buildProgram(`
      kernel void a(int n) { printf("a%d ", n); }
      kernel void b(int n) { printf("b%d ", n); }
      kernel void wide() { printf("%v16lu%v16lu;", (ulong16)0, (ulong16)0); }`);
    const kernels = [program.createKernel("a"), program.createKernel("b")];
    let expected = "";
    for (let n = 0; n < 100; n++) {
      kernels[n % 2].setArgs(n);
      context.queue.enqueueKernel(kernels[n % 2], { global: 1 });
      expected += `${"ab"[n % 2]}${n} `;
    }
    await context.queue.finish();
    expect(text).toBe(expected);

    text = "";
    const fitting = Math.floor((context.info.limits.printfBufferBytes - 4) / 260);
    context.queue.enqueueKernel(program.createKernel("wide"), { global: fitting + 2 });
    await context.queue.finish();
    expect(text.slice(63 * fitting - 2)).toMatch(/^0;\ncleat: printf buffer overflow.* 520 more were lost/);
    text = "";
    await context.queue.enqueueKernel(kernels[1], { global: 1 });
    expect(text).toBe("b99 ");
    context.release();
  });
});
