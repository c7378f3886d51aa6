// The flock workload: every step rebuilds a k-d tree from the birds' places, searches it and moves them, all on the GPU.

import type { Context, DeviceBuffer, Kernel, Program } from "cleat";
import { createKdTree, type KdTree } from "cleat/algorithms";
import source from "../../shaders/demo/flock.cl?raw";
import { checkNeighbours } from "../kd-tree/brute-force.js";
import { type Place, WORLD } from "../kd-tree/cloud.js";
import { seeded } from "../random.js";
import type { Verdict } from "../ui/dom.js";

const CHECKED_BIRDS = 64;
const NEIGHBOURS = 8;

type Floats = DeviceBuffer<Float32Array>;

export class Flock {
  readonly birds: number;
  /** The distance between birds if they were spread evenly. */
  readonly spacing: number;
  steps = 0;
  private readonly places: Floats;
  private readonly strokes: Floats;
  /** The present ones, and room for the next. */
  private readonly headings: Floats[];
  private readonly steer: Kernel;
  private readonly fly: Kernel;
  private readonly outline: Kernel;

  static async create(context: Context): Promise<Flock> {
    const tree = await createKdTree(context, { dimensions: 2 });
    return new Flock(
      context,
      tree,
      await context.buildProgram(source, { fileName: "flock.cl", headers: tree.headers }),
    );
  }

  private constructor(
    private readonly context: Context,
    private readonly tree: KdTree,
    program: Program,
  ) {
    const birds = context.info.software ? 1000 : 30_000;
    const random = seeded(1987);
    const places = Float32Array.from({ length: 2 * birds }, (_, at) => (0.15 + 0.7 * random()) * WORLD[at % 2]);
    const angles = Array.from({ length: birds }, () => 2 * Math.PI * random());
    const headings = Float32Array.from(angles.flatMap((angle) => [Math.cos(angle), Math.sin(angle)]));
    this.birds = birds;
    this.spacing = Math.sqrt((WORLD[0] * WORLD[1]) / birds);
    this.places = context.createBuffer(places);
    this.headings = [context.createBuffer(headings), context.createBuffer(Float32Array, 2 * birds)];
    this.strokes = context.createBuffer(Float32Array, 4 * birds);
    this.steer = program.createKernel("steer");
    this.fly = program.createKernel("fly");
    this.outline = program.createKernel("outline");
    tree.rebuild(this.places);
  }

  step(hawk: Place): void {
    const { tree, places, steer, fly, spacing } = this;
    const [headings, nextHeadings] = this.headings;
    const range = { global: this.birds };
    steer.setArgs(
      tree.buffer,
      places,
      headings,
      nextHeadings,
      WORLD,
      hawk,
      spacing,
      (this.steps++ / 400) % (2 * Math.PI),
    );
    this.context.queue.enqueueKernel(steer, range);
    fly.setArgs(places, nextHeadings, 0.001 + spacing / 10);
    this.context.queue.enqueueKernel(fly, range);
    tree.rebuild(places);
    this.headings.reverse();
  }

  /** Two points for each bird, to draw it by. */
  outlines(): Floats {
    this.outline.setArgs(this.places, this.headings[0], WORLD, 0.003 + this.spacing / 6, this.strokes);
    this.context.queue.enqueueKernel(this.outline, { global: this.birds });
    return this.strokes;
  }

  /** Checks that the tree holds the birds where they are now. */
  async verify(): Promise<Verdict> {
    const { queue } = this.context;
    const queries = this.places.subBuffer(0, 2 * CHECKED_BIRDS);
    const found = this.tree.nearest(queries, NEIGHBOURS);
    const [places, ids] = await Promise.all([queue.readBuffer(this.places), queue.readBuffer(found.ids)]);
    for (const buffer of [queries, found.ids, found.distancesSquared]) buffer.release();
    return checkNeighbours(places, places.subarray(0, 2 * CHECKED_BIRDS), ids);
  }
}
