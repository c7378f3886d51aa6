import { afterEach, describe, expect, test, vi } from "vitest";
import { createContext, localMemory } from "../../src/index.js";
import { overrides } from "../../src/runtime/testing.js";
import { sharedContext } from "../support/gpu.js";
import { defaultDevice, kernelOf, named, recordCalls, sequence } from "./support.js";

const context = await sharedContext();
const { queue } = context;
const ADD = "kernel void add(global int* x, int amount) { x[get_global_id(0)] += amount; }";

afterEach(() => {
  overrides.target = overrides.specialise = undefined;
});

describe("batching", () => {
  test("1,000 decompose launches move no buffer data and take at most 10 submits", async () => {
    const kernel = await kernelOf(
      context,
      `kernel void decompose(global const double* values, global double* keys, global double* results) {
        size_t i = get_global_id(0);
        double part = (values[i] - results[i]) * keys[i];
        results[i] += part;
      }`,
    );
    const samples = Float64Array.from(sequence(128), Math.sqrt);
    const keys = samples.map((x) => 1 / (500 + x));
    const buffers = [
      context.createBuffer(samples),
      context.createBuffer(keys),
      context.createBuffer(Float64Array, 128),
    ];
    kernel.setArgs(...buffers);
    const calls = recordCalls(context.device, () => {
      for (let i = 0; i < 1000; i++) queue.enqueueKernel(kernel, { global: 128 });
      queue.flush();
    });

    expect(named(calls, "dispatchWorkgroups")).toHaveLength(1000);
    const submits = named(calls, "submit").length;
    expect(submits).toBeGreaterThan(1);
    expect(submits).toBeLessThanOrEqual(10);
    expect(calls.filter(({ name }) => /^(copy|createBuffer|write)/.test(name))).toEqual([]);
    for (const name of ["beginComputePass", "setPipeline", "setBindGroup"])
      expect(named(calls, name)).toHaveLength(submits);
    const expected = new Float64Array(128);
    for (let n = 0; n < 1000; n++) for (let i = 0; i < 128; i++) expected[i] += (samples[i] - expected[i]) * keys[i];
    expect(await queue.readBuffer(buffers[2])).toEqual(expected);
  });

  test("swapping two buffers makes two bind groups in all", async () => {
    const kernel = await kernelOf(context, "kernel void step(global const int* a, global int* b) { *b = *a + 1; }");
    const pair = [context.createBuffer(Int32Array, 1), context.createBuffer(Int32Array, 1)];
    const calls = recordCalls(context.device, () => {
      for (let i = 0; i < 100; i++) {
        kernel.setArgs(pair[i % 2], pair[1 - (i % 2)]);
        queue.enqueueKernel(kernel, { global: 1 });
      }
    });
    expect(named(calls, "createBindGroup")).toHaveLength(2);
    expect(named(calls, "createComputePipeline")).toHaveLength(1);
    expect([...(await queue.readBuffer(pair[0]))]).toEqual([100]);
  });

  test("work is submitted without a flush", async () => {
    // In the shared context, the collection of another test's buffer could add a submit.
    const own = await createContext();
    const x = own.createBuffer(Int32Array, 4);
    own.queue.fillBuffer(x, 0);
    expect(own.stats.submits).toBe(0);
    await new Promise((resolve) => setTimeout(resolve));
    expect(own.stats.submits).toBe(1);
    x.release();
    own.release();
  });

  test.each([
    ["immediates", {}],
    ["uniform slots", { capabilities: { immediateBytes: 0 } }],
  ])("each launch captures its scalars, in %s", async (_, target) => {
    overrides.target = target;
    const own = await createContext();
    const kernel = await kernelOf(own, "kernel void put(global int* x, int at, float value) { x[at] = value; }");
    const x = own.createBuffer(Int32Array, 3000);
    kernel.setArg("x", x);
    for (let i = 0; i < 3000; i++) {
      kernel.setArg(1, i);
      if (i % 3 === 0) kernel.setArg("value", i);
      own.queue.enqueueKernel(kernel, { global: 1 });
    }
    expect([...(await own.queue.readBuffer(x))]).toEqual(sequence(3000, (i) => i - (i % 3)));
    own.release();
  });

  test("prepare builds the pipeline that the launch then uses", async () => {
    const kernel = await kernelOf(context, ADD);
    const x = context.createBuffer(Int32Array, 8);
    kernel.setArgs(x, 3);
    await kernel.prepare({ global: 8 });
    expect([...(await queue.readBuffer(x))]).toEqual(sequence(8, () => 0));
    const calls = recordCalls(context.device, () => queue.enqueueKernel(kernel, { global: 8 }));
    expect(named(calls, "createShaderModule")).toEqual([]);
    expect([...(await queue.readBuffer(x))]).toEqual(sequence(8, () => 3));
  });
});

