// The lowest layer of a context: its device, its open batch, its faults, and what it must destroy in the end.

import { CLError } from "../../compiler/errors.js";
import type { ContextOptions, ContextStats, DeviceInfo } from "../api/context.js";
import { Batch } from "./batch.js";
import { Faults } from "./faults.js";

export interface Destroyable {
  destroy(): void;
}

export class Core {
  readonly stats: ContextStats = { bytesUploaded: 0, bytesDownloaded: 0, launches: 0, submits: 0, liveBytes: 0 };
  /** The most work-groups in one dimension of a dispatch. */
  readonly maxGroups: number;
  readonly faults: Faults;
  readonly batch: Batch;
  /** Changes whenever something that a kernel may have set stops being usable. */
  epoch = 0;
  released = false;
  /** What `release` must destroy, since the device may be shared and live on. */
  private readonly owned = new Set<Destroyable>();

  constructor(
    readonly device: GPUDevice,
    readonly info: DeviceInfo,
    /** Also keeps the `GPU` object alive, without which Dawn crashes. */
    private readonly options: ContextOptions,
  ) {
    // The compiler counts on this bound to know the range of a global id, so a device that allows more is held to it.
    this.maxGroups = Math.min(device.limits.maxComputeWorkgroupsPerDimension, 65535);
    this.faults = new Faults(device, () => this.epoch++, options.onError);
    this.batch = new Batch(device, this.faults, this.stats);
    this.own(this.batch.staging.buffer);
  }

  own<T extends Destroyable>(object: T): T {
    this.owned.add(object);
    return object;
  }

  /** Destroys something owned, once the commands that may use it are submitted. */
  discard(object: Destroyable): void {
    if (!this.owned.delete(object)) return;
    this.batch.afterSubmit(() => {
      object.destroy();
      // Dawn frees a destroyed object's memory only once a later submit has run.
      this.batch.oweSubmit();
    });
  }

  checkOpen(): void {
    if (this.released) throw new CLError("CL_INVALID_CONTEXT", "The context has been released. Create a new one.");
  }

  /** Submits everything, and resolves once the GPU has run it or is lost. */
  drain(): Promise<unknown> {
    this.batch.flush();
    return this.device.queue.onSubmittedWorkDone();
  }

  /** Submits everything, and gives `work`'s result once every earlier fault is known. */
  settle<T>(work: () => Promise<T>): Promise<T> {
    this.batch.flush();
    return this.faults.wait(work());
  }

  /** Work that is already enqueued still runs, and pending promises still settle. */
  release(): void {
    if (this.released) return;
    this.batch.flush();
    this.released = true;
    this.epoch++;
    this.stats.liveBytes = 0;
    this.faults.close(() => {
      for (const object of this.owned) this.discard(object);
      if (!this.options.device) this.device.destroy();
    });
  }
}
