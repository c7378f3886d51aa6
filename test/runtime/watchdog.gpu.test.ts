// Short submits, launches in parts, and batches that never ran. A tiny budget makes any launch count as long.

import { afterEach, describe, expect, test, vi } from "vitest";
import { type CommandQueue, createContext } from "../../src/index.js";
import { runKernel } from "../support/gpu.js";
import { expectFault, kernelOf, named, recordCalls, sequence } from "./support.js";

afterEach(() => vi.restoreAllMocks());

/** Makes each submit seem to take this much longer, once WebGPU has taken it. */
function delayAnswers({ queue }: GPUDevice, milliseconds: number) {
  const done = queue.onSubmittedWorkDone.bind(queue);
  const pause = () => new Promise((resolve) => setTimeout(resolve, milliseconds));
  return vi.spyOn(queue, "onSubmittedWorkDone").mockImplementation(() => done().then(pause).then(pause).then(pause));
}

/** With no read in it, a batch is timed by the answer that `delayAnswers` delays. */
function flushAndFinish(queue: CommandQueue): Promise<void> {
  queue.flush();
  return queue.finish();
}

describe("pacing", () => {
  const COUNT = `kernel void count(global uint* x, int times) {
    size_t i = get_global_id(0) - get_global_offset(0) + get_global_size(0) * get_global_id(1);
    for (int k = 0; k < times; k++) atomic_add(&x[i], 1 + EXTRA);
  }`;

  test("launches that were seen to be slow are submitted one by one", async () => {
    const context = await createContext({ maxSubmitMilliseconds: 30 });
    const { queue, device } = context;
    const kernel = await kernelOf(context, COUNT, "-DEXTRA=0");
    kernel.setArgs(context.createBuffer(Uint32Array, 1), 1);
    const launch = () => queue.enqueueKernel(kernel, { global: 1 });
    delayAnswers(device, 20);
    launch();
    await flushAndFinish(queue);
    const calls = recordCalls(device, () => {
      for (let i = 0; i < 20; i++) launch();
      queue.flush();
    });
    expect(named(calls, "submit")).toHaveLength(20);
    context.release();
  });

  test.each([
    ["a ragged range with an offset", "0", { global: [700, 201], offset: [5, 0] }, () => 1],
    [
      "groups that it can see",
      "get_group_id(1)+get_num_groups(0)",
      { global: [704, 200], local: [16, 4] },
      (i: number) => 1 + Math.floor(i / 704 / 4) + 44,
    ],
  ])("a long launch of %s is split, and each work-item runs once", async (_, extra, range, added) => {
    const context = await createContext({ maxSubmitMilliseconds: 10, profiling: true });
    const { queue, device } = context;
    const kernel = await kernelOf(context, COUNT, `-DEXTRA=${extra}`);
    const x = context.createBuffer(Uint32Array, range.global[0] * range.global[1]);
    kernel.setArgs(x, 1);
    const delay = delayAnswers(device, 20);
    queue.enqueueKernel(kernel, range);
    await flushAndFinish(queue);
    delay.mockRestore();
    const launch = vi.fn(() => queue.enqueueKernel(kernel, range));
    const calls = recordCalls(device, launch);
    expect(named(calls, "dispatchWorkgroups").length).toBeGreaterThan(1);
    expect(named(calls, "submit").length).toBeGreaterThan(0);
    expect((await queue.readBuffer(x)).findIndex((count, i) => count !== 2 * added(i))).toBe(-1);
    expect(context.stats.launches).toBe(2);
    if (context.info.timestamps) {
      const { start, end } = await launch.mock.results[0].value.profile();
      expect(end >= start).toBe(true);
    }
    context.release();
  });
});

describe("a batch that never ran", () => {
  test.each([
    ["an earlier one", 1, true],
    ["the read's own", 0, false],
    ["one long before, in a program that only flushes", 1100, true],
  ])("is noticed when it is %s", async (_, later, flushes) => {
    const onError = vi.fn();
    const onSpoilt = vi.fn();
    const context = await createContext({ onError });
    const { queue, device } = context;
    const x = context.createBuffer(Int32Array.of(1));
    const other = context.createBuffer(Int32Array, 1);
    // The second read then gets a buffer that holds a good answer.
    await queue.readBuffer(x);
    queue.watch(() => queue.fillBuffer(x, 0), onSpoilt);
    vi.spyOn(device.queue, "submit").mockImplementationOnce(() => {});
    if (flushes) queue.flush();
    for (let i = 0; i < later; i++) {
      queue.fillBuffer(other, 0);
      queue.flush();
    }
    if (later > 1) await vi.waitUntil(() => onError.mock.calls.length > 0, { timeout: 30_000 });
    await expectFault(() => queue.readBuffer(x), "CL_OUT_OF_RESOURCES", "watchdog");
    expect([onError.mock.calls.length, onSpoilt.mock.calls.length]).toEqual([1, 1]);
    expect([...(await queue.readBuffer(x))]).toEqual([1]);
    context.release();
  });
});

describe("non-uniform groups", () => {
  const SOURCE = `kernel void run(global int* out) {
    local int present;
    if (get_local_id(0) + get_local_id(1) + get_local_id(2) == 0) present = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&present);
    barrier(CLK_LOCAL_MEM_FENCE);
    size_t x = get_global_id(0) - 10, y = get_global_id(1), z = get_global_id(2);
    out[x + 5 * (y + 3 * z)] = present + 100 * get_group_id(0) + 1000 * get_num_groups(0) + 10000 * get_local_size(1);
  }`;
  const range = { global: [5, 3, 1], local: [2, 2, 4], offset: [10, 0, 0] };

  test("the groups at the far edges are smaller", async () => {
    const [out] = await runKernel(SOURCE, [new Int32Array(15)], { ...range, options: "-cl-std=CL2.0" });
    const expected = sequence(15, (i) => {
      const [width, height] = [i % 5 === 4 ? 1 : 2, i >= 10 ? 1 : 2];
      return width * height + 100 * ((i % 5) >> 1) + 3000 + 10000 * height;
    });
    expect([...out]).toEqual(expected);
  });

  test.each(["", "-cl-std=CL2.0 -cl-uniform-work-group-size"])("are refused with the options '%s'", async (options) => {
    const run = () => runKernel(SOURCE, [new Int32Array(15)], { ...range, options });
    await expectFault(run, "CL_INVALID_WORK_GROUP_SIZE", "does not divide");
  });

  test.each([7, 4096])("a kernel that cannot observe its groups accepts a local size of %i", async (local) => {
    const source = "kernel void run(global int* out) { out[get_global_id(0)] += 1; }";
    const [out] = await runKernel(source, [new Int32Array(11)], { global: 10, local });
    expect([...out]).toEqual([...sequence(10, () => 1), 0]);
  });
});
