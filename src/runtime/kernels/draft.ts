// Replaces a draft, a shader that was quick to build and is slow to run, once its kernel is launched again.

import type { Engine } from "../engine/engine.js";
import type { Variant } from "./variant.js";

/** A program that enqueues this many launches without a pause may enqueue thousands, so it waits for the full shader. */
const MOST_IN_A_ROW = 8;

export class Draft {
  /** The full shader, once launches are to use it. */
  successor: Variant | undefined;
  private compiled: Variant | undefined;
  private launches = 0;
  private inARow = 0;

  constructor(
    private readonly engine: Engine,
    private readonly compile: () => Variant,
    private readonly compileInBackground: () => Promise<Variant>,
  ) {}

  launched(): void {
    if (this.inARow++ === 0) setTimeout(() => (this.inARow = 0));
    if (this.inARow === MOST_IN_A_ROW) this.adopt(this.compiled ?? this.compile());
    // The draft is still right, so a failure costs only speed.
    if (++this.launches === 2) this.replace().catch(() => {});
  }

  private async replace(): Promise<void> {
    this.compiled = await this.compileInBackground();
    if (this.successor || this.engine.released) return;
    await this.compiled.pipeline.build();
    this.adopt(this.compiled);
  }

  private adopt(full: Variant): void {
    this.successor ??= full;
    this.engine.epoch++;
  }
}
