// A dynamic k-d tree: a stack of static parts of falling size. An insertion rebuilds the smallest parts as one, and a
// removal only marks its slot. The host plans all of it from the numbers of points, and so never waits for the GPU.

import { CLError, type Context, type DeviceBuffer } from "../index.js";
import { Algorithm, checkGroupItems, rehearse, type Scratch } from "./algorithm.js";
import type { CountedNeighbours, KdTree, KdTreeSettings, Neighbours, Points } from "./api.js";
import { checkElements, checkSettings, checkWhole, FLOAT, invalid, UINT } from "./checks.js";
import { TreeBuilder } from "./kd-builder.js";
import { BLOCK_POINTS, partsAfterInsert, TreeMemory, treeHeaders } from "./kd-layout.js";
import { type Queries, TreeSearcher } from "./kd-searcher.js";

/** 0xffffffff marks a missing neighbour. */
const MOST_IDS = 0xffffffff;
/** Spare slots, as a share of those in use. Outgrowing them rebuilds the whole tree, as merging does more often. */
const HEADROOM = 1 / 8;
/** The share of slots whose removal prompts a count, and the share known to be dead that prompts a move. */
const RECOUNT_SHARE = 1 / 8;
const RECLAIM_SHARE = 1 / 4;
const FEWEST_TO_RECLAIM = 256;
/** Enough for every kernel of a build to take part. */
const REHEARSAL_POINTS = 40_000;

const sum = (sizes: readonly number[]): number => sizes.reduce((total, size) => total + size, 0);

/** Reads a buffer's first word. `readBuffer` would also take delivery of faults that are meant for the user. */
async function peek({ device, queue }: Context, buffer: DeviceBuffer): Promise<number> {
  queue.flush();
  const copy = device.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  try {
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(buffer.gpuBuffer, buffer.byteOffset, copy, 0, 4);
    device.queue.submit([encoder.finish()]);
    await copy.mapAsync(GPUMapMode.READ);
    return new Uint32Array(copy.getMappedRange())[0];
  } finally {
    copy.destroy();
  }
}

class DynamicKdTree extends Algorithm implements KdTree {
  readonly headers: Record<string, string>;
  private readonly uploadedPoints = this.scratch(Float32Array);
  private readonly uploadedIds = this.scratch(Uint32Array);
  private memory: TreeMemory;
  /** The number of slots in each part. */
  private parts: readonly number[] = [];
  private nextId = 0;
  /** The GPU's count of dead ids as last read, and the ids passed to `remove` since that read was enqueued. */
  private knownDead = 0;
  private uncounted = 0;
  private counting = false;
  /** A user's kernel may have the buffer as an argument, so it must last until the next change. */
  private lent = false;

  constructor(
    context: Context,
    readonly dimensions: number,
    private readonly builder: TreeBuilder,
    private readonly searcher: TreeSearcher,
  ) {
    super(context);
    this.own(builder);
    this.headers = treeHeaders(dimensions);
    this.memory = new TreeMemory(context, dimensions, BLOCK_POINTS);
  }

  get buffer(): DeviceBuffer<Uint32Array> {
    this.lent = true;
    return this.memory.tree;
  }

  get slotCount(): number {
    return sum(this.parts);
  }

  insert(points: Points): number {
    return this.call("insert", () => {
      if (this.context.queue.insideLoop) {
        const message =
          "insert cannot run inside enqueueLoop, where the GPU may skip it. Insert before or after the loop.";
        throw new CLError("CL_INVALID_OPERATION", message);
      }
      const { buffer, count } = this.pointsOnDevice(points, "insert: the points");
      const firstId = this.nextId;
      if (firstId + count > MOST_IDS) {
        throw new CLError("CL_OUT_OF_RESOURCES", `insert: a tree has only ${MOST_IDS} ids to give. Create a new tree.`);
      }
      if (count === 0) return firstId;
      if (this.slotCount + count > this.memory.capacity || this.worthReclaiming) this.move(buffer, count);
      else this.buildLast(this.memory, partsAfterInsert(this.parts, count), buffer, count);
      this.nextId += count;
      this.lent = false;
      return firstId;
    });
  }

  remove(ids: Uint32Array | DeviceBuffer<Uint32Array>): void {
    this.call("remove", () => {
      const buffer = this.onDevice(ids, Uint32Array, this.uploadedIds, "remove: the ids");
      checkElements(buffer, UINT, "remove: the list of ids");
      if (ids.length === 0 || this.parts.length === 0) return;
      this.builder.remove(this.memory, this.slotCount, buffer, ids.length);
      this.uncounted += ids.length;
      this.lent = false;
      if (this.worthReclaiming && !this.context.queue.insideLoop) this.reclaim();
      if (this.worthCounting && !this.counting) void this.countInBackground();
    });
  }

  nearest(queries: Points, k: number, into?: Neighbours): Neighbours {
    return this.call("nearest", () =>
      this.searcher.nearest(this.memory.tree, this.pointsOnDevice(queries, "nearest: the queries"), k, into),
    );
  }

  within(queries: Points, radius: number, limit: number, into?: CountedNeighbours): CountedNeighbours {
    return this.call("within", () =>
      this.searcher.within(this.memory.tree, this.pointsOnDevice(queries, "within: the queries"), radius, limit, into),
    );
  }

