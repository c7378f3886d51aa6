// The k-d tree view: a search follows the pointer, and pressing paints or erases.

import source from "../../shaders/demo/cloud.cl?raw";
import { type Layer, Surface } from "../draw/surface.js";
import { meter, openViewContext } from "../gpu.js";
import { chosen, find, oneAtATime, show, showVerdict } from "../ui/dom.js";
import { formatBytes, formatCount } from "../ui/format.js";
import { followPointer, type Pointer } from "../ui/pointer.js";
import { Cloud, type Place, WORLD } from "./cloud.js";
import { Lens } from "./lens.js";
import { BRUSH_RADIUS, Painting } from "./painting.js";

export { default as markup } from "./view.html?raw";

/** The part of a stroke between two reports of the pointer. */
interface Segment {
  readonly tool: string;
  readonly from: Place;
  readonly to: Place;
  readonly startsStroke: boolean;
}

const inWorld = ({ x, y }: Pointer): Place => [x * WORLD[0], y * WORLD[1]];

export async function start(root: HTMLElement): Promise<void> {
  const context = await openViewContext(root);
  const firstTraffic = meter(context);
  const cloud = await Cloud.create(context);
  show(root, { first: formatBytes(firstTraffic().uploaded) });
  const program = await context.buildProgram(source, { fileName: "cloud.cl" });
  const [painting, lens] = [new Painting(context, program, cloud), new Lens(context, program, cloud)];

  const canvas = find<HTMLCanvasElement>(root, "canvas");
  const slider = find<HTMLInputElement>(root, "[name=k]");
  let pointer: Pointer = { x: 0.7, y: 0.36, pressed: false };
  const waiting: Segment[] = [];
  let stroke = { points: 0, uploaded: 0 };

  function edit({ tool, from, to, startsStroke }: Segment): void {
    if (startsStroke) stroke = { points: 0, uploaded: 0 };
    const traffic = meter(context);
    stroke.points += tool === "paint" ? painting.paint(from, to) : painting.erase(from, to);
    stroke.uploaded += traffic().uploaded;
    const change = `${tool === "paint" ? "+" : "−"}${formatCount(stroke.points)}`;
    show(root, { edit: change, uploaded: formatBytes(stroke.uploaded) });
    find(root, "[data-full]").hidden = cloud.alive < cloud.capacity;
  }

  function cursor(): Layer[] {
    if (chosen(root, "tool") === "search") return lens.layers(slider.valueAsNumber, canvas.clientHeight);
    return [lens.disc("accent", 2 * BRUSH_RADIUS * canvas.clientHeight, 0.25), lens.disc("accent", 4)];
  }

  const update = oneAtATime(root, async () => {
    for (const segment of waiting.splice(0)) edit(segment);
    const asked = pointer;
    const at = Float32Array.from(inWorld(asked));
    lens.moveTo(at);
    surface.draw([painting.picture(surface.size), ...cursor()]);
    await context.queue.finish();
    // While the pointer moves, the next search matters more than a check of this one.
    if (pointer === asked) showVerdict(root, await cloud.verify(at, lens.found));
    show(root, { alive: formatCount(cloud.alive), k: slider.value });
  });

  const surface = new Surface(context, canvas, () => {
    painting.forgetPicture();
    void update();
  });
  find(root, ".side").addEventListener("input", update);
  followPointer(canvas, { current: () => pointer }, (moved) => {
    const tool = chosen(root, "tool");
    const startsStroke = !pointer.pressed;
    const [from, to] = [inWorld(startsStroke ? moved : pointer), inWorld(moved)];
    if (moved.pressed && tool !== "search") waiting.push({ tool, from, to, startsStroke });
    pointer = moved;
    void update();
  });
}
