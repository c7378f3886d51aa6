// The k-d tree as users see it. It checks each call, and keeps watch over what only the GPU knows.

import { checkSurplus } from "../compiler/usage.js";
import { CLError, type Context, type DeviceBuffer } from "../index.js";
import { Algorithm, checkGroupItems, rehearse } from "./algorithm.js";
import type {
  AllNeighbours,
  CountedNeighbours,
  Ids,
  KdTree,
  KdTreeSettings,
  Neighbours,
  Points,
  RealArray,
} from "./api.js";
import { checkWhole, invalid } from "./checks.js";
import { TreeBuilder } from "./kd-builder.js";
import { TreeInputs } from "./kd-inputs.js";
import { type PointFormat, realArray, treeHeaders } from "./kd-layout.js";
import { type Search, TreeSearcher } from "./kd-searcher.js";
import { TreeStore } from "./kd-store.js";
import { createChecked, KD_TREE_FORM } from "./settings.js";

const MOST_STRIDE = 2 ** 16;
/** Enough for every kernel of a build to take part. */
const REHEARSAL_POINTS = 40_000;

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

class DynamicKdTree extends Algorithm implements KdTree<RealArray> {
  readonly dimensions: number;
  readonly stride: number;
  readonly type: PointFormat["type"];
  readonly headers: Record<string, string>;
  private readonly inputs: TreeInputs;
  private readonly store: TreeStore;
  private counting = false;
  /** A user's kernel may have the buffer as an argument, so it must last until the next insertion or removal. */
  private lent = false;
  /** Why a change did not run, which leaves the GPU's tree other than the host believes. */
  private refusal: CLError | undefined;
  /** Rebuilds outside a loop, each of which makes up for whatever was refused before it. */
  private restarts = 0;

  constructor(
    context: Context,
    format: PointFormat,
    private readonly builder: TreeBuilder,
    private readonly searcher: TreeSearcher,
  ) {
    super(context);
    ({ dimensions: this.dimensions, stride: this.stride, type: this.type } = format);
    this.headers = treeHeaders(format);
    this.inputs = this.own(new TreeInputs(context, format));
    this.store = new TreeStore(context, format, this.own(builder));
    this.own(searcher);
  }

  get buffer(): DeviceBuffer<Uint32Array> {
    this.checkIntact("tree.buffer");
    this.lent = true;
    return this.store.state.memory.tree;
  }

  get slotCount(): number {
    return this.store.slotCount;
  }

  insert(points: Points<RealArray>, ...surplus: unknown[]): number {
    checkSurplus(surplus, "insert(points), which chooses the ids");
    const firstId = this.store.state.nextId;
    this.change("insert", () => {
      this.checkOutsideLoop("insert");
      this.store.insert(this.inputs.points(points, "insert: the points"));
    });
    if (points.length > 0) this.lent = false;
    return firstId;
  }

  remove(ids: Ids, ...surplus: unknown[]): void {
    checkSurplus(surplus, "remove(ids)");
    this.change("remove", () => this.store.remove(this.inputs.ids(ids, "remove: the ids")));
    if (ids.length > 0) this.lent = false;
    if (this.store.worthCounting && !this.counting) void this.countInBackground();
  }

  move(ids: Ids, points: Points<RealArray>, ...surplus: unknown[]): void {
    checkSurplus(surplus, "move(ids, points)");
    this.change("move", () => {
      const moved = this.inputs.ids(ids, "move: the ids");
      const places = this.inputs.points(points, "move: the points");
      if (moved.count !== places.count) {
        throw invalid(`move: there are ${moved.count} ids but ${places.count} points. Give one point for each id.`);
      }
      this.store.move(moved, places);
    });
  }

  rebuild(points: Points<RealArray>, ...surplus: unknown[]): void {
    checkSurplus(surplus, "rebuild(points), with a subBuffer to take a part");
    const { insideLoop } = this.context.queue;
    if (insideLoop) this.checkIntact("rebuild");
    const afresh = this.refusal?.code === "CL_MEM_OBJECT_ALLOCATION_FAILURE";
    if (afresh) this.free();
    const restarts = this.restarts + Number(!insideLoop);
    const commands = (): void => this.store.rebuild(this.inputs.points(points, "rebuild: the points"), afresh);
    this.call("rebuild", () => this.watch(commands, restarts));
    this.restarts = restarts;
    this.refusal = undefined;
  }

  renumber(): DeviceBuffer<Uint32Array> {
    return this.change("renumber", () => {
      this.checkOutsideLoop("renumber");
      return this.store.renumber();
    });
  }

  nearest(
    queries: Points<RealArray>,
    k: number,
    into?: Neighbours<RealArray>,
    ...surplus: unknown[]
  ): Neighbours<RealArray> {
    checkSurplus(surplus, "nearest(queries, k, into)");
    return this.search("nearest", queries, (search) => this.searcher.nearest(search, k, into));
  }

  within(
    queries: Points<RealArray>,
    radius: number,
    limit: number,
    into?: CountedNeighbours<RealArray>,
    ...surplus: unknown[]
  ): CountedNeighbours<RealArray> {
    checkSurplus(surplus, "within(queries, radius, limit, into)");
    return this.search("within", queries, (search) => this.searcher.within(search, radius, limit, into));
  }

