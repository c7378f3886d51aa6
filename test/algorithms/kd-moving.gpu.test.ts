// A k-d tree in a simulation: rebuilding and moving, loops, the header, and refused batches.

import { expect, test, vi } from "vitest";
import treeHeader from "../../shaders/algorithms/kd_tree.h?raw";
import { createKdTree, createReduction } from "../../src/algorithms/index.js";
import { createContext } from "../../src/index.js";
import { sharedContext } from "../support/gpu.js";
import { MirroredTree } from "./mirrored-tree.js";
import { filled, NONE, seeded, take } from "./support.js";

const context = await sharedContext();
const { queue } = context;
const random = seeded(1);
const points = (count) => filled(new Float32Array(2 * count), () => Math.floor(random() * 1000));
const words = (length) => context.createBuffer(Uint32Array, length);
const failure = (text, code) => expect.objectContaining({ code, message: expect.stringContaining(text) });
const inLoop = (body, until = words(1)) => queue.enqueueLoop({ maxIterations: 1, until }, body);

test("a rebuild with an unchanged count allocates nothing, and it and a move keep the buffer", async () => {
  const mirror = await MirroredTree.create(context, 2);
  mirror.rebuild(points(1500));
  const { buffer } = mirror.tree;
  mirror.clear();
  await queue.finish();
  const createBuffer = vi.spyOn(context, "createBuffer");
  mirror.rebuild(points(1500));
  expect(createBuffer).not.toHaveBeenCalled();
  createBuffer.mockRestore();
  for (const count of [3, 700, 700, 1500]) {
    const ids = filled(new Uint32Array(count), (i) => i);
    mirror.move(ids, points(count));
  }
  expect(mirror.tree.buffer).toBe(buffer);
  await mirror.check(points(50), 1);
});

test("moving a few points rebuilds only those", async () => {
  const tree = await createKdTree(context, { dimensions: 2 });
  tree.rebuild(points(1500));
  const launch = vi.spyOn(queue, "enqueueKernel");
  tree.move(Uint32Array.of(7), Float32Array.of(-5, -5));
  expect(Math.max(...launch.mock.calls.map(([, { global }]) => global))).toBe(256);
  launch.mockRestore();
  expect([...(await take(context, tree.nearest(Float32Array.of(-6, -6), 1).ids))]).toEqual([7]);
});

test("a whole simulation runs in a loop, and stops when two points meet", async () => {
  const program = await context.buildProgram(`
    kernel void approach(global float2* at) { at[1].x -= 1; }
    kernel void judge(global const float* gap, global uint* done) { *done = *gap == 0; }`);
  const [approach, judge] = ["approach", "judge"].map((name) => program.createKernel(name));
  const positions = context.createBuffer(Float32Array.of(0, 0, 7, 0, 50, 50));
  const [gap, done] = [context.createBuffer(Float32Array, 1), words(1)];
  const least = await createReduction(context, { type: "float", op: "min", map: "i % 2 ? x : INFINITY" });
  const tree = await createKdTree(context, { dimensions: 2 });
  tree.rebuild(positions);
  const hits = tree.nearest(positions, 2);
  approach.setArgs(positions);
  judge.setArgs(gap, done);
  queue.enqueueLoop({ maxIterations: 20, until: done }, () => {
    queue.enqueueKernel(approach, { global: 1 });
    tree.rebuild(positions);
    least.enqueue(tree.nearest(positions, 2, hits).distancesSquared, gap);
    queue.enqueueKernel(judge, { global: 1 });
  });
  expect([...(await take(context, positions))]).toEqual([0, 0, 0, 0, 50, 50]);
  expect([...(await take(context, hits.ids))]).toEqual([0, 1, 0, 1, 2, 0]);
});

test("a loop may not change the count", async () => {
  const tree = await createKdTree(context, { dimensions: 2 });
  tree.rebuild(points(5));
  const more = context.createBuffer(points(6));
  expect(() => inLoop(() => tree.rebuild(more))).toThrow(failure("before the loop", "CL_INVALID_OPERATION"));
  expect(await tree.count()).toBe(5);
});

test("a skipped loop that would have joined two parts loses neither", async () => {
  const mirror = await MirroredTree.create(context, 2);
  mirror.insert(points(1100));
  mirror.insert(points(30));
  const all = context.createBuffer(points(1130));
  inLoop(() => mirror.tree.rebuild(all), context.createBuffer(Uint32Array.of(1)));
  mirror.insert(points(5));
  await mirror.check(points(300), 1);
});

