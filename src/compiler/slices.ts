// Lets a long job on the main thread give way to the page's other work.

const SLICE_MS = 10;

export class Slices {
  private start = performance.now();

  /** Waits for a later task if the present slice is used up. */
  async pause(): Promise<void> {
    if (performance.now() - this.start < SLICE_MS) return;
    await nextTask();
    this.start = performance.now();
  }
}

/** A timer would be held back for a second or more in a hidden tab. */
export function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}
