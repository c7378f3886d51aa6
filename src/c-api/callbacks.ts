// Calls into the program. They wait until the layer's own work is done, so that a callback sees a settled state.

import { encodeText, type Heap, terminated } from "./heap.js";
import type { Host } from "./host.js";

export class Callbacks {
  private due: (() => void)[] = [];
  private running = false;

  constructor(
    private readonly host: Host,
    private readonly heap: Heap,
  ) {}

  /** `afterwards` runs once the C function has returned. */
  add(pointer: number, args: readonly number[], afterwards?: () => void): void {
    this.due.push(() => {
      this.host.call(pointer, args);
      afterwards?.();
    });
  }

  /** The C function takes the text first, which lasts for the call. */
  addWithText(pointer: number, text: string, args: readonly number[]): void {
    const bytes = terminated(encodeText(text));
    const copy = this.host.allocate(4, bytes.length);
    if (copy === 0) this.host.logError(text);
    else {
      this.heap.bytes(copy, bytes.length).set(bytes);
      this.add(pointer, [copy, ...args], () => this.heap.free(copy));
    }
  }

  /** The same as `run`, for when the event loop is the caller. */
  runDetached(): void {
    try {
      this.run();
    } catch (thrown) {
      this.host.stop(thrown);
    }
  }

  run(): void {
    if (this.due.length === 0 || this.running) return;
    this.running = true;
    try {
      // Callbacks may add more, and the loop reaches those too.
      for (const callback of this.due) callback();
    } finally {
      this.due = [];
      this.running = false;
    }
  }
}
