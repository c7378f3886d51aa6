// A badly split tree still gives right answers, so these count the leaves that a search visits.

import { expect, test } from "vitest";
import { createKdTree } from "../../src/algorithms/index.js";
import { sharedContext } from "../support/gpu.js";
import { filled, seeded, take } from "./support.js";

const context = await sharedContext();
const random = seeded(1);
const SIZE = 5000;
const QUERIES = 200;

const COUNT_LEAVES = `
  #include "kd_tree.h"
  __kernel void count_leaves(__global const KdTree* tree, __global const float2* queries, __global uint* leaves) {
    float at[2] = {queries[get_global_id(0)].x, queries[get_global_id(0)].y};
    KdHit hit;
    for (KdSearch search = kd_within(tree, at, INFINITY); kd_next_leaf(tree, &search); atomic_inc(leaves)) {
      while (search.slot < search.end) if (kd_take(tree, &search, &hit)) search.bound = kd_rank(hit);
    }
  }`;

const pointsOf = (count, point) => Float32Array.from(Array.from({ length: count }, (_, i) => point(i)).flat());

async function leavesPerQuery(tree, queries) {
  const kernel = (await context.buildProgram(COUNT_LEAVES, { headers: tree.headers })).createKernel("count_leaves");
  const leaves = context.createBuffer(Uint32Array, 1);
  kernel.setArgs(tree.buffer, context.createBuffer(queries), leaves);
  context.queue.enqueueKernel(kernel, { global: QUERIES });
  tree.release();
  return (await take(context, leaves))[0] / QUERIES;
}

test.each([
  ["uniform points", () => [random() - 0.5, random() - 0.5]],
  ["duplicates", () => [3, 4]],
  ["a diagonal", (_, t = random()) => [t, -t]],
  ["badly scaled axes", () => [1e-6 * random(), 1e6 * random()]],
  ["tight clusters", (i) => [(i % 5) * 100 + 0.01 * random(), 0.01 * random()]],
  ["an outlier", (i) => (i === SIZE - 1 ? [-1e30, 0] : [random(), random()])],
])("a search among %s visits few leaves", async (_, point) => {
  const tree = await createKdTree(context, { dimensions: 2 });
  tree.insert(pointsOf(SIZE, point));
  expect(await leavesPerQuery(tree, pointsOf(QUERIES, point))).toBeLessThan(2);
});

test("a search skips an erased region", async () => {
  const tree = await createKdTree(context, { dimensions: 2 });
  tree.insert(pointsOf(SIZE, (i) => [i < 500 ? random() : 10 + random(), random()]));
  tree.remove(filled(new Uint32Array(500), (i) => i));
  expect(await leavesPerQuery(tree, filled(new Float32Array(2 * QUERIES), random))).toBeLessThan(10);
});
