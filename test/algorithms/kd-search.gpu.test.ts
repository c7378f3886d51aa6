// The k-d tree's searches against brute force, over sizes, dimensions and awkward data.

import { expect, test } from "vitest";
import { createKdTree } from "../../src/algorithms/index.js";
import { createContext } from "../../src/index.js";
import { sharedContext } from "../support/gpu.js";
import { MirroredTree } from "./mirrored-tree.js";
import { BruteForce, filled, firstDifference, NONE, seeded, sizesAround, take } from "./support.js";

const context = await sharedContext();
const random = seeded(1);
const upTo = (limit) => Math.floor(random() * limit);
const grid = (length) => filled(new Float32Array(length), () => upTo(1000) - 500);

test("every size", async () => {
  for (const size of sizesAround(3, 4, 10, 11, 13)) {
    const mirror = await MirroredTree.create(context, 3);
    mirror.insert(grid(3 * size));
    await mirror.check(grid(3 * 100), 4);
    mirror.tree.release();
  }
}, 180_000);

test("every kind of k, also above the size", async () => {
  const mirror = await MirroredTree.create(context, 3);
  for (const added of [0, 12, 3000]) {
    mirror.insert(grid(3 * added));
    for (const k of [1, 2, 5, 8, 16, 17, 64]) await mirror.check(grid(3 * 70), k);
    for (const k of [65, 1024]) await mirror.check(grid(3 * 3), k);
  }
  await mirror.check(new Float32Array(0), 3);
});

test.each([1, 4, 8])("%i dimensions, with default limits and no subgroups", async (dimensions) => {
  const plain = await createContext({ device: await (await navigator.gpu.requestAdapter()).requestDevice() });
  const mirror = await MirroredTree.create(plain, dimensions);
  mirror.insert(grid(dimensions * 2500));
  mirror.remove(filled(new Uint32Array(200), () => upTo(2500)));
  await mirror.check(grid(dimensions * 100), 3);
  plain.release();
});

test("a radius includes its edge, counts every point, and keeps the nearest", async () => {
  const mirror = await MirroredTree.create(context, 2);
  mirror.insert(filled(new Float32Array(2 * 3000), () => upTo(40)));
  const queries = filled(new Float32Array(2 * 50), () => upTo(50));
  for (const radius of [0, 5, Number.POSITIVE_INFINITY]) {
    for (const limit of [0, 1, 20, 200]) await mirror.check(queries, limit, radius);
  }
});

const SHAPES = {
  duplicates: () => [7, 7],
  "a few distinct points": () => [upTo(2), upTo(3)],
  clusters: () => [upTo(3) * 900 + upTo(8), upTo(3) * 900 + upTo(8)],
  "collinear points": (t = upTo(1000)) => [t, 2 * t],
  "a huge offset": () => [2 ** 30 + 128 * upTo(1000), 0],
  "a tiny scale": () => [upTo(1000) * 2 ** -40, upTo(1000) * 2 ** -40],
};

test("awkward shapes", async () => {
  const mirror = await MirroredTree.create(context, 2);
  for (const point of Object.values(SHAPES)) {
    const points = (count) => Float32Array.from(Array.from({ length: count }, () => point()).flat());
    mirror.clear();
    mirror.insert(points(3000));
    await mirror.check(points(100), 8);
  }
});

test("badly scaled axes and an outlier agree to rounding", async () => {
  const tree = await createKdTree(context, { dimensions: 2 });
  const model = new BruteForce(2);
  const points = (count) => filled(new Float32Array(2 * count), (i) => random() * (i % 2 ? 1e-4 : 1e6));
  const [data, queries] = [points(5000).fill(1e18, 0, 2), points(200)];
  tree.insert(data);
  model.insert(data);
  const distances = await take(context, tree.nearest(queries, 8).distancesSquared);
  const errors = model.search(queries, 8).distancesSquared.map((exact, i) => Math.abs(distances[i] / exact - 1));
  expect(Math.max(...errors)).toBeLessThan(1e-6);
});

test("points and queries that are not finite have no neighbours", async () => {
  const mirror = await MirroredTree.create(context, 2);
  const odd = [Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  const spoilt = (length) => grid(length).map((x) => (random() < 0.1 ? odd[upTo(3)] : x));
  mirror.insert(spoilt(2 * 1500));
  await mirror.check(spoilt(2 * 100), 8);
  await mirror.check(spoilt(2 * 100), 8, 50);
  expect(await mirror.tree.count()).toBe(mirror.model.count);
});

test("a point whose distance overflows is still found", async () => {
  const tree = await createKdTree(context, { dimensions: 2 });
  tree.insert(Float32Array.of(3e38, 0, 0, 1));
  const { ids, distancesSquared } = tree.nearest(Float32Array.of(0, 0), 3);
  expect([...(await take(context, ids))]).toEqual([1, 0, NONE]);
  expect([...(await take(context, distancesSquared))]).toEqual([1, Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY]);
});

test("a user's kernel searches through the header", async () => {
  const { tree, model } = await MirroredTree.create(context, 2);
  for (const points of [grid(2 * 2000), grid(2 * 30)]) expect(tree.insert(points)).toBe(model.insert(points));
  const source = `
    #include "kd_tree.h"
    __kernel void survey(__global const KdTree* tree, __global const float2* queries, __global uint* results) {
      size_t i = get_global_id(0);
      float at[2] = {queries[i].x, queries[i].y};
      KdHit hits[2], hit;
      kd_nearest(tree, at, 2, hits);
      uint near = 0, all = 0;
      for (KdSearch search = kd_within(tree, at, 60.0f); kd_next(tree, &search, &hit);) near++;
      for (uint slot = 0; slot < kd_slot_count(tree); slot++) all += kd_point(tree, slot).id != KD_NONE;
      vstore3((uint3)(kd_point(tree, hits[1].slot).id, near, all), i, results);
    }`;
  const program = await context.buildProgram(source, { headers: tree.headers });
  expect(program.buildLog).toBe("");
  const survey = program.createKernel("survey");
  const queries = grid(2 * 50);
  const results = context.createBuffer(Uint32Array, 3 * 50);
  survey.setArgs(tree.buffer, context.createBuffer(queries), results);
  context.queue.enqueueKernel(survey, { global: 50 });
  const { ids } = model.search(queries, 2);
  const expected = model.search(queries, 0, 60).counts.flatMap((near, i) => [ids[2 * i + 1], near, 2030]);
  expect(firstDifference(await take(context, results), expected)).toBeUndefined();
});
