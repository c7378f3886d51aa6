// The decompose view: runs as many steps as fit in each frame, with or without round trips.

import { Surface } from "../draw/surface.js";
import { meter, openContext } from "../gpu.js";
import { chosen, find, show, showVerdict } from "../ui/dom.js";
import { formatBytes, formatCount } from "../ui/format.js";
import { colour } from "../ui/theme.js";
import { Decomposer, PARTS } from "./decomposer.js";

export { default as markup } from "./view.html?raw";

const COLUMNS = 512;
const BAND_COLOURS = ["ink", "accent", "teal", "violet"];
const BATCH_MILLISECONDS = 12;
const MAX_BATCH = 500;
const REPORT_MILLISECONDS = 250;

export async function start(root: HTMLElement): Promise<void> {
  const context = await openContext();
  const decomposer = await Decomposer.create(context);
  show(root, { size: `${formatCount(decomposer.samples)} samples` });

  const points = context.createBuffer(Float32Array, 2 * COLUMNS * (PARTS + 1));
  const trace = decomposer.program.createKernel("trace");
  trace.setArgs(decomposer.values, decomposer.results, decomposer.samples, points);
  const surface = new Surface(context, find(root, "canvas"), draw);
  function draw(): void {
    context.queue.enqueueKernel(trace, { global: [COLUMNS, PARTS + 1] });
    surface.draw(
      BAND_COLOURS.map((name, band) => ({
        points,
        join: "line",
        first: band * COLUMNS,
        count: COLUMNS,
        colour: colour(name),
        width: 1.8,
      })),
    );
  }

  let paused = false;
  let checkWanted = true;
  const pause = find(root, "[name=pause]");
  function setPaused(value: boolean): void {
    paused = value;
    pause.textContent = paused ? "Resume" : "Pause";
  }
  function askForCheck(): void {
    checkWanted = true;
    showVerdict(root);
  }
  setPaused(matchMedia("(prefers-reduced-motion: reduce)").matches);
  pause.addEventListener("click", () => setPaused(!paused));
  find(root, "[name=check]").addEventListener("click", askForCheck);
  find(root, ".switch").addEventListener("change", askForCheck);

  const rates = new Map<string, number>();
  const batchSizes = new Map<string, number>();
  let totalBytes = 0;
  let lastReport = 0;
  /** The quickest batch so far, which is mostly the wait to hear from the GPU. */
  let latency = Number.POSITIVE_INFINITY;
  async function runBatch(mode: string): Promise<void> {
    const steps = batchSizes.get(mode) ?? 1;
    const traffic = meter(context);
    for (let i = 0; i < steps; i++) {
      decomposer.step(performance.now() / 1000);
      if (mode === "roundTrip") await decomposer.roundTrip();
    }
    await context.queue.finish();
    const { uploaded, downloaded, milliseconds } = traffic();
    latency = Math.min(latency, milliseconds);
    const hasRoom = milliseconds < BATCH_MILLISECONDS + 1.5 * latency;
    batchSizes.set(mode, hasRoom ? Math.min(MAX_BATCH, Math.ceil(1.3 * steps)) : Math.max(1, Math.floor(0.8 * steps)));
    const rate = (steps * 1000) / Math.max(0.1, milliseconds);
    rates.set(mode, 0.8 * (rates.get(mode) ?? rate) + 0.2 * rate);
    totalBytes += uploaded + downloaded;
    if (!checkWanted && performance.now() - lastReport < REPORT_MILLISECONDS) return;
    lastReport = performance.now();
    show(root, { perStep: formatBytes((uploaded + downloaded) / steps), total: formatBytes(totalBytes) });
    for (const [name, each] of rates) {
      show(root, { [name]: formatCount(each) });
      find(root, `[data-bar=${name}]`).style.setProperty("--share", String(each / Math.max(...rates.values())));
    }
  }

  // The first step builds the pipelines, so it is not timed.
  decomposer.step(0);
  draw();
  for (;;) {
    await context.queue.finish();
    await new Promise(requestAnimationFrame);
    if (root.hidden || (paused && !checkWanted)) continue;
    const mode = chosen(root, "residence");
    await runBatch(mode);
    if (checkWanted && mode === chosen(root, "residence")) {
      checkWanted = false;
      showVerdict(root, await decomposer.verify());
    }
    draw();
  }
}
