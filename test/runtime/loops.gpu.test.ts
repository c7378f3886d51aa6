import { expect, test } from "vitest";
import { sharedContext } from "../support/gpu.js";
import { expectFault, kernelOf, named, recordCalls } from "./support.js";

const context = await sharedContext();
const { queue } = context;

/** A launch adds 1 to `count`, and sets `stop` once that is a multiple of `period`. */
async function counter(period: number) {
  const kernel = await kernelOf(
    context,
    "kernel void tick(global uint* count, global uint* stop, uint period) { if (++*count % period == 0) *stop = 1; }",
  );
  const [count, stop] = [context.createBuffer(Uint32Array, 1), context.createBuffer(Uint32Array, 1)];
  kernel.setArgs(count, stop, period);
  const total = async () => (await queue.readBuffer(count))[0];
  return { stop, total, tick: () => queue.enqueueKernel(kernel, { global: 1 }) };
}

test("a loop stops on a kernel's flag with no readback, across many batches", async () => {
  const { stop, tick, total } = await counter(700);
  const calls = recordCalls(context.device, () => queue.enqueueLoop({ maxIterations: 900, until: stop }, tick));
  expect(named(calls, "submit").length).toBeGreaterThan(2);
  expect(calls.filter(({ name }) => /^copy|Indirect$/.test(name))).toEqual([]);
  expect(await total()).toBe(700);
});

test("an iteration that has started runs to its end, even across a flush", async () => {
  const { stop, tick, total } = await counter(4);
  queue.enqueueLoop({ maxIterations: 5, until: stop }, () => {
    tick();
    queue.flush();
    tick();
    tick();
  });
  expect(await total()).toBe(6);
});

test("a loop whose flag is already set does nothing, and later commands run", async () => {
  const { stop, tick, total } = await counter(100);
  queue.fillBuffer(stop, 7);
  queue.enqueueLoop({ maxIterations: 3, until: stop }, tick);
  tick();
  expect(await total()).toBe(1);
});

test("a kernel with barriers is skipped as a whole", async () => {
  const { stop, tick } = await counter(1);
  const kernel = await kernelOf(
    context,
    `kernel void rotate_left(global int* x) {
      int next = x[(get_local_id(0) + 1) % 3];
      barrier(CLK_GLOBAL_MEM_FENCE);
      x[get_local_id(0)] = next;
    }`,
  );
  const x = context.createBuffer(Int32Array.of(1, 2, 3));
  const rotate = () => queue.enqueueKernel(kernel, { global: 3, local: 3 });
  kernel.setArgs(x);
  queue.enqueueLoop({ maxIterations: 2, until: stop }, () => {
    tick();
    rotate();
  });
  rotate();
  expect([...(await queue.readBuffer(x))]).toEqual([3, 1, 2]);
});

test("loops nest", async () => {
  const [outer, inner] = [await counter(3), await counter(4)];
  queue.enqueueLoop({ maxIterations: 5, until: outer.stop }, () => {
    queue.fillBuffer(inner.stop, 0);
    queue.enqueueLoop({ maxIterations: 6, until: inner.stop }, inner.tick);
    outer.tick();
  });
  expect([await outer.total(), await inner.total()]).toEqual([3, 12]);
});

test("a launch sized by a buffer is skipped too", async () => {
  const { stop, tick } = await counter(2);
  const kernel = await kernelOf(context, "kernel void add(global int* x) { x[get_global_id(0)]++; }");
  const x = context.createBuffer(Int32Array, 4);
  const global = context.createBuffer(Uint32Array.of(3));
  kernel.setArgs(x);
  queue.enqueueLoop({ maxIterations: 5, until: stop }, () => {
    tick();
    queue.enqueueKernel(kernel, { global });
  });
  expect([...(await queue.readBuffer(x))]).toEqual([2, 2, 2, 0]);
});

test("large launches and fills, and hand-written WGSL, are skipped too", async () => {
  const { stop, tick } = await counter(2);
  const length = context.info.software ? 2 ** 15 : 2 ** 23;
  const [x, marks] = [context.createBuffer(Int32Array, length), context.createBuffer(Int32Array, length)];
  const add = await kernelOf(context, "kernel void add(global int* x) { x[get_global_id(0)]++; }");
  const shader = await context.buildWgslProgram(`
    @group(0) @binding(0) var<storage, read_write> x: array<i32>;
    @compute @workgroup_size(1) fn twice() { x[0] *= 2; }`);
  const twice = shader.createKernel("twice");
  add.setArgs(x);
  twice.setArgs(x);
  queue.enqueueLoop({ maxIterations: 4, until: stop }, (iteration) => {
    tick();
    queue.enqueueKernel(add, { global: length });
    queue.enqueueKernel(twice, { global: 1 });
    queue.fillBuffer(marks, 10 + iteration);
  });
  const at = async (buffer, index) => (await queue.readBuffer(buffer, index, 1))[0];
  expect([await at(x, 0), await at(x, length - 1), await at(marks, length - 1)]).toEqual([6, 2, 11]);
});

test("host transfers in the body throw, and the queue carries on", async () => {
  const { stop, tick, total } = await counter(100);
  const bodies = [
    () => queue.readBuffer(stop),
    () => queue.writeBuffer(stop, Uint32Array.of(1)),
    () => queue.mapBuffer(stop),
    () => queue.readBufferRect(stop, { size: 1 }),
    () => queue.finish(),
  ];
  for (const body of bodies) {
    await expectFault(
      () => queue.enqueueLoop({ maxIterations: 2, until: stop }, body),
      "CL_INVALID_OPERATION",
      "enqueueLoop",
    );
  }
  await expectFault(() => queue.enqueueLoop({ maxIterations: 2, until: stop }, async () => tick()), "CL_INVALID_VALUE");
  await expectFault(
    () => queue.enqueueLoop({ maxIterations: 0.5, until: stop }, tick),
    "CL_INVALID_VALUE",
    "maxIterations",
  );
  expect(queue.insideLoop).toBe(false);
  tick();
  expect(await total()).toBe(1);
});
