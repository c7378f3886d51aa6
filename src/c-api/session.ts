// The state of one running program. Every entry point takes it first.

import type { Context } from "../index.js";
import { Callbacks } from "./callbacks.js";
import { type Refusal, refuse } from "./errors.js";
import { Heap } from "./heap.js";
import type { Host } from "./host.js";
import { type ApiObject, ObjectTable } from "./objects.js";
import type { Answers } from "./queries.js";
import type { Scheduler } from "./scheduling/scheduler.js";

/** The one device. All of the program's contexts and queues share its context and its queue. */
export interface Device {
  readonly gpu: Context;
  readonly answers: Answers;
  readonly scheduler: Scheduler;
}

/** A context, as far as messages are concerned. */
export interface Listener {
  /** Gives false if the program set no callback. */
  notify(message: string): boolean;
}

export class Session {
  readonly heap: Heap;
  readonly callbacks: Callbacks;
  readonly objects = new ObjectTable();
  /** The device, or why there is none. */
  opened: Device | string = "WebGPU is still starting.";

  constructor(readonly host: Host) {
    this.heap = new Heap(host);
    this.callbacks = new Callbacks(host, this.heap);
  }

  get device(): Device {
    return typeof this.opened === "string" ? refuse("CL_DEVICE_NOT_FOUND", this.opened) : this.opened;
  }

  get gpu(): Context {
    return this.device.gpu;
  }

  /** Call it before anything is changed, so that a refused call has no effect. */
  checkCanWait(): void {
    const obstacle = this.host.obstacleToWaiting();
    if (obstacle) refuse("CL_INVALID_OPERATION", `This call has to wait, but ${obstacle}`);
  }

  /** Gives the message to the callback of the object's context, or else to the console. */
  report(source: string, { code, message }: Refusal, about: ApiObject | undefined): void {
    const text = `${source}: ${code}: ${message.trimEnd()}`;
    if (!(about?.root as Listener | undefined)?.notify(text)) this.host.logError(`cleat: ${text}`);
  }
}
