// A clock that stands still while the thread is busy. A promise from the GPU cannot be seen to settle then, so only
// the time on this clock proves that the GPU was still working.

const TICK_MILLISECONDS = 20;

export class AttentiveClock {
  private users = 0;
  private timer: ReturnType<typeof setInterval> | undefined;
  private elapsed = 0;
  private lookedAt = 0;

  /** It runs from a `start` to the matching `stop`. */
  start(): void {
    if (this.users++ === 0) this.timer = setInterval(() => this.now(), TICK_MILLISECONDS);
  }

  stop(): void {
    if (--this.users === 0) clearInterval(this.timer);
  }

  now(): number {
    const time = performance.now();
    this.elapsed += Math.min(time - this.lookedAt, 2 * TICK_MILLISECONDS);
    this.lookedAt = time;
    return this.elapsed;
  }
}
