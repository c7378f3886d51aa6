// The picture of the whole cloud, and the brush that changes the cloud.

import type { Context, Kernel, Program } from "cleat";
import type { Picture } from "../draw/surface.js";
import { normal, seeded } from "../random.js";
import { colour } from "../ui/theme.js";
import { type Cloud, type Place, placeInWorld, WORLD } from "./cloud.js";

export const BRUSH_RADIUS = 0.04;
const POINTS_PER_DAB = 200;
const DAB_SPACING = BRUSH_RADIUS / 2;

export class Painting {
  private readonly random = seeded(31415);
  private readonly erasePoints: Kernel;
  private readonly countPoints: Kernel;
  private readonly shade: Kernel;
  private kept: Picture | undefined;

  constructor(
    private readonly context: Context,
    program: Program,
    private readonly cloud: Cloud,
  ) {
    this.erasePoints = program.createKernel("erase");
    this.countPoints = program.createKernel("count_points");
    this.shade = program.createKernel("shade");
  }

  picture(size: [number, number]): Picture {
    if (this.kept) return this.kept;
    const { context, cloud, countPoints, shade } = this;
    const pixels = context.createBuffer(Uint32Array, size[0] * size[1]);
    countPoints.setArgs(cloud.points, WORLD, size, pixels);
    context.queue.enqueueKernel(countPoints, { global: cloud.inserted });
    shade.setArgs(pixels, colour("teal"), colour("ink"), Math.min(1, pixels.length / 1e6));
    context.queue.enqueueKernel(shade, { global: pixels.length });
    this.kept = { pixels, size };
    return this.kept;
  }

  forgetPicture(): void {
    this.kept?.pixels.release();
    this.kept = undefined;
  }

  /** Dabs all along a line, up to its end. Returns the number of points added. */
  paint(from: Place, to: Place): number {
    const dabs = Math.max(1, Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / DAB_SPACING));
    const points = new Float32Array(2 * dabs * POINTS_PER_DAB);
    for (let i = 0; i < points.length / 2; i++) {
      const along = (Math.floor(i / POINTS_PER_DAB) + 1) / dabs;
      const scatter = (axis: number): number =>
        from[axis] + along * (to[axis] - from[axis]) + (normal(this.random) * BRUSH_RADIUS) / 2.5;
      points.set(
        placeInWorld(() => [scatter(0), scatter(1)]),
        2 * i,
      );
    }
    this.forgetPicture();
    return this.cloud.insert(points);
  }

  /** Returns the number of points removed. */
  erase(from: Place, to: Place): number {
    const ids = this.cloud.removeAlong(from, to, BRUSH_RADIUS);
    if (!ids) return 0;
    this.erasePoints.setArgs(ids, this.cloud.points);
    this.context.queue.enqueueKernel(this.erasePoints, { global: ids.length });
    ids.release();
    this.forgetPicture();
    return ids.length;
  }
}