describe("ranges", () => {
  const count = (extra: string) => `kernel void count(global int* x) {
    size_t i = get_global_id(0) + get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2));
    x[i] += 1 ${extra};
  }`;

  test.each([[[1]], [[97]], [[1000]], [[7, 13]], [[1, 300]], [[5, 3, 11]], [[1, 1, 131]], [[1, 70001]]])(
    "with no local size, each work-item of %j runs once",
    async (global) => {
      const items = global.reduce((a, b) => a * b);
      for (const extra of ["", "+ get_local_id(0) / get_local_size(0)"]) {
        const kernel = await kernelOf(context, count(extra));
        const x = context.createBuffer(Int32Array, items + 64);
        kernel.setArgs(x);
        queue.enqueueKernel(kernel, { global });
        expect((await queue.readBuffer(x)).findIndex((value, i) => value !== Number(i < items))).toBe(-1);
      }
    },
  );

  test("a range that is changed in place is noticed", async () => {
    const kernel = await kernelOf(context, ADD);
    const x = context.createBuffer(Int32Array, 4);
    kernel.setArgs(x, 1);
    const range = { global: [1], offset: [0] };
    for (; range.global[0] <= 3; range.global[0]++) queue.enqueueKernel(kernel, range);
    range.global[0] = 1;
    range.offset[0] = 3;
    queue.enqueueKernel(kernel, range);
    expect([...(await queue.readBuffer(x))]).toEqual([3, 2, 1, 1]);
  });

  test("a size from a buffer is exact, or whole groups for a kernel that can see them", async () => {
    const sizes = context.createBuffer(Uint32Array.of(9, 0, 0));
    const produce = await kernelOf(context, "kernel void produce(global uint* n) { n[1] = 70; n[2] = 3; }");
    produce.setArgs(sizes);
    queue.enqueueKernel(produce, { global: 1 });
    const ran = async (extra: string, global: typeof sizes, local?: number[]) => {
      const kernel = await kernelOf(context, count(extra));
      const x = context.createBuffer(Int32Array, 1000);
      kernel.setArgs(x);
      queue.enqueueKernel(kernel, { global, local });
      return (await queue.readBuffer(x)).findIndex((value) => value !== 1);
    };
    expect(await ran("", sizes.subBuffer(1, 1))).toBe(70);
    expect(await ran("", sizes.subBuffer(1, 2))).toBe(210);
    expect(await ran("+ get_local_id(0) / 32", sizes.subBuffer(1, 2), [32, 2])).toBe(96 * 4);
    expect(await ran("", context.createBuffer(Uint32Array, 1))).toBe(0);
  });

  test("a size from a buffer may need more than 65,535 groups", async () => {
    const kernel = await kernelOf(
      context,
      "kernel void ids(global uint* x) { x[get_group_id(0)] += get_num_groups(0); }",
    );
    const x = context.createBuffer(Uint32Array, 70004);
    kernel.setArgs(x);
    queue.enqueueKernel(kernel, { global: context.createBuffer(Uint32Array.of(70001)), local: 1 });
    expect((await queue.readBuffer(x)).findIndex((value, i) => value !== (i < 70001 ? 70001 : 0))).toBe(-1);
  });
});

