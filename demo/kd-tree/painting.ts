// The picture of the whole cloud, and the brush that changes the cloud.

import type { Context, Kernel, Program } from "cleat";
import type { Picture } from "../draw/surface.js";
import { normal, seeded } from "../random.js";
import { colour } from "../ui/theme.js";
import { type Cloud, WORLD } from "./cloud.js";

export const BRUSH_RADIUS = 0.04;
const POINTS_PER_DAB = 200;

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

  /** Returns the number of points added. */
  paint(x: number, y: number): number {
    const scatter = (around: number): number => Math.abs(around + (normal(this.random) * BRUSH_RADIUS) / 2.5);
    this.forgetPicture();
    return this.cloud.insert(Float32Array.from({ length: 2 * POINTS_PER_DAB }, (_, i) => scatter(i % 2 ? y : x)));
  }

  /** Returns the number of points removed. */
  erase(x: number, y: number): number {
    const ids = this.cloud.removeWithin(x, y, BRUSH_RADIUS);
    if (!ids) return 0;
    this.erasePoints.setArgs(ids, this.cloud.points);
    this.context.queue.enqueueKernel(this.erasePoints, { global: ids.length });
    ids.release();
    this.forgetPicture();
    return ids.length;
  }
}
