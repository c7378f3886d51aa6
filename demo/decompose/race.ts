// Runs as many steps as fit in a frame, and keeps the rate of each way of holding the buffers.

import type { Context } from "cleat";
import { meter } from "../gpu.js";
import type { Decomposer } from "./decomposer.js";

const BATCH_MILLISECONDS = 12;
const MAX_BATCH = 500;

export class Race {
  /** Steps a second, for each mode that has run. */
  readonly rates = new Map<string, number>();
  bytesPerStep = 0;
  totalBytes = 0;
  private readonly batchSizes = new Map<string, number>();
  /** The quickest batch so far, which is mostly the wait to hear from the GPU. */
  private latency = Number.POSITIVE_INFINITY;

  constructor(
    private readonly context: Context,
    private readonly decomposer: Decomposer,
  ) {}

  async runBatch(mode: string): Promise<void> {
    const steps = this.batchSizes.get(mode) ?? 1;
    const traffic = meter(this.context);
    for (let i = 0; i < steps; i++) {
      this.decomposer.step(performance.now() / 1000);
      if (mode === "roundTrip") await this.decomposer.roundTrip();
    }
    await this.context.queue.finish();
    const { uploaded, downloaded, milliseconds } = traffic();

    this.latency = Math.min(this.latency, milliseconds);
    const hasRoom = milliseconds < BATCH_MILLISECONDS + 1.5 * this.latency;
    const next = hasRoom ? Math.min(MAX_BATCH, Math.ceil(1.3 * steps)) : Math.max(1, Math.floor(0.8 * steps));
    this.batchSizes.set(mode, next);

    const rate = (steps * 1000) / Math.max(0.1, milliseconds);
    this.rates.set(mode, 0.8 * (this.rates.get(mode) ?? rate) + 0.2 * rate);
    this.bytesPerStep = (uploaded + downloaded) / steps;
    this.totalBytes += uploaded + downloaded;
  }
}
