// The k-d tree view: a search follows the pointer, and pressing paints or erases.

import source from "../../shaders/demo/cloud.cl?raw";
import { type Layer, type Picture, Surface } from "../draw/surface.js";
import { meter, openContext } from "../gpu.js";
import { normal, seeded } from "../random.js";
import { chosen, find, oneAtATime, show, showVerdict } from "../ui/dom.js";
import { formatBytes, formatCount } from "../ui/format.js";
import { followPointer, type Pointer } from "../ui/pointer.js";
import { colour } from "../ui/theme.js";
import { Cloud, WORLD } from "./cloud.js";

export { default as markup } from "./view.html?raw";

/** The lens shows this many points, and marks the nearest of them. */
const LENS_POINTS = 48;
const LENS_RADIUS = 0.13;
const BRUSH_RADIUS = 0.04;
const POINTS_PER_DAB = 200;

export async function start(root: HTMLElement): Promise<void> {
  const context = await openContext();
  const { queue } = context;
  const firstTraffic = meter(context);
  const cloud = await Cloud.create(context);
  show(root, { first: formatBytes(firstTraffic().uploaded) });
  const program = await context.buildProgram(source, { fileName: "cloud.cl" });
  const [erase, count, shade, magnify] = ["erase", "count_points", "shade", "magnify"].map((name) =>
    program.createKernel(name),
  );

  const canvas = find<HTMLCanvasElement>(root, "canvas");
  const slider = find<HTMLInputElement>(root, "[name=k]");
  const random = seeded(31415);
  const [centre, dots, spokes] = [2, 2 * LENS_POINTS, 4 * LENS_POINTS].map((length) =>
    context.createBuffer(Float32Array, length),
  );
  const query = context.createBuffer(Float32Array, 2);
  const found = cloud.tree.nearest(query, LENS_POINTS);
  let pointer: Pointer = { x: 0.7, y: 0.36, pressed: false };
  let presses: Pointer[] = [];
  let picture: Picture | undefined;

  function forgetPicture(): void {
    picture?.pixels.release();
    picture = undefined;
  }

  function paintPicture(size: [number, number]): Picture {
    const pixels = context.createBuffer(Uint32Array, size[0] * size[1]);
    count.setArgs(cloud.points, WORLD, size, pixels);
    queue.enqueueKernel(count, { global: cloud.inserted });
    shade.setArgs(pixels, colour("teal"), colour("ink"), Math.min(1, pixels.length / 1e6));
    queue.enqueueKernel(shade, { global: pixels.length });
    return { pixels, size };
  }

  /** Returns the change in the number of points. */
  function edit(tool: string, x: number, y: number): number {
    if (tool === "paint") {
      const scatter = (around: number): number => Math.abs(around + (normal(random) * BRUSH_RADIUS) / 2.5);
      return cloud.insert(Float32Array.from({ length: 2 * POINTS_PER_DAB }, (_, i) => scatter(i % 2 ? y : x)));
    }
    const ids = cloud.removeWithin(x, y, BRUSH_RADIUS);
    if (!ids) return 0;
    const removed = ids.length;
    erase.setArgs(ids, cloud.points);
    queue.enqueueKernel(erase, { global: removed });
    ids.release();
    return -removed;
  }

  function lens(tool: string): Layer[] {
    const across = 2 * canvas.clientHeight;
    const disc = (name: string, width: number, alpha = 1): Layer => ({
      points: centre,
      join: "dots",
      colour: colour(name, alpha),
      width,
    });
    if (tool !== "search") return [disc("accent", across * BRUSH_RADIUS, 0.25), disc("accent", 4)];
    const k = slider.valueAsNumber;
    const dot = Math.min(6.5, Math.max(4, across / 170));
    return [
      disc("ink", across * LENS_RADIUS + 15, 0.7),
      disc("panel", across * LENS_RADIUS + 12),
      { points: dots, join: "dots", colour: colour("teal"), width: 0.6 * dot },
      { points: spokes, join: "pairs", count: 2 * k, colour: colour("accent", 0.7), width: 1.2 },
      { points: dots, join: "dots", count: k, colour: colour("accent"), width: dot },
      disc("ink", dot),
    ];
  }

  const update = oneAtATime(root, async () => {
    const tool = chosen(root, "tool");
    for (const { x, y } of presses) {
      const traffic = meter(context);
      const change = edit(tool, x * WORLD[0], y * WORLD[1]);
      show(root, {
        edit: `${change < 0 ? "−" : "+"}${Math.abs(change)} points`,
        uploaded: formatBytes(traffic().uploaded),
      });
      if (change !== 0) forgetPicture();
    }
    presses = [];
    const asked = pointer;
    const at = Float32Array.of(asked.x * WORLD[0], asked.y * WORLD[1]);
    queue.writeBuffer(query, at);
    cloud.tree.nearest(query, LENS_POINTS, found);
    magnify.setArgs(cloud.points, found.ids, found.distancesSquared, [...at], WORLD, LENS_RADIUS, centre, dots, spokes);
    queue.enqueueKernel(magnify, { global: LENS_POINTS });
    picture ??= paintPicture(surface.size);
    surface.draw([picture, ...lens(tool)]);
    await queue.finish();
    // While the pointer moves, the next search matters more than a check of this one.
    if (pointer === asked) showVerdict(root, await cloud.verify(at, found));
    show(root, { alive: formatCount(cloud.alive), k: slider.value });
  });

  const surface = new Surface(context, canvas, () => {
    forgetPicture();
    void update();
  });
  find(root, ".side").addEventListener("input", update);
  followPointer(canvas, pointer, (moved) => {
    pointer = moved;
    if (moved.pressed && chosen(root, "tool") !== "search") presses.push(moved);
    void update();
  });
}
