// The k-d tree workload: points in a tree on the GPU, with a copy on the CPU to check searches against.

import type { Context, DeviceBuffer } from "cleat";
import { createKdTree, type KdTree, type Neighbours } from "cleat/algorithms";
import { normal, seeded } from "../random.js";
import type { Verdict } from "../ui/dom.js";
import { checkNeighbours } from "./brute-force.js";

/** The width and height of the space that holds the points. */
export const WORLD = [1.5, 1] as const;
const FIRST_POINTS = 100_000;

export type Place = readonly [x: number, y: number];

/** Draws again until a point lies on the canvas, where it can be seen and erased. */
export function placeInWorld(draw: () => Place): Place {
  for (;;) {
    const place = draw();
    if (place.every((at, axis) => at >= 0 && at < WORLD[axis])) return place;
  }
}

/** A galaxy of two arms and a bulge: dense in places and nearly empty in others. */
function galaxy(): Float32Array {
  const random = seeded(2718);
  const points = new Float32Array(2 * FIRST_POINTS);
  for (let i = 0; i < FIRST_POINTS; i++) {
    const inArm = random() < 0.72;
    const reach = inArm ? 0.06 + 0.56 * random() : 0;
    const angle = 11 * reach ** 0.8 + Math.PI * (i % 2);
    const spread = inArm ? 0.012 + 0.05 * reach : i % 3 ? 0.22 : 0.045;
    const place = placeInWorld(() => [
      0.75 + reach * Math.cos(angle) + spread * normal(random),
      0.5 + 0.72 * (reach * Math.sin(angle) + spread * normal(random)),
    ]);
    points.set(place, 2 * i);
  }
  return points;
}

function distanceToSegment(x: number, y: number, [fromX, fromY]: Place, [toX, toY]: Place): number {
  const [alongX, alongY] = [toX - fromX, toY - fromY];
  const part = ((x - fromX) * alongX + (y - fromY) * alongY) / (alongX ** 2 + alongY ** 2) || 0;
  const nearest = Math.min(1, Math.max(0, part));
  return Math.sqrt((x - fromX - nearest * alongX) ** 2 + (y - fromY - nearest * alongY) ** 2);
}

export class Cloud {
  /** x and y of each id. The tree keeps its own copy, and this one is for drawing. */
  readonly points: DeviceBuffer<Float32Array>;
  /** The most points that it holds at once. */
  readonly capacity: number;
  /** How many ids have been given out. */
  inserted = 0;
  alive = 0;
  /** An erased point is NaN. */
  private readonly mirror: Float32Array;

  static async create(context: Context): Promise<Cloud> {
    const cloud = new Cloud(context, await createKdTree(context, { dimensions: 2 }));
    cloud.insert(galaxy());
    return cloud;
  }

  private constructor(
    private readonly context: Context,
    readonly tree: KdTree,
  ) {
    this.capacity = context.info.software ? 125_000 : 500_000;
    this.mirror = new Float32Array(2 * this.capacity);
    this.points = context.createBuffer(Float32Array, 2 * this.capacity);
  }

  /** Uploads the new points once, for both the tree and the drawing. Returns how many there was room for. */
  insert(wanted: Float32Array): number {
    const added = wanted.subarray(0, 2 * (this.capacity - this.alive));
    const count = added.length / 2;
    if (count === 0) return 0;
    if (this.inserted + count > this.capacity) this.renumber();
    const view = this.points.subBuffer(2 * this.inserted, added.length);
    this.context.queue.writeBuffer(view, added);
    this.tree.insert(view);
    view.release();
    this.mirror.set(added, 2 * this.inserted);
    this.inserted += count;
    this.alive += count;
    return count;
  }

  /** Removes the points near a line. Returns their ids in a new buffer, unless there are none. */
  removeAlong(from: Place, to: Place, radius: number): DeviceBuffer<Uint32Array> | undefined {
    const { mirror } = this;
    const ids: number[] = [];
    for (let id = 0; id < this.inserted; id++) {
      if (distanceToSegment(mirror[2 * id], mirror[2 * id + 1], from, to) < radius) ids.push(id);
    }
    if (ids.length === 0) return undefined;
    for (const id of ids) mirror.fill(Number.NaN, 2 * id, 2 * id + 2);
    this.alive -= ids.length;
    const buffer = this.context.createBuffer(Uint32Array.from(ids));
    this.tree.remove(buffer);
    return buffer;
  }

  async verify(queries: Float32Array, found: Neighbours): Promise<Verdict> {
    const ids = await this.context.queue.readBuffer(found.ids);
    return checkNeighbours(this.mirror.subarray(0, 2 * this.inserted), queries, ids);
  }

  /** Frees the ids of erased points, which the tree does not reuse until it is rebuilt. */
  private renumber(): void {
    const alive = this.mirror.subarray(0, 2 * this.inserted).filter((at) => !Number.isNaN(at));
    const view = this.points.subBuffer(0, alive.length);
    this.context.queue.writeBuffer(view, alive);
    this.tree.rebuild(view);
    view.release();
    this.mirror.set(alive);
    this.inserted = this.alive;
  }
}
