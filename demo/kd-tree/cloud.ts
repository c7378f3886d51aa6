// The k-d tree workload: points in a tree on the GPU, with a copy on the CPU to check searches against.

import type { Context, DeviceBuffer } from "cleat";
import { createKdTree, type KdTree, type Neighbours } from "cleat/algorithms";
import { normal, seeded } from "../random.js";
import type { Verdict } from "../ui/dom.js";

/** The width and height of the space that holds the points. */
export const WORLD = [1.5, 1] as const;
const FIRST_POINTS = 100_000;
/** Ids are never reused, so this bounds the points ever inserted. */
const CAPACITY = 500_000;
const ERASED = -1;
const NO_NEIGHBOUR = 0xffffffff;

/** A galaxy of two arms and a bulge: dense in places and nearly empty in others. */
function galaxy(): Float32Array {
  const random = seeded(2718);
  const points = new Float32Array(2 * FIRST_POINTS);
  for (let i = 0; i < FIRST_POINTS; i++) {
    const inArm = random() < 0.72;
    const reach = inArm ? 0.06 + 0.56 * random() : 0;
    const angle = 11 * reach ** 0.8 + Math.PI * (i % 2);
    const spread = inArm ? 0.012 + 0.05 * reach : i % 3 ? 0.22 : 0.045;
    points[2 * i] = Math.abs(0.75 + reach * Math.cos(angle) + spread * normal(random));
    points[2 * i + 1] = 0.5 + 0.72 * (reach * Math.sin(angle) + spread * normal(random));
  }
  return points;
}

export class Cloud {
  /** x and y of each id. The tree keeps its own copy, and this one is for drawing. */
  readonly points: DeviceBuffer<Float32Array>;
  /** How many ids have been given out. */
  inserted = 0;
  alive = 0;
  private readonly mirror = new Float32Array(2 * CAPACITY);

  static async create(context: Context): Promise<Cloud> {
    const cloud = new Cloud(context, await createKdTree(context, { dimensions: 2 }));
    cloud.insert(galaxy());
    return cloud;
  }

  private constructor(
    private readonly context: Context,
    readonly tree: KdTree,
  ) {
    this.points = context.createBuffer(Float32Array, 2 * CAPACITY);
  }

  /** Uploads the new points once, for both the tree and the drawing. Returns how many there was room for. */
  insert(wanted: Float32Array): number {
    const added = wanted.subarray(0, 2 * (CAPACITY - this.inserted));
    const count = added.length / 2;
    if (count === 0) return 0;
    const view = this.points.subBuffer(2 * this.inserted, added.length);
    this.context.queue.writeBuffer(view, added);
    this.tree.insert(view);
    view.release();
    this.mirror.set(added, 2 * this.inserted);
    this.inserted += count;
    this.alive += count;
    return count;
  }

  /** Removes the points within a circle. Returns their ids in a new buffer, unless there are none. */
  removeWithin(x: number, y: number, radius: number): DeviceBuffer<Uint32Array> | undefined {
    const ids: number[] = [];
    for (let id = 0; id < this.inserted; id++) if (this.distanceSquared(id, x, y) < radius ** 2) ids.push(id);
    if (ids.length === 0) return undefined;
    for (const id of ids) this.mirror[2 * id] = ERASED;
    this.alive -= ids.length;
    const buffer = this.context.createBuffer(Uint32Array.from(ids));
    this.tree.remove(buffer);
    return buffer;
  }

  /** Compares a search with brute force. Distances are compared, since tied points may come in either order. */
  async verify(queries: Float32Array, found: Neighbours): Promise<Verdict> {
    const ids = await this.context.queue.readBuffer(found.ids);
    const k = ids.length / (queries.length / 2);
    let right = 0;
    for (let query = 0; query < queries.length / 2; query++) {
      const [x, y] = queries.subarray(2 * query);
      const hits = ids.subarray(query * k, (query + 1) * k);
      for (const [rank, wanted] of this.bruteForce(x, y, k).entries()) {
        const got = hits[rank] === NO_NEIGHBOUR ? Infinity : this.distanceSquared(hits[rank], x, y);
        const repeated = hits[rank] !== NO_NEIGHBOUR && hits.indexOf(hits[rank]) < rank;
        if (!repeated && (got === wanted || Math.abs(got / wanted - 1) < 1e-5)) right++;
      }
    }
    return { matches: right === ids.length, detail: `${right} of ${ids.length} neighbours, by brute force` };
  }

  private bruteForce(x: number, y: number, k: number): Float64Array {
    const best = new Float64Array(k).fill(Infinity);
    for (let id = 0; id < this.inserted; id++) {
      const distance = this.distanceSquared(id, x, y);
      if (distance < best[k - 1]) best.fill(distance, k - 1).sort();
    }
    return best;
  }

  private distanceSquared(id: number, x: number, y: number): number {
    const { mirror } = this;
    return mirror[2 * id] === ERASED ? Infinity : (mirror[2 * id] - x) ** 2 + (mirror[2 * id + 1] - y) ** 2;
  }
}
