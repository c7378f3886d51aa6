// Checks and launches a k-d tree's searches.

import text from "../../shaders/algorithms/kd_search.cl?raw";
import type { Context, DeviceBuffer, Kernel, Program } from "../index.js";
import { Algorithm } from "./algorithm.js";
import type { CountedNeighbours, Neighbours } from "./api.js";
import { build } from "./build.js";
import { checkApart, checkElements, checkWhole, FLOAT, invalid, UINT } from "./checks.js";
import { treeHeaders } from "./kd-layout.js";

const MOST_NEIGHBOURS = 64;
/** The lengths of list that have a kernel which keeps them in registers. The last also makes longer ones. */
const REGISTER_LISTS = [1, 4, 8, 16];
/** A group lasts as long as its slowest query, so small groups waste less. */
const SEARCH_ITEMS = 64;

export interface Queries {
  readonly buffer: DeviceBuffer<Float32Array>;
  readonly count: number;
}

export class TreeSearcher extends Algorithm {
  private readonly inRegisters: Kernel[];
  private readonly inHeap: Kernel;

  static async create(context: Context, dimensions: number): Promise<TreeSearcher> {
    return new TreeSearcher(context, await build(context, "kd_search.cl", text, {}, treeHeaders(dimensions)));
  }

  private constructor(context: Context, program: Program) {
    super(context);
    this.inRegisters = REGISTER_LISTS.map((length) => program.createKernel(`nearest_${length}`));
    this.inHeap = program.createKernel("nearest_within");
  }

  nearest(tree: DeviceBuffer, queries: Queries, k: number, into?: Neighbours): Neighbours {
    checkWhole(k, 1, MOST_NEIGHBOURS, "nearest: k");
    if (into) this.checkLists(into, queries, k, "nearest");
    const hits = into ?? this.createLists(queries.count * k);
    const args = [tree, queries.buffer, queries.count, k, hits.ids, hits.distancesSquared];
    const kernel =
      this.inRegisters.find((_, index) => REGISTER_LISTS[index] >= k) ?? this.inRegisters[REGISTER_LISTS.length - 1];
    this.launchItems(kernel, queries.count, args, SEARCH_ITEMS);
    return hits;
  }

  within(
    tree: DeviceBuffer,
    queries: Queries,
    radius: number,
    limit: number,
    into?: CountedNeighbours,
  ): CountedNeighbours {
    if (typeof radius !== "number" || !(radius >= 0)) {
      throw invalid(`within: the radius must be a number, 0 or more, but is ${String(radius)}.`);
    }
    checkWhole(limit, 0, 2 ** 30, "within: the limit");
    if (into) {
      checkElements(into.counts, UINT, "within: into.counts", queries.count);
      this.checkLists(into, queries, limit, "within", into.counts);
    }
    const hits = into ?? {
      ...this.createLists(queries.count * limit),
      counts: this.context.createBuffer(Uint32Array, queries.count),
    };
    const args = [tree, queries.buffer, queries.count, limit, hits.ids, hits.distancesSquared, radius, hits.counts];
    this.launchItems(this.inHeap, queries.count, args, SEARCH_ITEMS);
    return hits;
  }

  private createLists(entries: number): Neighbours {
    const { context } = this;
    return {
      ids: context.createBuffer(Uint32Array, entries),
      distancesSquared: context.createBuffer(Float32Array, entries),
    };
  }

  private checkLists(
    into: Neighbours,
    queries: Queries,
    length: number,
    caller: string,
    ...others: DeviceBuffer[]
  ): void {
    checkElements(into.ids, UINT, `${caller}: into.ids`, queries.count * length);
    checkElements(into.distancesSquared, FLOAT, `${caller}: into.distancesSquared`, queries.count * length);
    const buffers = [queries.buffer, into.ids, into.distancesSquared, ...others];
    for (const [index, buffer] of buffers.entries()) {
      for (const other of buffers.slice(0, index)) checkApart(buffer, other, `${caller}: two of the buffers`);
    }
  }
}
