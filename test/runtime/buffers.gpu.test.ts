import { describe, expect, test, vi } from "vitest";
import { createContext } from "../../src/index.js";
import { sharedContext } from "../support/gpu.js";
import { defaultDevice, expectFault, kernelOf, named, recordCalls, sequence } from "./support.js";

const context = await sharedContext();
const { queue } = context;

describe("transfers", () => {
  test.each([
    ["an idle queue", false],
    ["an open batch", true],
  ])("changing ten elements of 100,000 uploads those ten, in %s", async (_, busy) => {
    const x = context.createBuffer(Float32Array, 100000);
    await queue.finish();
    const before = context.stats.bytesUploaded;
    const calls = recordCalls(context.device, () => {
      if (busy) queue.fillBuffer(x, 0);
      queue.writeBuffer(x, new Float32Array(10).fill(2), 5000);
      queue.flush();
    });
    const sizes = named(calls, "writeBuffer").map(({ args }) => args[4] ?? (args[2] as Uint8Array).byteLength);
    expect(sizes).toEqual([40]);
    expect(context.stats.bytesUploaded - before).toBe(40);
    expect([...(await queue.readBuffer(x, 4999, 12))]).toEqual([0, ...sequence(10, () => 2), 0]);
  });

  test("a fill takes a number of any type, or a long pattern", async () => {
    const wide = context.createBuffer(BigInt64Array, 2);
    queue.fillBuffer(wide, -(2n ** 62n) - 1n);
    expect([...(await queue.readBuffer(wide))]).toEqual([-(2n ** 62n) - 1n, -(2n ** 62n) - 1n]);
    queue.fillBuffer(wide.as(Float64Array), -0);
    expect([...(await queue.readBuffer(wide.as(Float64Array)))]).toEqual([-0, -0]);

    const pattern = Uint8Array.from(sequence(10001));
    const bytes = context.createBuffer(Uint8Array, 20004);
    queue.fillBuffer(bytes.subBuffer(1, 20002), pattern);
    expect(await queue.readBuffer(bytes)).toEqual(Uint8Array.from([0, ...pattern, ...pattern, 0]));
  });

  test("a rectangle is read into a tight array by default", async () => {
    const grid = context.createBuffer(Int16Array.from(sequence(20)));
    const part = await queue.readBufferRect(grid, { size: [2, 3], source: { origin: [1, 1], rowPitch: 5 } });
    expect(part).toEqual(Int16Array.of(6, 7, 11, 12, 16, 17));
  });

  test("a large upload arrives whole, at any length and offset, and after earlier commands", async () => {
    const data = new Uint8Array(2 ** 21 + 7).map((_, i) => i % 251);
    const x = context.createBuffer(data);
    const created = queue.readBuffer(x);
    queue.fillBuffer(x, 255);
    queue.writeBuffer(x, data.subarray(3), 3);
    expect((await created).findIndex((byte, i) => byte !== data[i])).toBe(-1);
    expect((await queue.readBuffer(x)).findIndex((byte, i) => byte !== (i < 3 ? 255 : data[i]))).toBe(-1);
  });

  test("large reads of one size come to share a buffer, and each has its own data", async () => {
    const own = await createContext();
    const x = own.createBuffer(Int32Array, 2 ** 20 + 1);
    const create = vi.spyOn(own.device, "createBuffer");
    const readAfterWriting = (value: number) => {
      own.queue.writeBuffer(x, Int32Array.of(value), 2 ** 20);
      return own.queue.readBuffer(x).then((data) => data[2 ** 20]);
    };
    for (const value of [1, 2, 3, 4]) expect(await readAfterWriting(value)).toBe(value);
    expect(create).toHaveBeenCalledTimes(2);
    expect(await Promise.all([5, 6, 7].map(readAfterWriting))).toEqual([5, 6, 7]);
    own.release();
  });

  test("a pitch of 0 means tight packing", async () => {
    const grid = context.createBuffer(Int16Array.from(sequence(12)));
    const source = { origin: [0, 0, 1], rowPitch: 0, slicePitch: 0 };
    expect([...(await queue.readBufferRect(grid, { size: [2, 2, 2], source }))]).toEqual(sequence(12).slice(4));
  });

  test.each([
    ["resizable", () => new ArrayBuffer(65536, { maxByteLength: 131072 })],
    ["shared", () => new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer],
  ])("%s memory is uploaded like any other", async (_, allocate) => {
    const data = new Int32Array(allocate()).fill(3);
    const created = context.createBuffer(data);
    const written = context.createBuffer(Int32Array, data.length);
    queue.writeBuffer(written, data);
    const image = context.createImage({ order: "R", type: "SIGNED_INT32", width: 128, height: 128 }, data);
    const results = await Promise.all([queue.readBuffer(created), queue.readBuffer(written), queue.readImage(image)]);
    for (const result of results) expect(result).toEqual(new Int32Array(data.length).fill(3));
  });

  test("an array whose memory was transferred is refused", async () => {
    const x = context.createBuffer(Int32Array.of(1));
    const { data, unmap } = await queue.mapBuffer(x);
    structuredClone(data, { transfer: [data.buffer] });
    await expectFault(unmap, "CL_INVALID_VALUE", "transferred");
    await expectFault(() => context.createBuffer(data), "CL_INVALID_VALUE", "transferred");
  });

  test("reads and finish settle in the order of the calls, however large the reads", async () => {
    const length = 2 ** 21;
    const x = context.createBuffer(Int32Array, length);
    const into = new Int32Array(length);
    const settled = [];
    queue.fillBuffer(x, 7);
    queue.readBufferRect(x, { size: length }, into).then(() => settled.push("rectangle"));
    queue.readBuffer(x).then(() => settled.push("large"));
    queue.readBuffer(x, 0, 1).then(() => settled.push("small"));
    await queue.finish();
    expect(settled).toEqual(["rectangle", "large", "small"]);
    expect(into[length - 1]).toBe(7);
  });

  test("a map moves only what its access needs", async () => {
    const x = context.createBuffer(Int32Array.of(1, 2, 3, 4));
    const { bytesUploaded, bytesDownloaded } = context.stats;
    const read = await queue.mapBuffer(x, { access: "read-only", offset: 1, length: 2 });
    expect([...read.data]).toEqual([2, 3]);
    read.data[0] = 50;
    read.unmap();
    const write = await queue.mapBuffer(x, { access: "write-only", offset: 3 });
    write.data[0] = 9;
    write.unmap();
    expect([context.stats.bytesUploaded - bytesUploaded, context.stats.bytesDownloaded - bytesDownloaded]).toEqual([
      4, 8,
    ]);
    expect([...(await queue.readBuffer(x))]).toEqual([1, 2, 3, 9]);
  });
});

