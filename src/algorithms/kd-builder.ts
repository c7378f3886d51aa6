// Launches the kernels that change a k-d tree. When to do so is decided in kd-store.ts.

import buildText from "../../shaders/algorithms/kd_build.cl?raw";
import storeHeader from "../../shaders/algorithms/kd_store.h?raw";
import updateText from "../../shaders/algorithms/kd_update.cl?raw";
import type { Context, DeviceBuffer, Kernel, Program } from "../index.js";
import { Algorithm, GROUP_ITEMS } from "./algorithm.js";
import { build } from "./build.js";
import type { Counted } from "./kd-inputs.js";
import {
  BLOCK_BITS,
  BLOCK_POINTS,
  type PointFormat,
  recordQuads,
  sortedNodeLengths,
  type TreeMemory,
  treeHeaders,
} from "./kd-layout.js";
import { buildCompaction, type StreamCompaction } from "./scan.js";
import { buildSort, type RadixSort } from "./sort.js";

const NO_SLOT = 0xffffffff;
/** As `short_key` in kd_build.cl gives them. */
const SHORT_KEY_BITS = 16;

/** What the host knows of a tree. */
export interface TreeState {
  readonly memory: TreeMemory;
  /** The number of slots in each part. */
  readonly parts: readonly number[];
  /** The length of the directory. */
  readonly entries: number;
  readonly nextId: number;
}

/** A part to build, which becomes the tree's last. */
export interface PartPlan {
  readonly index: number;
  readonly start: number;
  /** The slots from `start` on that the tree already has. For the first part, the entries. */
  readonly kept: number;
  readonly count: number;
}

export class TreeBuilder extends Algorithm {
  /** How many of the ids given are gone. */
  readonly removed = this.context.createBuffer(Uint32Array, 1);
  private readonly points = this.scratch(Uint32Array);
  private readonly order = this.scratch(Uint32Array);
  private readonly entryOf = this.scratch(Uint32Array);
  private readonly keys = this.scratch(Uint32Array);
  private readonly claims = this.scratch(Uint32Array);
  private readonly survivorCount = this.scratch(Uint32Array);
  /** Stands in for new points, since `null` would take a pipeline of its own. */
  private readonly noPoints = this.scratch(Uint8Array);
  private readonly kernels: Record<string, Kernel> = {};

  static async create(context: Context, format: PointFormat): Promise<TreeBuilder> {
    const headers = { ...treeHeaders(format), "kd_store.h": storeHeader };
    const programs = [
      await build(context, "kd_update.cl", updateText, {}, headers),
      await build(context, "kd_build.cl", buildText, { BLOCK_BITS, GROUP_ITEMS }, headers),
    ];
    const survivors = await buildCompaction(context, { type: "uint2", keep: `x.y != ${NO_SLOT}u` });
    const sort = await buildSort(context, { keyType: "uint" });
    return new TreeBuilder(context, format, programs, sort, survivors);
  }

  private constructor(
    context: Context,
    private readonly format: PointFormat,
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

  /** The `added` points take the ids from `nextId` on. */
  buildPart({ memory, entries, nextId }: TreeState, { index, start, kept, count }: PartPlan, added?: Counted): void {
    const { tree, directory } = memory;
    const { kernels, removed, format } = this;
    const points = this.points.reserve(4 * recordQuads(format) * count);
    const order = this.order.reserve(count);
    const entryOf = this.entryOf.reserve(count);
    const fresh = [added?.buffer ?? this.noPoints.reserve(0), format.stride, added?.count ?? 0, nextId];
    const sources = [tree, directory, entries, removed, start, kept, count, ...fresh];
    this.launchItems(kernels.collect_points, count, [...sources, points, order, entryOf]);

    const blocks = Math.ceil(count / BLOCK_POINTS);
    for (const nodeLength of sortedNodeLengths(count, format.dimensions)) {
      const keys = this.keys.reserve(count);
      this.launchGroups(kernels.write_keys, blocks, [points, order, count, nodeLength, keys]);
      this.sort.sortSegments(keys, order, count, nodeLength, SHORT_KEY_BITS);
    }
    const part = memory.describePart(start, count);
    this.launchGroups(kernels.build_blocks, blocks, [tree, part, index, points, order, entryOf, directory, removed]);
    if (blocks > 1) this.launchGroups(kernels.join_blocks, 1, [tree, part]);
  }

  remove({ memory, entries }: TreeState, { buffer, count }: Counted): void {
    const args = [memory.directory, entries, buffer, count, memory.tree, this.removed];
    this.launchItems(this.kernels.remove_points, count, args);
  }

  /** Stores the points' new places in their own slots, or in those from `firstSlot` on. A build must follow. */
  move({ memory, entries }: TreeState, ids: Counted, places: Counted, firstSlot = NO_SLOT): void {
    const claims = this.claims.reserve(entries);
    const args = [memory.directory, entries, ids.buffer, ids.count, claims];
    this.context.queue.fillBuffer(claims, 0);
    this.launchItems(this.kernels.claim_points, ids.count, args);
    const moved = [memory.tree, places.buffer, this.format.stride, firstSlot];
    this.launchItems(this.kernels.move_points, ids.count, [...args, ...moved]);
  }

  /** Fills the first `kept` slots of `to`, which has no parts yet, with the live points. `oldIds` renumbers them. */
  copySurvivors(from: TreeState, to: TreeMemory, kept: number, oldIds: DeviceBuffer | null): void {
    const survivorCount = this.survivorCount.reserve(1);
    const entries = from.memory.directory.subBuffer(0, 2 * from.entries);
    try {
      this.survivors.enqueue(entries, to.directory, survivorCount);
    } finally {
      entries.release();
    }
    const args = [from.memory.tree, to.tree, to.directory, survivorCount, kept, from.nextId - 1, oldIds, this.removed];
    this.launchItems(this.kernels.copy_survivors, kept, args);
  }

  override release(): void {
    super.release();
    this.removed.release();
  }
}
