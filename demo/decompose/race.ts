// Runs as many steps as fit in a frame, and keeps the rate of each way of holding the buffers.

import type { Context } from "cleat";
import { meter } from "../gpu.js";
import type { Decomposer } from "./decomposer.js";

const BATCH_MILLISECONDS = 12;
const MAX_BATCH = 500;
/** A rate covers about this long. */
const RATE_MILLISECONDS = 1500;

export class Race {
  /** Steps a second, for each mode that has run. */
  readonly rates = new Map<string, number>();
  bytesPerStep = 0;
  totalBytes = 0;
  private readonly batchSizes = new Map<string, number>();
  /** The quickest batch so far, which is mostly the wait to hear from the GPU. */
  private latency = Number.POSITIVE_INFINITY;
  /** The latest batches. The first one only marks when the others began. */
  private recent: { readonly mode: string; readonly steps: number; readonly end: number }[] = [];

  constructor(
    private readonly context: Context,
    private readonly decomposer: Decomposer,
  ) {}

  /** Says that the next batch does not follow straight on from the last. */
  interrupt(): void {
    this.recent = [];
  }

  /** `clock` is the signal's time, in milliseconds. */
  async runBatch(mode: string, clock: number): Promise<void> {
    const steps = this.batchSizes.get(mode) ?? 1;
    if (this.recent[0]?.mode !== mode) this.recent = [{ mode, steps: 0, end: performance.now() }];
    const traffic = meter(this.context);
    for (let i = 0; i < steps; i++) {
      this.decomposer.step(clock / 1000);
      if (mode === "roundTrip") await this.decomposer.roundTrip();
    }
    await this.context.queue.finish();
    const { uploaded, downloaded, milliseconds } = traffic();

    this.latency = Math.min(this.latency, milliseconds);
    const hasRoom = milliseconds < BATCH_MILLISECONDS + 1.5 * this.latency;
    const next = hasRoom ? Math.min(MAX_BATCH, Math.ceil(1.3 * steps)) : Math.max(1, Math.floor(0.8 * steps));
    this.batchSizes.set(mode, next);

    this.count(mode, steps);
    this.bytesPerStep = (uploaded + downloaded) / steps;
    this.totalBytes += uploaded + downloaded;
  }

  /** The rate is by the clock on the wall, so the waits between frames count too. */
  private count(mode: string, steps: number): void {
    const { recent } = this;
    const end = performance.now();
    recent.push({ mode, steps, end });
    while (end - recent[1].end > RATE_MILLISECONDS) recent.shift();
    const total = recent.slice(1).reduce((sum, batch) => sum + batch.steps, 0);
    this.rates.set(mode, (1000 * total) / Math.max(1, end - recent[0].end));
  }
}