describe("lifetime", () => {
  test("memory lasts until the last view is released", async () => {
    const before = context.stats.liveBytes;
    const parent = context.createBuffer(Int32Array.of(1, 2, 3));
    const view = parent.subBuffer(1, 2);
    parent.release();
    parent.release();
    expect(context.stats.liveBytes).toBe(before + 12);
    const result = queue.readBuffer(view);
    view[Symbol.dispose]();
    expect(context.stats.liveBytes).toBe(before);
    expect([...(await result)]).toEqual([2, 3]);
  });

  test("a release is followed by a submit, without which Dawn keeps the memory", async () => {
    const own = await createContext();
    const submit = vi.spyOn(own.device.queue, "submit");
    for (let i = 0; i < 5; i++) own.createBuffer(Int32Array, 1).release();
    await new Promise((resolve) => setTimeout(resolve));
    expect(submit).toHaveBeenCalledTimes(1);
    own.release();
  });

  test("releasing a context lets pending reads finish, and refuses later calls", async () => {
    const own = await createContext();
    const x = own.createBuffer(Int32Array.of(5));
    const pending = own.queue.readBuffer(x);
    own.release();
    expect([...(await pending)]).toEqual([5]);
    await expectFault(() => own.queue.readBuffer(x), "CL_INVALID_CONTEXT", "released");
    await expectFault(() => own.createBuffer(Int32Array, 1), "CL_INVALID_CONTEXT");
    expect((await own.device.lost).reason).toBe("destroyed");
  });
});

describe("flags", () => {
  test("kernels and the host are held to them", async () => {
    const kernel = await kernelOf(context, "kernel void move(global int* from, global int* to) { *to = *from; }");
    const input = context.createBuffer(Int32Array.of(4), { access: "read-only", hostAccess: "write-only" });
    const output = context.createBuffer(Int32Array, 1, { access: "write-only", hostAccess: "read-only" });
    kernel.setArgs(input, output);
    queue.enqueueKernel(kernel, { global: 1 });
    kernel.setArg("to", input.subBuffer(0, 1));
    await expectFault(
      () => queue.enqueueKernel(kernel, { global: 1 }),
      "CL_INVALID_ARG_VALUE",
      "'move'",
      " to)",
      "read-only",
    );
    kernel.setArgs(output, context.createBuffer(Int32Array, 1));
    await expectFault(() => queue.enqueueKernel(kernel, { global: 1 }), "CL_INVALID_ARG_VALUE", " from)", "write-only");
    await expectFault(() => queue.readBuffer(input), "CL_INVALID_OPERATION", "hostAccess");
    await expectFault(() => queue.writeBuffer(output, Int32Array.of(1)), "CL_INVALID_OPERATION", "hostAccess");
    expect([...(await queue.readBuffer(output))]).toEqual([4]);
  });
});

