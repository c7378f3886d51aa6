// Checks and launches a k-d tree's searches.

import text from "../../shaders/algorithms/kd_search.cl?raw";
import { CLError, type Context, type DeviceBuffer, type Kernel, type KernelArg, type Program } from "../index.js";
import { Algorithm } from "./algorithm.js";
import type { AllNeighbours, CountedNeighbours, Neighbours, RealArray } from "./api.js";
import { build } from "./build.js";
import { checkApart, checkElements, checkWhole, invalid, UINT } from "./checks.js";
import type { Counted } from "./kd-inputs.js";
import { type PointFormat, realArray, treeHeaders } from "./kd-layout.js";
import { buildScan, type PrefixScan } from "./scan.js";

const MOST_NEIGHBOURS = 1024;
/** The lengths of list that have a kernel which keeps them in registers. The last also makes longer ones. */
const REGISTER_LISTS = [1, 4, 8, 16];
/** A longer list is a heap in memory. */
const MOST_FROM_REGISTERS = 64;
/** A group lasts as long as its slowest query, so small groups waste less. */
const SEARCH_ITEMS = 64;

export interface Search {
  readonly tree: DeviceBuffer;
  readonly queries: Counted;
}

function checkRadius(radius: number, caller: string): void {
  if (typeof radius === "number" && radius >= 0) return;
  throw invalid(`${caller}: the radius must be a number, 0 or more, but is ${String(radius)}.`);
}

function checkAllApart(buffers: readonly DeviceBuffer[], caller: string): void {
  for (const [index, buffer] of buffers.entries()) {
    for (const other of buffers.slice(0, index)) checkApart(buffer, other, `${caller}: two of the buffers`);
  }
}

export class TreeSearcher extends Algorithm {
  /** Stands in for the list while neighbours are counted, so that both launches run one shader. */
  private readonly noIds = this.scratch(Uint32Array);
  private readonly inRegisters: Kernel[];
  private readonly inHeap: Kernel;
  private readonly unlimited: Kernel;

  static async create(context: Context, format: PointFormat): Promise<TreeSearcher> {
    const program = await build(context, "kd_search.cl", text, {}, treeHeaders(format));
    // Offsets that wrapped around would look like a short list.
    const scan = await buildScan(context, { type: "uint", op: "add_sat(a, b)", neutral: "0", exclusive: true });
    return new TreeSearcher(context, format, program, scan);
  }

  private constructor(
    context: Context,
    private readonly format: PointFormat,
    program: Program,
    private readonly scan: PrefixScan,
  ) {
    super(context);
    this.own(scan);
    this.inRegisters = REGISTER_LISTS.map((length) => program.createKernel(`nearest_${length}`));
    this.inHeap = program.createKernel("nearest_within");
    this.unlimited = program.createKernel("all_within");
  }

  nearest(search: Search, k: number, into?: Neighbours<RealArray>): Neighbours<RealArray> {
    const { queries } = search;
    checkWhole(k, 1, MOST_NEIGHBOURS, "nearest: k");
    if (into) this.checkLists(into, queries, k, "nearest");
    const hits = into ?? this.createLists(queries.count * k);
    const lists = [k, hits.ids, hits.distancesSquared];
    // With no list that long, the index is -1, which is the last.
    const kernel = this.inRegisters.at(REGISTER_LISTS.findIndex((length) => length >= k)) as Kernel;
    if (k <= MOST_FROM_REGISTERS) this.launch(kernel, search, lists);
    else this.launch(this.inHeap, search, [...lists, Number.POSITIVE_INFINITY, null]);
    return hits;
  }