  async count(): Promise<number> {
    const { nextId } = this;
    const [dead] = await this.call("count", () => this.context.queue.readBuffer(this.builder.removed));
    return nextId - dead;
  }

  override release(): void {
    super.release();
    this.builder.release();
    this.memory.release();
  }

  /** The tree has no more live points than this. */
  private get mostAlive(): number {
    return this.nextId - this.knownDead;
  }

  private get worthCounting(): boolean {
    return this.uncounted >= Math.max(RECOUNT_SHARE * this.slotCount, FEWEST_TO_RECLAIM);
  }

  private get worthReclaiming(): boolean {
    return this.slotCount - this.mostAlive >= Math.max(RECLAIM_SHARE * this.slotCount, FEWEST_TO_RECLAIM);
  }

  private onDevice<T extends Float32Array | Uint32Array>(
    data: T | DeviceBuffer<T>,
    type: { readonly name: string },
    scratch: Scratch<T>,
    what: string,
  ): DeviceBuffer<T> {
    if (!ArrayBuffer.isView(data) && !Array.isArray(data)) return data;
    if (Array.isArray(data) || data[Symbol.toStringTag] !== type.name) {
      throw invalid(`${what} must be a ${type.name} or a buffer of one.`);
    }
    const buffer = scratch.reserve(data.length);
    this.context.queue.writeBuffer(buffer, data);
    return buffer;
  }

  private pointsOnDevice(points: Points, what: string): Queries {
    const buffer = this.onDevice(points, Float32Array, this.uploadedPoints, what);
    checkElements(buffer, FLOAT, `${what}' buffer`);
    if (points.length % this.dimensions === 0) return { buffer, count: points.length / this.dimensions };
    throw invalid(
      `${what} have ${points.length} coordinates, which is not a multiple of the tree's ${this.dimensions}.`,
    );
  }

  /** Builds the last of `parts`, which ends with `addedCount` new points. */
  private buildLast(
    memory: TreeMemory,
    parts: readonly number[],
    added: DeviceBuffer<Float32Array>,
    addedCount: number,
  ): void {
    const index = parts.length - 1;
    const count = parts[index];
    const start = sum(parts) - count;
    this.builder.buildPart(memory, { index, start, kept: count - addedCount, count, added, firstId: this.nextId });
    this.parts = parts;
  }

  /** Rebuilds the tree as one part in new memory, without the slots known to be dead. */
  private move(added: DeviceBuffer<Float32Array>, addedCount: number): void {
    const kept = this.mostAlive;
    const count = kept + addedCount;
    const memory = new TreeMemory(this.context, this.dimensions, Math.ceil(count * (1 + HEADROOM)) + BLOCK_POINTS);
    const shrinks = memory.capacity < this.memory.capacity;
    try {
      if (kept > 0) this.builder.moveSurvivors(this.memory, this.slotCount, memory, kept, this.nextId - 1);
      if (count > 0) this.buildLast(memory, [count], added, addedCount);
      else this.parts = [];
    } catch (error) {
      memory.release();
      throw error;
    }
    this.memory.release();
    this.memory = memory;
    if (shrinks) this.free();
  }

  private reclaim(): void {
    this.move(this.uploadedPoints.reserve(0), 0);
  }

  /** Only the GPU knows how many removals hit a live point. */
  private async countInBackground(): Promise<void> {
    this.counting = true;
    // By the next microtask any loop's body is over, and the removals that follow this one are counted too.
    await undefined;
    try {
      while (!this.released && this.worthCounting) {
        this.uncounted = 0;
        this.knownDead = await peek(this.context, this.builder.removed);
        if (!this.released && !this.lent && this.worthReclaiming) this.reclaim();
      }
    } catch {
      // The tree is intact, and the user's own next call learns of a lost device or a released context.
    }
    this.counting = false;
  }
}

async function emptyTree(context: Context, dimensions: number): Promise<KdTree> {
  const searcher = await TreeSearcher.create(context, dimensions);
  return new DynamicKdTree(context, dimensions, await TreeBuilder.create(context, dimensions), searcher);
}

/** Changing a tree takes a dozen pipelines, which would otherwise stall the first insertion. */
async function prepareChanges(context: Context, dimensions: number): Promise<void> {
  const tree = await emptyTree(context, dimensions);
  const points = context.createBuffer(Float32Array, REHEARSAL_POINTS * dimensions);
  const ids = context.createBuffer(Uint32Array, 1);
  try {
    await rehearse(() => {
      tree.insert(points);
      tree.insert(points);
      tree.remove(ids);
    });
  } finally {
    for (const each of [tree, points, ids]) each.release();
  }
}

export async function createKdTree(context: Context, settings: KdTreeSettings): Promise<KdTree> {
  const dimensions = checkWhole(checkSettings(settings, "createKdTree").dimensions, 1, 8, "createKdTree: dimensions");
  checkGroupItems(context, "createKdTree");
  // A software adapter takes seconds over them all, and a small tree needs only three.
  if (!context.info.software) await prepareChanges(context, dimensions);
  return emptyTree(context, dimensions);
}