describe("arguments", () => {
  test("changing the local memory, a view or null takes effect at the next launch", async () => {
    const kernel = await kernelOf(
      context,
      `kernel void reverse(global int* x, global const int* add, local int* tile) {
        size_t i = get_local_id(0);
        tile[i] = x[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        x[i] = tile[get_local_size(0) - 1 - i] + (add ? *add : 0);
      }`,
    );
    const x = context.createBuffer(Int32Array.of(1, 2, 3, 4, 100));
    kernel.setArgs(x, null, localMemory(8));
    queue.enqueueKernel(kernel, { global: 2, local: 2 });
    kernel.setArgs(x.subBuffer(1, 3), x.subBuffer(4, 1), localMemory(12));
    queue.enqueueKernel(kernel, { global: 3, local: 3 });
    expect([...(await queue.readBuffer(x))]).toEqual([2, 104, 103, 101, 100]);
  });

  test("24 buffers work on a device that binds 8, in a loop too", async () => {
    const own = await createContext({ device: await defaultDevice() });
    const names = sequence(24).map((i) => `b${i}`);
    const kernel = await kernelOf(
      own,
      `kernel void chain(${names.map((name) => `global uchar* ${name}`).join(", ")}, global uint* stop) {
        size_t i = get_global_id(0);
        ${names
          .slice(1)
          .map((name, i) => `${name}[i] += ${names[i]}[i];`)
          .join("\n")}
        if (i == 0 && b1[0] >= 4) *stop = 1;
      }`,
    );
    const models = names.map((_, i) => new Uint8Array(8 + i).fill(1));
    const buffers = models.map((model) => own.createBuffer(model));
    const stop = own.createBuffer(Uint32Array, 1);
    kernel.setArgs(...buffers.map((buffer, i) => buffer.subBuffer(i, 5)), stop);
    own.queue.enqueueKernel(kernel, { global: 5 });
    own.queue.enqueueLoop({ maxIterations: 6, until: stop }, () => own.queue.enqueueKernel(kernel, { global: 5 }));
    for (let launch = 0; launch < 3; launch++) {
      for (let n = 1; n < 24; n++) for (let i = 0; i < 5; i++) models[n][n + i] += models[n - 1][n - 1 + i];
    }
    expect(await Promise.all(buffers.map((buffer) => own.queue.readBuffer(buffer)))).toEqual(models);
    own.release();
    own.release();
    own.device.destroy();
  });
});

describe("specialisation", () => {
  test("a steady argument becomes a constant in the background, and changing it is still right", async () => {
    overrides.specialise = true;
    const own = await createContext();
    const kernel = await kernelOf(
      own,
      "kernel void add(global int* x, int a, int b) { x[get_global_id(0)] += a + b; }",
    );
    const x = own.createBuffer(Int32Array, 2048);
    const range = { global: 2048 };
    let total = 0;
    const launch = (a: number, b: number) => {
      kernel.setArgs(x, a, b);
      own.queue.enqueueKernel(kernel, range);
      total += a + b;
    };
    launch(12345, 0);
    const calls = recordCalls(own.device, () => {
      for (let i = 0; i < 50; i++) launch(12345, 77000 + i);
    });
    expect(named(calls, "createShaderModule")).toEqual([]);
    await vi.waitFor(() => expect(kernel.wgsl(range)).toContain("12345"), { timeout: 20000 });
    expect(kernel.wgsl(range)).not.toContain("770");
    launch(12345, 1);
    launch(5, 2);
    expect(kernel.wgsl(range)).not.toContain("12345");
    launch(12345, 3);
    expect(await own.queue.readBuffer(x)).toEqual(new Int32Array(2048).fill(total));
    own.release();
  });

  test("a program can opt out", async () => {
    overrides.specialise = true;
    const own = await createContext();
    const builds = vi.spyOn(own.device, "createComputePipelineAsync");
    const kernel = (await own.buildProgram(ADD, { specialize: false })).createKernel("add");
    kernel.setArgs(own.createBuffer(Int32Array, 1024), 1);
    for (let i = 0; i < 40; i++) own.queue.enqueueKernel(kernel, { global: 1024 });
    await new Promise((resolve) => setTimeout(resolve));
    expect(builds).not.toHaveBeenCalled();
    own.release();
  });

  test("an argument that changes in phases gets a bounded number of shaders", async () => {
    overrides.specialise = true;
    const own = await createContext();
    const builds = vi.spyOn(own.device, "createComputePipelineAsync");
    const kernel = await kernelOf(own, ADD);
    const x = own.createBuffer(Int32Array, 1024);
    for (let phase = 1; phase <= 12; phase++) {
      kernel.setArgs(x, phase);
      for (let i = 0; i < 40; i++) own.queue.enqueueKernel(kernel, { global: 1024 });
      await own.queue.finish();
    }
    expect(builds.mock.calls.length).toBeGreaterThan(0);
    expect(builds.mock.calls.length).toBeLessThanOrEqual(4);
    expect(await own.queue.readBuffer(x)).toEqual(new Int32Array(1024).fill(40 * 78));
    own.release();
  });
});