describe("sharing with a renderer", () => {
  test("a wrapped buffer is ordered against the user's submits, and outlives the context", async () => {
    const device = await defaultDevice();
    const own = await createContext({ device });
    const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const theirs = device.createBuffer({ size: 12, usage: STORAGE | COPY_SRC | COPY_DST });
    device.queue.writeBuffer(theirs, 0, Int32Array.of(1, 2, 3));
    const kernel = await kernelOf(
      own,
      "kernel void add(global int* a, global const int* b) { a[get_global_id(0)] += b[2]; }",
    );
    kernel.setArgs(own.wrapBuffer(theirs, Int32Array), own.wrapBuffer(theirs, Int32Array));
    own.queue.enqueueKernel(kernel, { global: 2 });
    own.queue.flush();
    own.release();
    await device.queue.onSubmittedWorkDone();

    const mapped = device.createBuffer({ size: 12, usage: COPY_DST | MAP_READ });
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(theirs, 0, mapped, 0, 12);
    device.queue.submit([encoder.finish()]);
    await mapped.mapAsync(GPUMapMode.READ);
    expect([...new Int32Array(mapped.getMappedRange())]).toEqual([4, 5, 3]);
    device.destroy();
  });

  test("a buffer with STORAGE usage alone can be written, filled, copied and read", async () => {
    const x = context.wrapBuffer(context.device.createBuffer({ size: 8, usage: GPUBufferUsage.STORAGE }), Uint8Array);
    queue.writeBuffer(x, Uint8Array.of(1, 2, 3, 4, 5, 6, 7), 1);
    queue.fillBuffer(x.subBuffer(4, 4), 0);
    queue.copyBuffer(x.subBuffer(1, 2), x.subBuffer(6, 2));
    expect([...(await queue.readBuffer(x))]).toEqual([0, 1, 2, 3, 0, 0, 1, 2]);
  });

  test("a buffer without STORAGE usage is refused", async () => {
    const vertices = context.device.createBuffer({ size: 8, usage: GPUBufferUsage.VERTEX });
    await expectFault(() => context.wrapBuffer(vertices, Uint8Array), "CL_INVALID_MEM_OBJECT", "STORAGE");
  });
});

describe("events", () => {
  test("an event costs no WebGPU call until it is awaited", async () => {
    const context = await createContext();
    const { queue } = context;
    const x = context.createBuffer(Int32Array, 4);
    const calls = recordCalls(context.device, () => {
      queue.fillBuffer(x, 0);
      queue.flush();
    });
    expect(named(calls, "onSubmittedWorkDone")).toEqual([]);
    const before = context.stats.submits;
    expect(await queue.fillBuffer(x, 0)).toBeUndefined();
    expect(context.stats.submits).toBe(before + 1);
    await expectFault(() => queue.fillBuffer(x, 0).profile(), "CL_PROFILING_INFO_NOT_AVAILABLE", "profiling");
    context.release();
  });

  test("profiling gives each launch its own times, in order", async () => {
    const own = await createContext({ profiling: true });
    const kernel = await kernelOf(
      own,
      "kernel void spin(global uint* x, int n) { x[0]++; while (n--) x[1] += x[1] >> 3 ^ n; }",
    );
    const x = own.createBuffer(Uint32Array, 2);
    const events = sequence(600).map((i) => {
      // Timestamps may be rounded to 0.1 ms, so one launch takes far longer.
      kernel.setArgs(x, i === 590 ? 500000 : 0);
      return own.queue.enqueueKernel(kernel, { global: 1 });
    });
    const times = await Promise.all([0, 590, 599].map((i) => events[i].profile()));
    expect(times[0].end <= times[1].start && times[1].end <= times[2].start).toBe(true);
    expect(times[1].milliseconds).toBeGreaterThan(0);
    expect([...(await own.queue.readBuffer(x, 0, 1))]).toEqual([600]);
    own.release();
  });
});
