// Finds the points nearest to a place, and draws them magnified from the search's own buffers.

import type { Context, DeviceBuffer, Kernel, Program } from "cleat";
import type { Neighbours } from "cleat/algorithms";
import type { Layer } from "../draw/surface.js";
import { colour } from "../ui/theme.js";
import { type Cloud, WORLD } from "./cloud.js";

/** The lens shows this many points, and marks the nearest of them. */
const POINTS = 48;
const RADIUS = 0.13;

export class Lens {
  readonly found: Neighbours;
  private readonly magnify: Kernel;
  private readonly query: DeviceBuffer<Float32Array>;
  private readonly centre: DeviceBuffer<Float32Array>;
  private readonly dots: DeviceBuffer<Float32Array>;
  private readonly spokes: DeviceBuffer<Float32Array>;

  constructor(
    private readonly context: Context,
    program: Program,
    private readonly cloud: Cloud,
  ) {
    this.magnify = program.createKernel("magnify");
    this.query = context.createBuffer(Float32Array, 2);
    this.centre = context.createBuffer(Float32Array, 2);
    this.dots = context.createBuffer(Float32Array, 2 * POINTS);
    this.spokes = context.createBuffer(Float32Array, 4 * POINTS);
    this.found = cloud.tree.nearest(this.query, POINTS);
  }

  moveTo(at: Float32Array): void {
    const { cloud, found, magnify, centre, dots, spokes } = this;
    this.context.queue.writeBuffer(this.query, at);
    cloud.tree.nearest(this.query, POINTS, found);
    magnify.setArgs(cloud.points, found.ids, found.distancesSquared, [...at], WORLD, RADIUS, centre, dots, spokes);
    this.context.queue.enqueueKernel(magnify, { global: POINTS });
  }

  /** A disc at the lens's centre. */
  disc(name: string, width: number, alpha = 1): Layer {
    return { points: this.centre, join: "dots", colour: colour(name, alpha), width };
  }

  /** Marks the nearest `k` points, on a canvas that is `height` CSS pixels high. */
  layers(k: number, height: number): Layer[] {
    const diameter = 2 * RADIUS * height;
    const dot = Math.min(6.5, Math.max(4, height / 85));
    return [
      this.disc("ink", diameter + 15, 0.7),
      this.disc("panel", diameter + 12),
      { points: this.dots, join: "dots", colour: colour("teal"), width: 0.6 * dot },
      { points: this.spokes, join: "pairs", count: 2 * k, colour: colour("accent", 0.7), width: 1.2 },
      { points: this.dots, join: "dots", count: k, colour: colour("accent"), width: dot },
      this.disc("ink", dot),
    ];
  }
}
