// Failures that WebGPU reports late. They are kept in order until a read or a `finish()` can deliver them.

import { CLError } from "../../compiler/errors.js";

/** Turns WebGPU's verdict on some calls into the error to report, if any. */
export type Verdict = (error: GPUError | undefined, outOfMemory: boolean) => Error | undefined;

/** Makes WebGPU calls in an error scope. It is closed even if they throw, since the device may be shared. */
export function inScope<T>(device: GPUDevice, filter: GPUErrorFilter, calls: () => T): [T, Promise<GPUError | null>] {
  device.pushErrorScope(filter);
  try {
    return [calls(), device.popErrorScope()];
  } catch (error) {
    device.popErrorScope();
    throw error;
  }
}

export class Faults {
  private lost: CLError | undefined;
  /** Settles once every task watched so far has. It never rejects. */
  private settled: Promise<unknown> = Promise.resolve();
  private watched = 0;
  /** Faults of the first this many tasks have been delivered. */
  private delivered = 0;
  private found: { readonly task: number; readonly error: unknown }[] = [];
  private readonly waiting = new Set<(error: unknown) => void>();
  /** The last fault that a guard found. */
  private latest: Error | undefined;
  private onIdle: (() => void) | undefined;

  /** `onFault` is called when a guard finds one, since whatever the failed calls were to set up is then missing. */
  constructor(
    private readonly device: GPUDevice,
    private readonly onFault: () => void,
  ) {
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

  /** Makes WebGPU calls, and has `judge` say later whether they failed. `other` is what can fail besides validation. */
  guard<T>(calls: () => T, judge: Verdict, other: GPUErrorFilter = "out-of-memory"): T {
    const { device, latest } = this;
    const [[result, otherScope], validationScope] = inScope(device, "validation", () => inScope(device, other, calls));
    this.watch(
      Promise.all([otherScope, validationScope]).then(([failed, invalid]) => {
        const fault = judge(failed ?? invalid ?? undefined, !!failed);
        if (!fault) return;
        // Calls on an object whose failure was not yet known are invalid for that reason alone.
        if (failed || this.latest === latest) this.latest = fault;
        this.onFault();
        throw this.latest;
      }),
    );
    return result;
  }

  /** Resolves after `device.lost`, if the device is lost by now. It does not wait for the GPU's work. */
  private async roundTrip(): Promise<unknown> {
    // The caller's own code runs first, in case it destroys the device.
    await undefined;
    this.device.pushErrorScope("validation");
    return this.device.popErrorScope();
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
      Promise.all([work, this.roundTrip()]).then(settle, () => this.roundTrip().then(settle, settle));
      if (this.lost) reject(this.lost);
    });
  }

  /** Calls `action` once nothing is being waited for. */
  whenIdle(action: () => void): void {
    this.onIdle = action;
    this.unlessLost(this.settled).catch(action);
  }
}