  within(
    search: Search,
    radius: number,
    limit: number,
    into?: CountedNeighbours<RealArray>,
  ): CountedNeighbours<RealArray> {
    const { queries } = search;
    checkRadius(radius, "within");
    if (limit === undefined) throw invalid("within needs a limit. To list every neighbour, call allWithin.");
    checkWhole(limit, 0, 2 ** 30, "within: the limit");
    if (into) {
      checkElements(into.counts, UINT, "within: into.counts", queries.count);
      this.checkLists(into, queries, limit, "within", into.counts);
    }
    const hits = into ?? {
      ...this.createLists(queries.count * limit),
      counts: this.context.createBuffer(Uint32Array, queries.count),
    };
    this.launch(this.inHeap, search, [limit, hits.ids, hits.distancesSquared, radius, hits.counts]);
    return hits;
  }

  allWithinInto(search: Search, radius: number, into: AllNeighbours): AllNeighbours {
    checkRadius(radius, "allWithin");
    checkElements(into.offsets, UINT, "allWithin: into.offsets", search.queries.count + 1);
    checkElements(into.ids, UINT, "allWithin: into.ids");
    checkAllApart([search.queries.buffer, into.offsets, into.ids], "allWithin");
    this.findOffsets(search, radius, into.offsets);
    this.listAll(search, radius, into);
    return into;
  }

  /** It searches copies, since the tree and the queries may change while the number of neighbours is read back. */
  async allWithin({ tree, queries }: Search, radius: number): Promise<AllNeighbours> {
    const { context } = this;
    checkRadius(radius, "allWithin");
    const temporary = new Set<DeviceBuffer>();
    const copyOf = (buffer: DeviceBuffer): DeviceBuffer => {
      const copy = context.createBuffer(buffer.type, buffer.length);
      temporary.add(copy);
      context.queue.copyBuffer(buffer, copy);
      return copy;
    };
    try {
      const search = { tree: copyOf(tree), queries: { ...queries, buffer: copyOf(queries.buffer) } };
      const offsets = context.createBuffer(Uint32Array, queries.count + 1);
      temporary.add(offsets);
      this.findOffsets(search, radius, offsets);
      const [total] = await context.queue.readBuffer(offsets, queries.count, 1);
      if (total * UINT.bytes > context.info.limits.maxBufferBytes) {
        const remedy = "Use a smaller radius, or fewer queries at a time.";
        throw new CLError("CL_INVALID_BUFFER_SIZE", `allWithin: ${total} or more ids do not fit a buffer. ${remedy}`);
      }
      const found = { offsets, ids: context.createBuffer(Uint32Array, total) };
      this.listAll(search, radius, found);
      temporary.delete(offsets);
      return found;
    } finally {
      for (const buffer of temporary) buffer.release();
    }
  }

  private findOffsets(search: Search, radius: number, offsets: DeviceBuffer): void {
    this.launch(this.unlimited, search, [radius, 1, offsets, this.noIds.reserve(0), 0]);
    this.scan.scanStart(offsets, search.queries.count + 1);
  }

  private listAll(search: Search, radius: number, { offsets, ids }: AllNeighbours): void {
    if (ids.length > 0) this.launch(this.unlimited, search, [radius, 0, offsets, ids, ids.length]);
  }

  private launch(kernel: Kernel, { tree, queries }: Search, args: KernelArg[]): void {
    const { buffer, count } = queries;
    this.launchItems(kernel, count, [tree, buffer, this.format.stride, count, ...args], SEARCH_ITEMS);
  }

  private createLists(entries: number): Neighbours<RealArray> {
    const { context } = this;
    return {
      ids: context.createBuffer(Uint32Array, entries),
      distancesSquared: context.createBuffer<RealArray>(realArray(this.format), entries),
    };
  }

  private checkLists(
    into: Neighbours<RealArray>,
    queries: Counted,
    length: number,
    caller: string,
    ...others: DeviceBuffer[]
  ): void {
    const real = { name: this.format.type, bytes: realArray(this.format).BYTES_PER_ELEMENT };
    checkElements(into.ids, UINT, `${caller}: into.ids`, queries.count * length);
    checkElements(into.distancesSquared, real, `${caller}: into.distancesSquared`, queries.count * length);
    checkAllApart([queries.buffer, into.ids, into.distancesSquared, ...others], caller);
  }
}
