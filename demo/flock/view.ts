// The flock view: a simulation that never leaves the GPU, with the pointer as a hawk.

import { Surface } from "../draw/surface.js";
import { meter, openViewContext } from "../gpu.js";
import { WORLD } from "../kd-tree/cloud.js";
import { animate } from "../ui/animation.js";
import { find, show } from "../ui/dom.js";
import { formatBytes, formatCount } from "../ui/format.js";
import { followPointer, type Pointer } from "../ui/pointer.js";
import { colour } from "../ui/theme.js";
import { Flock } from "./flock.js";

export { default as markup } from "./view.html?raw";

/** The birds keep their pace on a display that is faster than this. */
const STEP_MILLISECONDS = 1000 / 70;

export async function start(root: HTMLElement): Promise<void> {
  const context = await openViewContext(root);
  const firstTraffic = meter(context);
  const flock = await Flock.create(context);
  show(root, {
    birds: formatCount(flock.birds),
    first: formatBytes(firstTraffic().uploaded),
    steps: "0",
    moved: "0 B",
  });

  const canvas = find<HTMLCanvasElement>(root, "canvas");
  const surface = new Surface(context, canvas, draw);
  function draw(): void {
    const width = Math.max(1, (flock.spacing * canvas.clientHeight) / 12);
    surface.draw([{ points: flock.outlines(), join: "pairs", colour: colour("teal"), width }]);
  }

  let hawk: Pointer = { x: 0.5, y: 0.5, pressed: false };
  function placeHawk(pointer: Pointer): void {
    hawk = pointer;
    Object.assign(find(root, ".hawk").style, { left: `${100 * hawk.x}%`, top: `${100 * hawk.y}%` });
  }
  followPointer(canvas, { current: () => hawk, scrolls: true }, placeHawk);

  let [moved, lastStep] = [0, -STEP_MILLISECONDS];
  await animate(root, {
    async frame(milliseconds) {
      if (milliseconds - lastStep < STEP_MILLISECONDS) return;
      lastStep = milliseconds;
      const traffic = meter(context);
      flock.step([hawk.x * WORLD[0], hawk.y * WORLD[1]]);
      draw();
      await context.queue.finish();
      const { uploaded, downloaded } = traffic();
      moved += uploaded + downloaded;
      show(root, { steps: formatCount(flock.steps), moved: formatBytes(moved) });
    },
    check: () => flock.verify(),
  });
}
