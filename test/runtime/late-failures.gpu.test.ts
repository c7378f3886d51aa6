// Who hears of a failure that is known only later.

import { afterEach, expect, test, vi } from "vitest";
import { type Context, createContext } from "../../src/index.js";
import { lossWatchOf } from "../../src/runtime/engine/loss.js";
import { defaultDevice, expectFault, kernelOf } from "./support.js";

afterEach(() => vi.restoreAllMocks());

const called = (spy: { mock: { calls: unknown[] } }, times = 1) =>
  vi.waitUntil(() => spy.mock.calls.length >= times, { timeout: 30_000 });

/** Enqueues a command that spoils its batch. */
function spoil(context: Context): void {
  const theirs = context.device.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST });
  context.queue.fillBuffer(context.wrapBuffer(theirs, Int32Array), 0);
  theirs.destroy();
}

test("onError hears of a refused batch and a stray access with no promise pending, and finish still rejects", async () => {
  const onError = vi.fn();
  const context = await createContext({ onError });
  const kernel = await kernelOf(context, "kernel void k(global int* x) { x[9] = 1; }", "-cleat-check-bounds");
  spoil(context);
  context.queue.flush();
  await called(onError);
  kernel.setArgs(context.createBuffer(Int32Array, 1));
  context.queue.enqueueKernel(kernel, { global: 1 });
  await called(onError, 2);
  await expectFault(() => context.queue.finish(), "CL_INVALID_OPERATION");
  await context.queue.finish();
  expect(onError.mock.calls.map(([{ code }]) => code)).toEqual(["CL_INVALID_OPERATION", "CL_OUT_OF_RESOURCES"]);
  context.release();
});

test("without onError, the console gets a failure only if no promise does", async () => {
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  const context = await createContext();
  spoil(context);
  await expectFault(() => context.queue.finish(), "CL_INVALID_OPERATION");
  await context.queue.finish();
  expect(log).not.toHaveBeenCalled();
  spoil(context);
  await called(log);
  expect(log.mock.calls[0][0].code).toBe("CL_INVALID_OPERATION");
  context.release();
});

test("watch tells just those whose commands were in the refused batch, before the promise", async () => {
  const context = await createContext();
  const { queue } = context;
  const x = context.createBuffer(Int32Array, 1);
  const [earlier, beside] = [vi.fn(), vi.fn()];
  queue.watch(() => queue.fillBuffer(x, 0), earlier);
  queue.flush();
  spoil(context);
  queue.watch(() => queue.fillBuffer(x, 0), beside);
  await expectFault(() => queue.finish(), "CL_INVALID_OPERATION");
  expect([earlier.mock.calls.length, beside.mock.calls.length]).toEqual([0, 1]);
  context.release();
});

test("a loss reaches every open context on the device once, and no released one", async () => {
  const device = await defaultDevice();
  const [heard, unheard] = [vi.fn(), vi.fn()];
  const open = await createContext({ device, onError: heard });
  const released = await createContext({ device, onError: unheard });
  released.lost.then(unheard);
  released.release();
  const read = open.queue.readBuffer(open.createBuffer(Int32Array, 1));
  device.destroy();
  await expectFault(() => read, "CL_DEVICE_NOT_AVAILABLE");
  expect(heard.mock.calls).toEqual([[await open.lost]]);
  expect(unheard).not.toHaveBeenCalled();
});

test("nothing on a shared device keeps hold of a released context", async () => {
  const device = await defaultDevice();
  const never = new Promise(() => {});
  const lost = vi.spyOn(device, "lost", "get").mockReturnValue(never);
  for (let i = 0; i < 3; i++) (await createContext({ device })).release();
  await vi.waitUntil(() => lossWatchOf(device).listeners.size === 0, { timeout: 30_000 });
  expect(lost).toHaveBeenCalledTimes(1);
});

test("a launch sized by a buffer reports too many groups, and later ones run", async () => {
  const context = await createContext();
  const { queue } = context;
  const kernel = await kernelOf(context, "kernel void k(global uint* x) { atomic_add(x, 1 + get_local_id(0)); }");
  const x = context.createBuffer(Uint32Array, 1);
  kernel.setArgs(x);
  for (const side of [65536, 3]) {
    queue.enqueueKernel(kernel, { global: context.createBuffer(Uint32Array.of(side, side)), local: [1, 1] });
  }
  await expectFault(() => queue.finish(), "CL_INVALID_GLOBAL_WORK_SIZE", "2^31");
  expect([...(await queue.readBuffer(x))]).toEqual([9]);
  context.release();
});
