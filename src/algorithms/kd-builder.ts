// Launches the kernels that change a k-d tree. When to do so is decided in kd-tree.ts.

import buildText from "../../shaders/algorithms/kd_build.cl?raw";
import storeHeader from "../../shaders/algorithms/kd_store.h?raw";
import updateText from "../../shaders/algorithms/kd_update.cl?raw";
import type { Context, DeviceBuffer, Kernel, Program } from "../index.js";
import { Algorithm, GROUP_ITEMS } from "./algorithm.js";
import { build } from "./build.js";
import { BLOCK_BITS, BLOCK_POINTS, recordQuads, type TreeMemory, treeHeaders } from "./kd-layout.js";
import { buildCompaction, type StreamCompaction } from "./scan.js";
import { buildSort, type RadixSort } from "./sort.js";

/** A part to build, which becomes the tree's last. */
export interface PartPlan {
  readonly index: number;
  readonly start: number;
  /** The slots from `start` on that the tree already has. */
  readonly kept: number;
  readonly count: number;
  /** The coordinates of the other points, and the first one's id. */
  readonly added: DeviceBuffer<Float32Array>;
  readonly firstId: number;
}

export class TreeBuilder extends Algorithm {
  /** How many ids have ever died. */
  readonly removed = this.context.createBuffer(Uint32Array, 1);
  private readonly points = this.scratch(Uint32Array);
  private readonly order = this.scratch(Uint32Array);
  private readonly keys = this.scratch(Uint32Array);
  private readonly extents = this.scratch(Uint32Array);
  private readonly survivorCount = this.scratch(Uint32Array);
  private readonly kernels: Record<string, Kernel> = {};

  static async create(context: Context, dimensions: number): Promise<TreeBuilder> {
    const headers: Record<string, string> = { ...treeHeaders(dimensions), "kd_store.h": storeHeader };
    const programs = [
      await build(context, "kd_update.cl", updateText, {}, headers),
      await build(context, "kd_build.cl", buildText, { BLOCK_BITS, GROUP_ITEMS }, headers),
    ];
    const survivors = await buildCompaction(context, {
      type: "uint2",
      preamble: headers["kd_tree.h"],
      parameters: { tree: "__global const KdTree*" },
      keep: "kd_point(tree, x.y).id != KD_NONE",
    });
    return new TreeBuilder(context, dimensions, programs, await buildSort(context, { keyType: "uint" }), survivors);
  }

  private constructor(
    context: Context,
    private readonly dimensions: number,
    programs: readonly Program[],
    private readonly sort: RadixSort,
    private readonly survivors: StreamCompaction,
  ) {
    super(context);
    this.own(sort);
    this.own(survivors);
    for (const program of programs) {
      for (const name of program.kernelNames) this.kernels[name] = program.createKernel(name);
    }
  }

  buildPart(memory: TreeMemory, { index, start, kept, count, added, firstId }: PartPlan): void {
    const { tree, directory } = memory;
    const points = this.points.reserve(4 * recordQuads(this.dimensions) * count);
    const order = this.order.reserve(count);
    const blocks = Math.ceil(count / BLOCK_POINTS);
    const part = memory.describePart(start, count);
    const collected = [tree, directory, this.removed, start, kept, count, added, firstId, points, order];
    this.launchItems(this.kernels.collect_points, count, collected);
    if (blocks > 1) this.splitIntoBlocks(points, order, count, blocks);
    this.launchGroups(this.kernels.build_blocks, blocks, [tree, part, index, points, order, directory]);
    if (blocks > 1) this.launchGroups(this.kernels.join_blocks, 1, [tree, part]);
  }

  remove({ tree, directory }: TreeMemory, slots: number, ids: DeviceBuffer<Uint32Array>, count: number): void {
    this.launchItems(this.kernels.remove_points, count, [tree, directory, slots, this.removed, ids, count]);
  }

  /** Fills the first `kept` slots of `to`, which has no parts yet, with the live points among the `slots` of `from`. */
  moveSurvivors(from: TreeMemory, slots: number, to: TreeMemory, kept: number, lastId: number): void {
    const survivorCount = this.survivorCount.reserve(1);
    const entries = from.directory.subBuffer(0, 2 * slots);
    try {
      this.survivors.enqueue(entries, to.directory, survivorCount, from.tree);
    } finally {
      entries.release();
    }
    this.launchItems(this.kernels.move_survivors, kept, [
      from.tree,
      to.tree,
      to.directory,
      survivorCount,
      kept,
      lastId,
    ]);
  }

  override release(): void {
    super.release();
    this.removed.release();
  }

  private splitIntoBlocks(points: DeviceBuffer, order: DeviceBuffer, count: number, blocks: number): void {
    const levels = 32 - Math.clz32(blocks - 1);
    const keys = this.keys.reserve(count);
    const extentWords = 2 ** levels * 2 * this.dimensions;
    const extents = this.extents.reserve(extentWords);
    this.context.queue.fillBuffer(extents, 0);
    for (let level = 0; level < levels; level++) {
      const nodeBits = BLOCK_BITS + levels - level;
      const args = [points, order, count, nodeBits, 2 ** level, extents];
      this.launchGroups(this.kernels.measure_nodes, blocks, args);
      this.launchItems(this.kernels.write_keys, count, [...args, keys]);
      this.sort.sortSegments(keys, order, count, 2 ** nodeBits);
    }
  }
}