  allWithin(queries: Points<RealArray>, radius: number): Promise<AllNeighbours>;
  allWithin(queries: Points<RealArray>, radius: number, into: AllNeighbours): AllNeighbours;
  allWithin(queries: Points<RealArray>, radius: number, into?: AllNeighbours): AllNeighbours | Promise<AllNeighbours> {
    return this.search("allWithin", queries, (search) => {
      if (into) return this.searcher.allWithinInto(search, radius, into);
      this.checkOutsideLoop("allWithin without buffers to fill");
      return this.searcher.allWithin(search, radius);
    });
  }

  async count(): Promise<number> {
    this.checkIntact("count");
    const { nextId } = this.store.state;
    const [dead] = await this.call("count", () => this.context.queue.readBuffer(this.builder.removed));
    // The first id to be given resets the count.
    return nextId === 0 ? 0 : nextId - dead;
  }

  override release(): void {
    super.release();
    this.builder.release();
    this.store.state.memory.release();
  }

  private checkIntact(caller: string): void {
    if (!this.refusal || this.released) return;
    const message =
      `${caller}: WebGPU refused the commands of an earlier change to this tree, so its points are lost. ` +
      "Call rebuild with all of them, outside any loop, or create a new tree.";
    throw new CLError("CL_INVALID_OPERATION", message, { cause: this.refusal });
  }

  private checkOutsideLoop(caller: string): void {
    if (!this.context.queue.insideLoop) return;
    const message = `${caller} cannot run inside enqueueLoop, where the GPU may skip it. Call it outside the loop.`;
    throw new CLError("CL_INVALID_OPERATION", message);
  }

  private watch<T>(commands: () => T, restarts = this.restarts): T {
    return this.context.queue.watch(commands, (error) => {
      if (restarts === this.restarts) this.refusal ??= error;
    });
  }

  private change<T>(name: string, commands: () => T): T {
    this.checkIntact(name);
    return this.call(name, () => this.watch(commands));
  }

  private search<T>(name: string, queries: Points<RealArray>, run: (search: Search) => T): T {
    this.checkIntact(name);
    const { tree } = this.store.state.memory;
    return this.call(name, () => run({ tree, queries: this.inputs.points(queries, `${name}: the queries`) }));
  }

  /** Only the GPU knows how many removals hit a live point. */
  private async countInBackground(): Promise<void> {
    const { store } = this;
    this.counting = true;
    // By the next microtask any loop's body is over, and the removals that follow this one are counted too.
    await undefined;
    try {
      while (!this.released && store.worthCounting) {
        const { numbering } = store;
        store.uncounted = 0;
        const dead = await peek(this.context, this.builder.removed);
        if (store.numbering === numbering) store.knownDead = dead;
        if (this.lent || !store.worthReclaiming) continue;
        this.change("remove", () => store.relocate());
        this.free();
      }
    } catch {
      // The user's own next call learns of a lost device, a refused change or a release.
    }
    this.counting = false;
  }
}

async function emptyTree(context: Context, format: PointFormat): Promise<KdTree<RealArray>> {
  const searcher = await TreeSearcher.create(context, format);
  return new DynamicKdTree(context, format, await TreeBuilder.create(context, format), searcher);
}

/** Changing a tree takes a dozen pipelines, which would otherwise stall the first insertion. */
async function prepareChanges(context: Context, { dimensions, type }: PointFormat): Promise<void> {
  const tree = await emptyTree(context, { dimensions, type, stride: dimensions });
  const points = context.createBuffer<RealArray>(realArray(tree), REHEARSAL_POINTS * dimensions);
  const ids = context.createBuffer(Uint32Array, REHEARSAL_POINTS);
  try {
    await rehearse(() => {
      tree.insert(points);
      tree.insert(points);
      tree.move(ids, points);
      tree.remove(Uint32Array.of(0));
    });
  } finally {
    for (const each of [tree, points, ids]) each.release();
  }
}

function checkFormat(settings: KdTreeSettings): PointFormat {
  const { dimensions, stride = dimensions, type = "float" } = settings;
  checkWhole(dimensions, 1, 8, "createKdTree: dimensions");
  checkWhole(stride, dimensions, MOST_STRIDE, "createKdTree: stride");
  if (type === "float" || type === "double") return { dimensions, stride, type };
  throw invalid(`createKdTree: type is ${JSON.stringify(type)}. Use "float" or "double".`);
}

async function buildKdTree(context: Context, settings: KdTreeSettings): Promise<KdTree<RealArray>> {
  const format = checkFormat(settings);
  checkGroupItems(context, "createKdTree");
  // A software adapter takes seconds over them all, and a small tree needs only three.
  if (!context.info.software) await prepareChanges(context, format);
  return emptyTree(context, format);
}

export function createKdTree(context: Context, settings: KdTreeSettings & { type?: "float" }): Promise<KdTree>;
export function createKdTree(
  context: Context,
  settings: KdTreeSettings & { type: "double" },
): Promise<KdTree<Float64Array>>;
export function createKdTree(context: Context, settings: KdTreeSettings): Promise<KdTree<RealArray>>;
export function createKdTree(context: Context, settings: KdTreeSettings): Promise<KdTree<RealArray>> {
  const members = ["rebuild", "insert", "nearest", "within", "allWithin", "headers", "buffer"] as const;
  return createChecked("createKdTree", KD_TREE_FORM, [context, settings], buildKdTree, members);
}
