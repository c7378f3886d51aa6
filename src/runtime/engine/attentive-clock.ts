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
    this.users++;
    this.timer ??= setInterval(() => this.tick(), TICK_MILLISECONDS);
  }

  stop(): void {
    this.users--;
  }

  now(): number {
    const time = performance.now();
    this.elapsed += Math.min(time - this.lookedAt, 2 * TICK_MILLISECONDS);
    this.lookedAt = time;
    return this.elapsed;
  }

  /** The timer outlasts its users by a tick, since making one for each short batch would cost more. */
  private tick(): void {
    this.now();
    if (this.users > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }
}
