// The state that all of a context's objects share.

import { CLError } from "../../compiler/errors.js";
import type { Target } from "../../compiler/launch.js";
import type { ContextOptions, ContextStats, DeviceInfo } from "../api/context.js";
import { overrides } from "../testing.js";
import type { Allocation } from "./allocation.js";
import { Batch } from "./batch.js";
import { Control } from "./control.js";
import { describeDevice } from "./device.js";
import { Faults } from "./faults.js";
import { Log } from "./log.js";
import { Mover } from "./mover.js";
import { Profiler } from "./profiler.js";
import { Readback } from "./readback.js";

export interface Destroyable {
  destroy(): void;
}

export class Engine {
  readonly info: DeviceInfo;
  readonly stats: ContextStats = { bytesUploaded: 0, bytesDownloaded: 0, launches: 0, submits: 0, liveBytes: 0 };
  /** The most work-groups in one dimension of a dispatch. */
  readonly maxGroups: number;
  readonly specialises: boolean;
  readonly faults: Faults;
  readonly batch: Batch;
  readonly control = new Control(this);
  readonly mover = new Mover(this);
  readonly readback = new Readback(this);
  readonly log: Log;
  readonly profiler: Profiler | undefined;
  readonly allocations = new WeakMap<GPUBuffer, Allocation>();
  /** Changes whenever something that a kernel may have set stops being usable. */
  epoch = 0;
  released = false;
  /** What `release` must destroy, since the device may be shared and live on. */
  private readonly owned = new Set<Destroyable>();

  constructor(
    readonly device: GPUDevice,
    readonly target: Target,
    /** Also keeps the `GPU` object alive, without which Dawn crashes. */
    private readonly options: ContextOptions,
  ) {
    this.info = describeDevice(device, target);
    this.maxGroups = device.limits.maxComputeWorkgroupsPerDimension;
    this.specialises = overrides.specialise ?? !target.software;
    this.faults = new Faults(device, () => this.epoch++);
    this.batch = new Batch(device, this.faults, this.stats);
    this.own(this.batch.staging.buffer);
    this.log = new Log(this, options.onPrintf);
    this.profiler = options.profiling && this.info.timestamps ? new Profiler(this) : undefined;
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

  /** Refuses what the GPU cannot skip. */
  checkOutsideLoop(command: string): void {
    if (!this.control.inLoop) return;
    const message = `${command} cannot be called inside enqueueLoop, since the GPU cannot skip it. Call it outside.`;
    throw new CLError("CL_INVALID_OPERATION", message);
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
    this.faults.whenIdle(() => {
      for (const object of this.owned) this.discard(object);
      if (!this.options.device) this.device.destroy();
    });
  }
}
