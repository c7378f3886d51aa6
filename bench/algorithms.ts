// Times cleat/algorithms beside torch and SciPy, and checks each result. Exits with 1 if a target is missed.
//   npm run bench:algorithms -- [--no-peers] [sum] [scan] [sort] [frame] [tree] [large-tree]

import "../test/support/dawn.js";
import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import { createKdTree, createReduction, createScan, createSort, type KdTree } from "../src/algorithms/index.js";
import { type CommandQueue, type Context, createContext, type DeviceBuffer } from "../src/index.js";
import { BruteForce, filled, seeded } from "../test/algorithms/support.js";
import { median } from "./statistics.js";

const QUERIES = 1_000_000;
const FRAME_POINTS = 100_000;
const ROUNDS = 1000;
const CHANGE = 100;
const SAMPLES = 7;
/** These build the pipelines. */
const UNTIMED_SAMPLES = 2;
/** The most time that a job may take, over the time that it is compared with. */
const TARGETS = { sum: 1, scan: 0.85, sort: 1, build: 1 / 30, queries: 1 / 50, change: 1 / 20, queriesAfter: 2 };
const BUDGETS_MS = { rebuild: 3, frame: 1 };

const { values, positionals } = parseArgs({ options: { "no-peers": { type: "boolean" } }, allowPositionals: true });
const peers: Record<string, number> = values["no-peers"]
  ? {}
  : JSON.parse(execFileSync("python3", ["bench/algorithms.py", ...positionals], { encoding: "utf8" }));
// Each job has a context of its own, so that it does not pay for collecting the last one's buffers.
let context: Context;
let queue: CommandQueue;
const random = seeded(1);
const uniform = (length: number): Float32Array => filled(new Float32Array(length), random);

function report(job: string, ms: number, target = 1, peer?: number, peerName = "peer"): void {
  const missed = peer !== undefined && ms / peer > target;
  const ratio = peer ? `${peerName} ${peer.toPrecision(4)} ms, ratio ${(ms / peer).toPrecision(3)}` : "";
  const miss = missed ? `, over the target of ${target.toPrecision(3)}` : "";
  console.log(`${job.padEnd(44)} ${ms.toPrecision(4).padStart(9)} ms  ${ratio}${miss}`);
  if (missed) process.exitCode = 1;
}

function check(right: boolean, what: string): void {
  if (right) return;
  console.error(`WRONG: ${what}`);
  process.exitCode = 1;
}

/** Wall time for each of `repeats` calls, from the first enqueue until the GPU is done. */
async function timeOnce(repeats: number, job: (repeat: number) => void): Promise<number> {
  await queue.finish();
  const start = performance.now();
  for (let repeat = 0; repeat < repeats; repeat++) job(repeat);
  await queue.finish();
  return (performance.now() - start) / repeats;
}

async function medianOf(sample: () => Promise<number>): Promise<number> {
  const times: number[] = [];
  while (times.length < UNTIMED_SAMPLES + SAMPLES) times.push(await sample());
  return median(times.slice(UNTIMED_SAMPLES));
}

const time = (repeats: number, job: () => void): Promise<number> => medianOf(() => timeOnce(repeats, job));

/** 2^26 floats in a short pattern, and their sum. */
function manyFloats(): [DeviceBuffer<Float32Array>, number] {
  const pattern = uniform(16);
  const buffer = context.createBuffer(Float32Array, 2 ** 26);
  queue.fillBuffer(buffer, pattern);
  return [buffer, pattern.reduce((a, b) => a + b) * 2 ** 22];
}

async function sum(): Promise<void> {
  const [input, total] = manyFloats();
  const output = context.createBuffer(Float32Array, 1);
  const reduction = await createReduction(context, { type: "float", op: "sum" });
  report("sum of 2^26 floats", await time(1000, () => reduction.enqueue(input, output)), TARGETS.sum, peers.sum);
  check(Math.abs((await queue.readBuffer(output))[0] / total - 1) < 1e-5, "the sum");
}

async function scan(): Promise<void> {
  const [input, total] = manyFloats();
  const output = context.createBuffer(Float32Array, input.length);
  const prefixSum = await createScan(context, { type: "float", op: "sum" });
  report("scan of 2^26 floats", await time(200, () => prefixSum.enqueue(input, output)), TARGETS.scan, peers.scan);
  check(Math.abs((await queue.readBuffer(output, input.length - 1, 1))[0] / total - 1) < 1e-5, "the scan");
  report("the same in place", await time(200, () => prefixSum.enqueue(output, output)));
}

async function sort(): Promise<void> {
  const data = filled(new Int32Array(2 ** 24), () => random() * 2 ** 32);
  const keys = context.createBuffer(data);
  const indices = context.createBuffer(filled(new Uint32Array(data.length), (i) => i));
  const copies = Array.from({ length: 10 }, () => ({
    keys: context.createBuffer(Int32Array, data.length),
    indices: context.createBuffer(Uint32Array, data.length),
  }));
  const radixSort = await createSort(context, { keyType: "int", valueType: "uint" });
  const ms = await medianOf(() => {
    for (const copy of copies) {
      queue.copyBuffer(keys, copy.keys);
      queue.copyBuffer(indices, copy.indices);
    }
    return timeOnce(copies.length, (repeat) => radixSort.enqueue(copies[repeat].keys, copies[repeat].indices));
  });
  report("sort of 2^24 pairs", ms, TARGETS.sort, peers.sort);
  const [sorted, order] = [await queue.readBuffer(copies[0].keys), await queue.readBuffer(copies[0].indices)];
  const follows = (i: number): boolean =>
    sorted[i - 1] < sorted[i] || (sorted[i - 1] === sorted[i] && order[i - 1] < order[i]);
  check(
    sorted.every((key, i) => key === data[order[i]] && (i === 0 || follows(i))),
    "the sort",
  );
}