test("a tree that runs out of ids is renumbered", async () => {
  const tree = await createKdTree(context, { dimensions: 2 });
  tree.insert(Float32Array.of(0, 0));
  // As if all but the last few ids had been given and removed.
  const { store } = tree;
  store.state = { ...store.state, nextId: NONE - 2 };
  store.knownDead = NONE - 3;
  expect(tree.insert(Float32Array.of(1, 1))).toBe(NONE - 2);
  const two = Float32Array.of(2, 2, 3, 3);
  expect(() => tree.insert(two)).toThrow(failure("renumber", "CL_OUT_OF_RESOURCES"));
  expect([...(await take(context, tree.renumber()))]).toEqual([0, NONE - 2]);
  expect(tree.insert(two)).toBe(2);
  expect([...(await take(context, tree.nearest(Float32Array.of(9, 9), 4).ids))]).toEqual([3, 2, 1, 0]);
});

test("a view may start at a field of a struct", async () => {
  const tree = await createKdTree(context, { dimensions: 2, stride: 3 });
  tree.rebuild(context.createBuffer(Float32Array.of(9, 0, 0, 9, 5, 5)).subBuffer(1, 5));
  expect([...(await take(context, tree.nearest(Float32Array.of(4, 4, 0), 3).ids))]).toEqual([1, 0, NONE]);
  expect(() => tree.rebuild(new Float32Array(5))).toThrow(failure("stride of 3", "CL_INVALID_VALUE"));
});

test("a list of all neighbours is of the tree as it was at the call, or goes as far as there is room", async () => {
  const tree = await createKdTree(context, { dimensions: 2 });
  const queries = Float32Array.of(0, 0, 9, 9, 5, 0);
  tree.rebuild(Float32Array.of(0, 1, 5, 1, 5, 1));
  const room = words(3);
  const cut = tree.allWithin(queries, 1, { offsets: words(4), ids: room.subBuffer(0, 2) });
  const pending = tree.allWithin(queries, 1);
  tree.rebuild(new Float32Array(0));
  expect([...(await take(context, (await pending).ids))].sort()).toEqual([0, 1, 2]);
  expect([...(await take(context, cut.offsets))]).toEqual([0, 1, 1, 3]);
  expect([...(await take(context, room))]).toEqual([0, 1, 0]);
});

test("a header for another tree is an error", async () => {
  const source = `#include "kd_tree.h"
    kernel void slots(global const KdTree* tree, global uint* count) { *count = kd_slot_count(tree); }`;
  const offline = (options) => context.buildProgram(source, { options, headers: { "kd_tree.h": treeHeader } });
  const slots = (await offline("-DKD_DIMENSIONS=2")).createKernel("slots");
  for (const settings of [{ dimensions: 5 }, { dimensions: 2, type: "double" }]) {
    const { buffer } = await createKdTree(context, settings);
    expect(() => slots.setArg(0, buffer)).toThrow(failure("for 2 dimensions of float", "CL_INVALID_ARG_VALUE"));
  }
  const { buffer, headers } = await createKdTree(context, { dimensions: 2 });
  slots.setArg(0, buffer);
  await expect(offline("")).rejects.toThrow("-DKD_DIMENSIONS=3");
  await expect(context.buildProgram(source, { headers, options: "-DKD_DIMENSIONS=3" })).rejects.toThrow("2 dimensions");
  expect((await context.buildProgram(source, { headers, options: "-DKD_DIMENSIONS=2" })).buildLog).toBe("");
});

test("after a refused change a tree refuses all use, until it is rebuilt", async () => {
  const own = await createContext();
  const mirror = await MirroredTree.create(own, 2);
  const idle = (await own.buildProgram("kernel void idle(global uint* x) { *x = 0; }")).createKernel("idle");
  const doomed = own.device.createBuffer({ size: 16, usage: GPUBufferUsage.STORAGE });
  idle.setArgs(own.wrapBuffer(doomed, Uint32Array));
  const refuseWith = async (commands) => {
    commands();
    own.queue.enqueueKernel(idle, { global: 1 });
    doomed.destroy();
    await expect(own.queue.finish()).rejects.toThrow("refused");
  };
  own.queue.enqueueKernel(idle, { global: 1 });
  mirror.insert(points(8));
  await own.queue.finish();
  await refuseWith(() => mirror.tree.nearest(points(1), 1));
  await mirror.check(points(5), 1);

  await refuseWith(() => mirror.tree.insert(points(3)));
  const refusal = failure("Call rebuild", "CL_INVALID_OPERATION");
  expect(() => mirror.tree.insert(points(3))).toThrow(refusal);
  expect(() => mirror.tree.nearest(points(1), 1)).toThrow(refusal);
  expect(() => mirror.tree.buffer).toThrow(refusal);
  await expect(mirror.tree.count()).rejects.toEqual(refusal);
  mirror.rebuild(points(11));
  await mirror.check(points(5), 1);
  own.release();
});
