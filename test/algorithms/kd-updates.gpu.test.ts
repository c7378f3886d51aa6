// Changing a k-d tree: its results, what it uploads, and the memory that it gives back.

import { expect, test, vi } from "vitest";
import { createKdTree } from "../../src/algorithms/index.js";
import { partsAfterInsert } from "../../src/algorithms/kd-layout.js";
import { createContext } from "../../src/index.js";
import { sharedContext } from "../support/gpu.js";
import { MirroredTree } from "./mirrored-tree.js";
import { filled, NONE, seeded, take } from "./support.js";

const context = await sharedContext();
const random = seeded(1);
const upTo = (limit) => Math.floor(random() * limit);
const points = (count) => filled(new Float32Array(3 * count), () => upTo(2000));
const idsFrom = (first, count) => filled(new Uint32Array(count), (i) => first + i);
const SLOW = { timeout: 30_000 };

test("100,000 points agree with brute force through 1,000 mixed steps", async () => {
  const mirror = await MirroredTree.create(context, 3);
  mirror.insert(points(100_000));
  for (let step = 0; step < 1000; step++) {
    const { nextId } = mirror.model;
    const kind = upTo(10);
    // Random ids include removed ones, repeats, and some not yet given.
    if (kind < 3) mirror.insert(points(upTo(60)));
    else if (kind < 5) mirror.remove(filled(new Uint32Array(upTo(400)), () => upTo(nextId + 50)));
    else if (kind < 6) mirror.remove(idsFrom(nextId - upTo(100), 20));
    else if (kind < 9) await mirror.check(points(8), [1, 8, 20][upTo(3)]);
    else await mirror.check(points(8), 10, upTo(100));
  }
  expect(await mirror.tree.count()).toBe(mirror.model.count);
  mirror.tree.release();
}, 300_000);

test("a small tree agrees through growth, merges and emptying", async () => {
  const mirror = await MirroredTree.create(context, 3);
  for (let step = 0; step < 60; step++) {
    mirror.insert(points(upTo(2 ** upTo(12))));
    if (step % 3 === 0) mirror.remove(idsFrom(upTo(mirror.model.nextId), upTo(1500)));
    if (step % 25 === 24) mirror.clear();
    await mirror.check(points(40), 8);
  }
  expect(await mirror.tree.count()).toBe(mirror.model.count);
});

test("parts stay few, and the points rebuilt stay in proportion to those inserted", () => {
  let parts = [1_000_000];
  let rebuilt = 0;
  for (let round = 0; round < 10_000; round++) {
    parts = partsAfterInsert(parts, 100);
    rebuilt += parts.at(-1);
    expect(parts.length).toBeLessThanOrEqual(4);
  }
  expect(parts.reduce((a, b) => a + b)).toBe(2_000_000);
  expect(rebuilt / 1_000_000).toBeLessThan(64);
});

test("a change uploads only itself, and buffers move nothing", async () => {
  const tree = await createKdTree(context, { dimensions: 3 });
  tree.insert(points(3000));
  const onDevice = context.createBuffer(points(10).fill(-5));
  const { bytesUploaded, bytesDownloaded } = context.stats;
  tree.insert(points(10));
  tree.remove(idsFrom(5, 7));
  expect(tree.insert(onDevice)).toBe(3010);
  const into = tree.nearest(onDevice.subBuffer(0, 3), 4);
  tree.remove(into.ids);
  expect(tree.nearest(onDevice.subBuffer(3, 3), 4, into)).toBe(into);
  expect(context.stats).toMatchObject({ bytesUploaded: bytesUploaded + 120 + 28, bytesDownloaded });
  expect([...(await take(context, into.ids))]).toEqual([3014, 3015, 3016, 3017]);
});

test("removed points' memory comes back with no further call, and all of it on release", async () => {
  const before = context.stats.liveBytes;
  const mirror = await MirroredTree.create(context, 3);
  mirror.insert(points(12_000));
  const full = context.stats.liveBytes - before;
  mirror.remove(idsFrom(100, 11_800));
  await vi.waitFor(() => expect(context.stats.liveBytes - before).toBeLessThan(full / 10), SLOW);
  await mirror.check(points(40), 8);
  mirror.remove(Uint32Array.of(0, 5000, 11_999, NONE));
  mirror.insert(points(5));
  await mirror.check(points(40), 8);
  expect(await mirror.tree.count()).toBe(203);
  mirror.tree.release();
  expect(context.stats.liveBytes).toBeLessThanOrEqual(before);
});

test("removals that overtake the background count leave a correct tree", async () => {
  const mirror = await MirroredTree.create(context, 3);
  mirror.insert(points(1000));
  mirror.remove(idsFrom(0, 600));
  await null;
  mirror.remove(idsFrom(950, 50));
  await vi.waitFor(() => expect(mirror.tree.slotCount).toBe(400), SLOW);
  mirror.insert(points(20));
  mirror.remove(Uint32Array.of(949, 999, 1000));
  await mirror.check(points(200), 8);
  expect(await mirror.tree.count()).toBe(368);
});

test("a buffer that a user's kernel may hold lasts until the next change", async () => {
  const tree = await createKdTree(context, { dimensions: 3 });
  tree.insert(points(1000));
  tree.remove(idsFrom(0, 900));
  const { buffer } = tree;
  for (let wait = 0; wait < 3; wait++) await context.queue.readBuffer(buffer);
  tree.insert(points(1));
  expect(tree.slotCount).toBe(101);
});

test("a loop may search and remove, and may not insert", async () => {
  const tree = await createKdTree(context, { dimensions: 3 });
  tree.insert(points(600));
  const query = context.createBuffer(points(1));
  const hits = tree.nearest(query, 64);
  context.queue.enqueueLoop({ maxIterations: 5, until: context.createBuffer(Uint32Array, 1) }, () => {
    tree.remove(tree.nearest(query, 64, hits).ids);
    expect(() => tree.insert(query)).toThrow("insert cannot run inside enqueueLoop");
  });
  expect(await tree.count()).toBe(280);
});

test("on a real GPU, the first insertion finds its pipelines built", async () => {
  const hardware = await createContext();
  Object.defineProperty(hardware, "info", { value: { ...hardware.info, software: false } });
  const mirror = await MirroredTree.create(hardware, 3);
  const createPipeline = vi.spyOn(hardware.device, "createComputePipeline");
  mirror.insert(points(1500));
  mirror.remove(idsFrom(0, 10));
  expect(createPipeline.mock.calls.map(([{ label }]) => label)).toEqual([]);
  await mirror.check(points(40), 1);
  hardware.release();
});
