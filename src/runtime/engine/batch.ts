// The open command encoder. Dispatches share one compute pass, and no state is set twice.
//
// Batches start small, so that the GPU starts soon, and grow while the host keeps enqueueing, so that submits are few.

import { CLError } from "../../compiler/errors.js";
import type { ContextStats } from "../api/context.js";
import type { Faults, Verdict } from "./faults.js";
import { Staging } from "./staging.js";

const FIRST_BATCH = 16;
export const LARGEST_BATCH = 512;

/** In Node, a promise's turn costs less than one of `queueMicrotask`. */
const RESOLVED = Promise.resolve();

const judgeSubmit: Verdict = (error, outOfMemory) =>
  error &&
  new CLError(
    outOfMemory ? "CL_OUT_OF_RESOURCES" : "CL_INVALID_OPERATION",
    `WebGPU refused a batch of commands, and none of them ran: ${error.message}`,
  );

/** What a batch needs of a pipeline. */
export interface Dispatchable {
  /** Set once a build has been started, which is enough to encode with. */
  readonly compiled: GPUComputePipeline | undefined;
  /** The parameters of its last dispatch, and their bytes. */
  readonly params: Uint32Array;
  readonly paramBytes: ArrayBuffer;
  /** Whether the parameters are immediate data, and not a uniform buffer. */
  readonly immediate: boolean;
  /** Fills `params` from a dispatch's words, and tells whether that changed them. */
  pickParams(words: Uint32Array): boolean;
}

export class Batch {
  readonly staging: Staging;
  private encoder: GPUCommandEncoder | undefined;
  private pass: GPUComputePassEncoder | undefined;
  private pipeline: Dispatchable | undefined;
  private group: GPUBindGroup | undefined;
  private readonly paramsOffset = [0];
  private readonly uniformAlignment: number;
  private commands = 0;
  private limit = FIRST_BATCH;
  private flushScheduled = false;
  private submitOwed = false;
  private readonly before: ((last: boolean) => void)[] = [];
  private readonly after: (() => void)[] = [];
  private ending: ((encoder: GPUCommandEncoder) => void) | undefined;

  constructor(
    private readonly device: GPUDevice,
    private readonly faults: Faults,
    private readonly stats: ContextStats,
  ) {
    this.staging = new Staging(device);
    this.uniformAlignment = device.limits.minUniformBufferOffsetAlignment;
  }

  get empty(): boolean {
    return this.encoder === undefined;
  }

  /** The encoder, with no pass open. */
  encode(): GPUCommandEncoder {
    this.endPass();
    this.scheduleFlush();
    this.encoder ??= this.device.createCommandEncoder();
    return this.encoder;
  }

  beginPass(descriptor?: GPUComputePassDescriptor): GPUComputePassEncoder {
    this.pass = this.encode().beginComputePass(descriptor);
    return this.pass;
  }

  endPass(): void {
    this.pass?.end();
    this.pass = this.pipeline = this.group = undefined;
  }

  /** Sets up the pass for a dispatch, with parameters picked from `words`. */
  bind(pipeline: Dispatchable, group: GPUBindGroup, words: Uint32Array): GPUComputePassEncoder {
    const pass = this.pass ?? this.beginPass();
    const switched = pipeline !== this.pipeline;
    if (switched) pass.setPipeline(pipeline.compiled as GPUComputePipeline);
    this.pipeline = pipeline;
    const changed = pipeline.pickParams(words) || switched;
    const { params } = pipeline;
    if (pipeline.immediate) {
      // Dawn for Node takes a whole ArrayBuffer five times as fast as a typed array.
      if (changed && params.length > 0) pass.setImmediates(0, pipeline.paramBytes);
      if (group !== this.group) pass.setBindGroup(0, group);
    } else {
      if (changed) this.paramsOffset[0] = this.staging.add(params, this.uniformAlignment);
      if (changed || group !== this.group) pass.setBindGroup(0, group, this.paramsOffset);
    }
    this.group = group;
    return pass;
  }

  /** Ends a command. Apart from the calls below, only this submits, so staged data lasts for a whole command. */
  commit(): void {
    if (++this.commands < this.limit && !this.staging.full) return;
    this.limit = Math.min(4 * this.limit, LARGEST_BATCH);
    this.submit();
  }

  /** `action` may encode. `last` tells it that no later submit is certain to come. */
  beforeSubmit(action: (last: boolean) => void): void {
    this.before.push(action);
  }

  /** `ending` encodes the last commands of every batch. */
  endEachWith(ending: (encoder: GPUCommandEncoder) => void): void {
    this.ending = ending;
  }

  /** Calls `action` once all that has been encoded is submitted. */
  afterSubmit(action: () => void): void {
    if (this.empty) action();
    else this.after.push(action);
  }

  /** Sees that a submit follows by the end of this task, even if it has no commands. */
  oweSubmit(): void {
    this.submitOwed = true;
    this.scheduleFlush();
  }

  flush(): void {
    this.limit = FIRST_BATCH;
    this.submit(true);
  }

  submit(last = false): void {
    if (this.before.length > 0) for (const action of this.before.splice(0)) action(last);
    const { encoder, device } = this;
    if (!encoder && !(last && this.submitOwed)) return;
    this.endPass();
    if (encoder) this.ending?.(encoder);
    this.encoder = undefined;
    this.submitOwed = false;
    this.commands = 0;
    this.stats.submits++;
    this.faults.guard(() => {
      this.staging.upload();
      device.queue.submit(encoder ? [encoder.finish()] : []);
    }, judgeSubmit);
    for (const action of this.after.splice(0)) action();
  }

  private scheduleFlush(): void {
    if (this.flushScheduled) return;
    this.flushScheduled = true;
    // The first turn lets an event that is awaited at once add its own commands, which saves a submit.
    RESOLVED.then().then(this.flushAsScheduled);
  }

  private readonly flushAsScheduled = (): void => {
    this.flushScheduled = false;
    this.flush();
  };
}
