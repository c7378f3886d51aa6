// The state that all of a context's objects share: the core, and the services that are built on it in this order.

import { CLError } from "../../compiler/errors.js";
import { LOCK_WORDS } from "../../compiler/launch.js";
import type { Target } from "../../compiler/target.js";
import type { ContextOptions } from "../api/context.js";
import { overrides } from "../testing.js";
import { Allocation } from "./allocation.js";
import { Control } from "./control.js";
import { Core } from "./core.js";
import { describeDevice } from "./device.js";
import { Log } from "./log.js";
import { Mover } from "./mover.js";
import { Pacer } from "./pacer.js";
import { Profiler } from "./profiler.js";
import { Readback } from "./readback.js";
import { Receipts } from "./receipts.js";

export class Engine extends Core {
  readonly specialises: boolean;
  readonly readback: Readback;
  readonly receipts: Receipts;
  readonly pacer: Pacer;
  readonly control: Control;
  readonly mover: Mover;
  readonly log: Log;
  /** Whether launches are timed unless they say otherwise. */
  readonly profiles: boolean;
  /** The allocation behind each `GPUBuffer` that a user has seen. */
  readonly allocations = new WeakMap<GPUBuffer, Allocation>();
  private madeProfiler: Profiler | undefined;
  private madeScratch: Allocation | undefined;
  private madeLocks: { readonly memory: Allocation; readonly spoilings: number } | undefined;

  constructor(
    device: GPUDevice,
    readonly target: Target,
    options: ContextOptions,
  ) {
    super(device, describeDevice(device, target), options);
    this.specialises = overrides.specialise ?? target.tuning.hotShaders;
    this.readback = new Readback(this);
    this.receipts = new Receipts(this, this.readback);
    this.pacer = new Pacer(this, this.receipts, options.maxSubmitMilliseconds);
    this.control = new Control(this, this.readback);
    this.mover = new Mover(this, this.control, this.receipts, this.pacer);
    this.log = new Log(this, this.readback, options.onPrintf);
    this.profiles = !!options.profiling;
  }

  /** Made on first use, if the device can time launches. */
  get profiler(): Profiler | undefined {
    if (this.info.timestamps) this.madeProfiler ??= new Profiler(this, this.readback);
    return this.madeProfiler;
  }

  /** Room for large private arrays. Launches run one after another, so they all share it. */
  scratch(bytes: number): Allocation {
    if (!this.madeScratch?.live || this.madeScratch.size < bytes) {
      this.madeScratch?.free();
      // Powers of two keep growing launches from allocating it again and again.
      this.madeScratch = new Allocation(this, 2 ** Math.ceil(Math.log2(bytes)));
      // Other kernels have the old one bound.
      this.epoch++;
    }
    this.madeScratch.use();
    return this.madeScratch;
  }

  /** The locks of 64-bit atomics. A batch that was stopped may have left some taken, so a fault renews them. */
  get locks(): Allocation {
    const { spoilings } = this.faults;
    if (this.madeLocks?.spoilings !== spoilings) {
      this.madeLocks?.memory.free();
      this.madeLocks = { memory: new Allocation(this, 4 * LOCK_WORDS), spoilings };
    }
    return this.madeLocks.memory;
  }

  /** Refuses what the GPU cannot skip. */
  checkOutsideLoop(command: string): void {
    if (!this.control.inLoop) return;
    const message = `${command} cannot be called inside enqueueLoop, since the GPU cannot skip it. Call it outside.`;
    throw new CLError("CL_INVALID_OPERATION", message);
  }
}
