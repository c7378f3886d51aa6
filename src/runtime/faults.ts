// Failures that WebGPU reports late. They are kept in order until a read or a `finish()` can deliver them.

import { CLError } from "../compiler/errors.js";

/** Turns WebGPU's verdict on some calls into the error to report, if any. */
export type Verdict = (error: GPUError | undefined, outOfMemory: boolean) => Error | undefined;

export class Faults {
  private lost: CLError | undefined;
  /** Settles once every task watched so far has. It never rejects. */
  private settled: Promise<unknown> = Promise.resolve();
  private watched = 0;
  /** Faults of the first this many tasks have been delivered. */
  private delivered = 0;
  private found: { readonly task: number; readonly error: unknown }[] = [];
  private readonly waiting = new Set<(error: unknown) => void>();
  private onIdle: (() => void) | undefined;

  constructor(private readonly device: GPUDevice) {
    device.lost.then(({ reason, message }) => {
      this.lost = new CLError(
        "CL_DEVICE_NOT_AVAILABLE",
        `The GPU device was lost (${message.trim() || reason}), and its buffers with it. Create a new context.`,
      );
      for (const reject of this.waiting) reject(this.lost);
    });
  }

  /** Later waits include `task`, and the next of them rejects if it does. */
  watch(task: Promise<unknown>): void {
    const number = ++this.watched;
    const before = this.settled;
    this.settled = task.then(
      () => before,
      (error) => {
        this.found.push({ task: number, error });
        return before;
      },
    );
  }

  /** Makes WebGPU calls, and has `judge` say later whether they failed. */
  guard<T>(calls: () => T, judge: Verdict): T {
    const { device } = this;
    device.pushErrorScope("validation");
    device.pushErrorScope("internal");
    device.pushErrorScope("out-of-memory");
    try {
      return calls();
    } finally {
      const scopes = Promise.all([device.popErrorScope(), device.popErrorScope(), device.popErrorScope()]);
      this.watch(
        scopes.then(([memory, internal, invalid]) => {
          const fault = judge(memory ?? internal ?? invalid ?? undefined, !!memory);
          if (fault) throw fault;
        }),
      );
    }
  }

  /** Waits for `work` and for everything watched so far. An undelivered fault comes before `work`'s own result. */
  wait<T>(work: Promise<T>): Promise<T> {
    const [after, upTo] = [this.delivered, this.watched];
    const outcome = Promise.allSettled([work, this.settled]).then(() => {
      const faults = this.found.filter(({ task }) => task > after && task <= upTo).sort((a, b) => a.task - b.task);
      this.delivered = Math.max(this.delivered, upTo);
      if (faults.length > 0) throw faults[0].error;
      return work;
    });
    return this.unlessLost(outcome);
  }

  /** Gives `work`'s result, or rejects as soon as the device is lost. */
  unlessLost<T>(work: Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.waiting.add(reject);
      const settle = (): void => {
        if (this.lost) reject(this.lost);
        else resolve(work);
        this.waiting.delete(reject);
        if (this.waiting.size > 0) return;
        this.found = this.found.filter(({ task }) => task > this.delivered);
        this.onIdle?.();
      };
      // A call that fails because of a loss may say so before `device.lost` does.
      const afterLossIsKnown = (): Promise<void> => this.device.queue.onSubmittedWorkDone().then(settle, settle);
      work.then(settle, afterLossIsKnown);
      if (this.lost) reject(this.lost);
    });
  }

  /** Calls `action` once nothing is being waited for. */
  whenIdle(action: () => void): void {
    this.onIdle = action;
    this.unlessLost(this.settled).catch(action);
  }
}
