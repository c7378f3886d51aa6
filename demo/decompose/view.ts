// The decompose view: a live plot of the signal, and a switch between resident buffers and round trips.

import type { Context } from "cleat";
import { Surface } from "../draw/surface.js";
import { openViewContext } from "../gpu.js";
import { animate } from "../ui/animation.js";
import { chosen, find, show } from "../ui/dom.js";
import { formatBytes, formatCount } from "../ui/format.js";
import { colour } from "../ui/theme.js";
import { Decomposer, PARTS } from "./decomposer.js";
import { Race } from "./race.js";

export { default as markup } from "./view.html?raw";

const COLUMNS = 512;
const BAND_COLOURS = ["ink", "accent", "teal", "violet"];
const REPORT_MILLISECONDS = 250;

/** Returns the function that draws the signal and its parts. */
function createPlot(context: Context, decomposer: Decomposer, canvas: HTMLCanvasElement): () => void {
  const points = context.createBuffer(Float32Array, 2 * COLUMNS * (PARTS + 1));
  const trace = decomposer.program.createKernel("trace");
  trace.setArgs(decomposer.values, decomposer.results, decomposer.samples, points);
  const surface = new Surface(context, canvas, draw);
  function draw(): void {
    context.queue.enqueueKernel(trace, { global: [COLUMNS, PARTS + 1] });
    const line = { points, join: "line", count: COLUMNS, width: 1.8 } as const;
    surface.draw(BAND_COLOURS.map((name, band) => ({ ...line, first: band * COLUMNS, colour: colour(name) })));
  }
  return draw;
}

function report(root: HTMLElement, { rates, bytesPerStep, totalBytes }: Race): void {
  show(root, { perStep: formatBytes(bytesPerStep), total: formatBytes(totalBytes) });
  for (const [mode, rate] of rates) {
    show(root, { [mode]: formatCount(rate) });
    find(root, `[data-bar=${mode}]`).style.width = `max(3px, ${(100 * rate) / Math.max(...rates.values())}%)`;
  }
}

export async function start(root: HTMLElement): Promise<void> {
  const context = await openViewContext(root);
  const decomposer = await Decomposer.create(context);
  const race = new Race(context, decomposer);
  const draw = createPlot(context, decomposer, find(root, "canvas"));
  show(root, { size: `${formatCount(decomposer.samples)} samples` });
  // The first step builds the pipelines, so it is not timed.
  decomposer.step(0);
  draw();

  let lastReport = 0;
  await animate(root, {
    async frame(milliseconds) {
      await race.runBatch(chosen(root, "residence"), milliseconds);
      draw();
      if (performance.now() - lastReport < REPORT_MILLISECONDS) return;
      lastReport = performance.now();
      report(root, race);
    },
    check() {
      report(root, race);
      return decomposer.verify();
    },
    onBreak: () => race.interrupt(),
  });
}