/** Times a million queries, and compares the first few with brute force. */
async function timeQueries(
  tree: KdTree,
  model: BruteForce,
  queries: DeviceBuffer<Float32Array>,
  k: number,
): Promise<number> {
  const hits = tree.nearest(queries, k);
  const ms = await time(5, () => tree.nearest(queries, k, hits));
  const { ids } = model.search(await queue.readBuffer(queries, 0, 3 * 4), k);
  check((await queue.readBuffer(hits.ids, 0, ids.length)).join() === ids.join(), `the nearest ${k}`);
  hits.ids.release();
  hits.distancesSquared.release();
  return ms;
}

async function frame(): Promise<void> {
  const data = uniform(3 * FRAME_POINTS);
  const points = context.createBuffer(data);
  const tree = await createKdTree(context, { dimensions: 3 });
  const hits = tree.nearest(points, 8);
  const ms = await time(100, () => {
    tree.rebuild(points);
    tree.nearest(points, 8, hits);
  });
  report(`rebuild ${FRAME_POINTS} points, find 8 near each`, ms, 1, BUDGETS_MS.frame, "budget");
  const model = new BruteForce(3);
  model.rebuild(data);
  const { ids } = model.search(data.subarray(0, 3 * 20), 8);
  check((await queue.readBuffer(hits.ids, 0, ids.length)).join() === ids.join(), "the frame");
}

async function treeOf(size: number, treePeers: Record<string, number>): Promise<void> {
  const data = uniform(3 * size);
  const points = context.createBuffer(data);
  const queries = context.createBuffer(uniform(3 * QUERIES));
  const timeBuild = (source: typeof data | typeof points): Promise<number> =>
    medianOf(async () => {
      const fresh = await createKdTree(context, { dimensions: 3 });
      const ms = await timeOnce(1, () => fresh.insert(source));
      fresh.release();
      return ms;
    });
  const build = await timeBuild(points);
  report(`build of ${size} points from a buffer`, build, TARGETS.build, treePeers.build);
  report(`build of ${size} points from the host`, await timeBuild(data), TARGETS.build, treePeers.build);

  const before = context.stats.liveBytes;
  const tree = await createKdTree(context, { dimensions: 3 });
  const model = new BruteForce(3);
  tree.insert(points);
  model.insert(data);
  console.log(`memory: ${((context.stats.liveBytes - before) / 2 ** 20).toFixed(1)} MiB`);
  const rebuild = await time(10, () => tree.rebuild(points));
  report(`rebuild of ${size} points`, rebuild, 1, (BUDGETS_MS.rebuild * size) / 1_000_000, "budget");
  const fresh = [await timeQueries(tree, model, queries, 1), await timeQueries(tree, model, queries, 8)];
  report("1M queries, k = 1", fresh[0], TARGETS.queries, treePeers.nearest1);
  report("1M queries, k = 8", fresh[1], TARGETS.queries, treePeers.nearest8);

  const changes = Array.from({ length: ROUNDS }, () => ({
    added: uniform(3 * CHANGE),
    removed: filled(new Uint32Array(CHANGE), () => random() * size),
  }));
  const round = await timeOnce(ROUNDS, (index) => {
    tree.insert(changes[index].added);
    tree.remove(changes[index].removed);
  });
  for (const { added, removed } of changes) {
    model.insert(added);
    model.remove(removed);
  }
  report("insert 100 and remove 100", round, TARGETS.change, build, "build");
  const after = [await timeQueries(tree, model, queries, 1), await timeQueries(tree, model, queries, 8)];
  report("1M queries afterwards, k = 1", after[0], TARGETS.queriesAfter, fresh[0], "before");
  report("1M queries afterwards, k = 8", after[1], TARGETS.queriesAfter, fresh[1], "before");
  const move = await timeOnce(ROUNDS, (index) =>
    tree.move(
      changes[index].removed.map((id) => id + 1),
      changes[index].added,
    ),
  );
  report("move 100", move, TARGETS.change, build, "build");
  tree.release();
}

const jobs = {
  sum,
  scan,
  sort,
  frame,
  tree: () => treeOf(1_000_000, peers),
  "large-tree": () => treeOf(10_000_000, {}),
};
const unknown = positionals.find((name) => !(name in jobs));
if (unknown) throw new Error(`No job is named ${unknown}. There are ${Object.keys(jobs).join(", ")}.`);
for (const [name, job] of Object.entries(jobs)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  context = await createContext({ powerPreference: "high-performance" });
  queue = context.queue;
  console.log(`${name}, on ${context.info.name}`);
  await job();
  context.release();
}
