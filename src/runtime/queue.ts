// The command queue.

import { CLError } from "../compiler/errors.js";
import type { DeviceBuffer, DeviceImage, ImageRegion, MapSettings, Rect, Size, TypedArray } from "./api/memory.js";
import type { IndirectRange, Range } from "./api/program.js";
import type { CommandEvent, CommandQueue, LoopSettings, MappedRegion } from "./api/queue.js";
import { checkBuffer } from "./buffers/buffer.js";
import * as rectangles from "./buffers/rectangles.js";
import * as buffers from "./buffers/transfers.js";
import { checkCount, checkObject, describe, invalid } from "./checks.js";
import type { Engine } from "./engine/engine.js";
import { QueueEvent } from "./event.js";
import { displayImage } from "./images/display.js";
import * as images from "./images/transfers.js";
import { KernelBase } from "./kernels/kernel.js";

export class Queue implements CommandQueue {
  private readonly event = new QueueEvent(this);
  /** Resolves once every read and `finish` so far has its answer. */
  private answered = Promise.resolve();

  constructor(private readonly engine: Engine) {}

  get insideLoop(): boolean {
    return this.engine.control.inLoop;
  }

  enqueueKernel(kernel: unknown, range: Range | IndirectRange): CommandEvent {
    const { engine } = this;
    if (!(kernel instanceof KernelBase)) {
      throw new CLError(
        "CL_INVALID_KERNEL",
        `enqueueKernel was given ${describe(kernel)}. Pass a kernel from createKernel.`,
      );
    }
    if (kernel.engine !== engine) {
      const message = `Kernel '${kernel.name}' belongs to another context. Build its program in this one.`;
      throw new CLError("CL_INVALID_CONTEXT", message);
    }
    const ran = kernel.launch(range);
    if (!engine.profiler) return this.event;
    return new QueueEvent(this, ran ? engine.profiler.last : async () => ({ start: 0n, end: 0n, milliseconds: 0 }));
  }

  enqueueLoop(settings: LoopSettings, body: (iteration: number) => void): CommandEvent {
    const { maxIterations, until } = checkObject(settings, "enqueueLoop: the settings");
    const flag = checkBuffer(this.engine, until, "enqueueLoop: until");
    if (flag.type.BYTES_PER_ELEMENT !== 4 || flag.length === 0) {
      throw invalid(
        `enqueueLoop: until is a ${flag.type.name} buffer of ${flag.length}. Pass a Uint32Array buffer of 1 or more.`,
      );
    }
    if (typeof body !== "function" || body.constructor.name === "AsyncFunction") {
      throw invalid("enqueueLoop: the body must be a function that enqueues without awaiting.");
    }
    this.engine.control.loop(checkCount(maxIterations, "enqueueLoop: maxIterations"), flag, body);
    return this.event;
  }

  writeBuffer(buffer: DeviceBuffer, data: TypedArray, offset = 0): CommandEvent {
    buffers.writeBuffer(this.engine, buffer, data, offset);
    return this.event;
  }

  readBuffer<T extends TypedArray>(buffer: DeviceBuffer<T>, offset = 0, length?: number): Promise<T> {
    return this.inOrder("readBuffer", () => buffers.readBuffer(this.engine, buffer, offset, length));
  }

  copyBuffer(source: DeviceBuffer, destination: DeviceBuffer): CommandEvent {
    buffers.copyBuffer(this.engine, source, destination);
    return this.event;
  }

  fillBuffer(buffer: DeviceBuffer, pattern: number | bigint | TypedArray): CommandEvent {
    buffers.fillBuffer(this.engine, buffer, pattern);
    return this.event;
  }

  writeBufferRect(buffer: DeviceBuffer, data: TypedArray, rect: Rect): CommandEvent {
    rectangles.writeBufferRect(this.engine, buffer, data, rect);
    return this.event;
  }

  readBufferRect<T extends TypedArray>(buffer: DeviceBuffer<T>, rect: Rect, into?: T): Promise<T> {
    return this.inOrder("readBufferRect", () => rectangles.readBufferRect(this.engine, buffer, rect, into));
  }

  copyBufferRect(source: DeviceBuffer, destination: DeviceBuffer, rect: Rect): CommandEvent {
    rectangles.copyBufferRect(this.engine, source, destination, rect);
    return this.event;
  }

  mapBuffer<T extends TypedArray>(buffer: DeviceBuffer<T>, settings?: MapSettings): Promise<MappedRegion<T>> {
    return this.inOrder("mapBuffer", () => buffers.mapBuffer(this.engine, buffer, settings ?? {}, this.event));
  }

  writeImage(image: DeviceImage, data: TypedArray | GPUCopyExternalImageSource, region?: ImageRegion): CommandEvent {
    images.writeImage(this.engine, image, data, region);
    return this.event;
  }

  readImage(image: DeviceImage, region?: ImageRegion): Promise<TypedArray> {
    return this.inOrder("readImage", () => images.readImage(this.engine, image, region));
  }

  copyImage(source: DeviceImage, destination: DeviceImage, region?: ImageRegion & { to?: Size }): CommandEvent {
    images.copyImage(this.engine, source, destination, region);
    return this.event;
  }

  fillImage(image: DeviceImage, color: readonly number[], region?: ImageRegion): CommandEvent {
    images.fillImage(this.engine, image, color, region);
    return this.event;
  }

  copyImageToBuffer(source: DeviceImage, destination: DeviceBuffer, region?: ImageRegion): CommandEvent {
    images.copyImageToBuffer(this.engine, source, destination, region);
    return this.event;
  }

  copyBufferToImage(source: DeviceBuffer, destination: DeviceImage, region?: ImageRegion): CommandEvent {
    images.copyBufferToImage(this.engine, source, destination, region);
    return this.event;
  }

  displayImage(image: DeviceImage, canvas: HTMLCanvasElement | OffscreenCanvas): CommandEvent {
    displayImage(this.engine, image, canvas);
    return this.event;
  }

  watch<T>(commands: () => T, onSpoilt: (error: CLError) => void): T {
    const { faults, batch } = this.engine;
    // Each call needs an entry of its own, though several may share a listener.
    const witness = (error: CLError): void => onSpoilt(error);
    faults.witnesses.add(witness);
    try {
      return commands();
    } finally {
      batch.afterSubmit(() => faults.witnesses.delete(witness));
    }
  }

  flush(): void {
    this.engine.batch.flush();
  }

  finish(): Promise<void> {
    const { engine } = this;
    return this.inOrder("finish", async () => {
      engine.checkOpen();
      await engine.settle(() => Promise.all([engine.readback.checkDevice(), engine.drain()]));
    });
  }

  /** Starts a command that returns a promise, which settles after those of all earlier commands. WebGPU's need not. */
  private inOrder<T>(command: string, start: () => Promise<T>): Promise<T> {
    // This throws at once, since a loop's body cannot await.
    this.engine.checkOutsideLoop(command);
    const result = start();
    this.answered = Promise.allSettled([this.answered, result]).then(() => {});
    return this.answered.then(() => result);
  }
}
