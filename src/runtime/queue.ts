// The command queue.

import { CLError } from "../compiler/errors.js";
import type { DeviceBuffer, DeviceImage, ImageRegion, MapSettings, Rect, Size, TypedArray } from "./api/memory.js";
import type { IndirectRange, Range } from "./api/program.js";
import type { CommandEvent, CommandQueue, LoopSettings, MappedRegion } from "./api/queue.js";
import { ACCESSES, checkBuffer } from "./buffers/buffer.js";
import * as buffers from "./buffers/transfers.js";
import { checkChoice, checkCount, checkObject, describe } from "./checks.js";
import type { Engine } from "./engine/engine.js";
import { QueueEvent } from "./event.js";
import { displayImage } from "./images/display.js";
import * as images from "./images/transfers.js";
import { KernelBase } from "./kernels/kernel.js";

export class Queue implements CommandQueue {
  private readonly event = new QueueEvent(this);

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
      const message = `enqueueLoop: until is a ${flag.type.name} buffer of ${flag.length}. Pass a Uint32Array buffer of 1 or more.`;
      throw new CLError("CL_INVALID_VALUE", message);
    }
    if (typeof body !== "function" || body.constructor.name === "AsyncFunction") {
      throw new CLError("CL_INVALID_VALUE", "enqueueLoop: the body must be a function that enqueues without awaiting.");
    }
    this.engine.control.loop(checkCount(maxIterations, "enqueueLoop: maxIterations"), flag, body);
    return this.event;
  }

  writeBuffer(buffer: DeviceBuffer, data: TypedArray, offset = 0): CommandEvent {
    buffers.writeBuffer(this.engine, buffer, data, offset, "writeBuffer");
    return this.event;
  }

  // Inside a loop, a command that returns a promise throws at once, since the body cannot await it.
  readBuffer<T extends TypedArray>(buffer: DeviceBuffer<T>, offset = 0, length?: number): Promise<T> {
    this.engine.checkOutsideLoop("readBuffer");
    return buffers.readBuffer(this.engine, buffer, offset, length, "readBuffer");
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
    buffers.writeBufferRect(this.engine, buffer, data, rect);
    return this.event;
  }

  readBufferRect<T extends TypedArray>(buffer: DeviceBuffer<T>, rect: Rect, into?: T): Promise<T> {
    this.engine.checkOutsideLoop("readBufferRect");
    return buffers.readBufferRect(this.engine, buffer, rect, into);
  }

  copyBufferRect(source: DeviceBuffer, destination: DeviceBuffer, rect: Rect): CommandEvent {
    buffers.copyBufferRect(this.engine, source, destination, rect);
    return this.event;
  }

  mapBuffer<T extends TypedArray>(buffer: DeviceBuffer<T>, settings?: MapSettings): Promise<MappedRegion<T>> {
    this.engine.checkOutsideLoop("mapBuffer");
    return this.map(buffer, settings ?? {});
  }

  private async map<T extends TypedArray>(buffer: DeviceBuffer<T>, settings: MapSettings): Promise<MappedRegion<T>> {
    const { engine, event } = this;
    const { access = "read-write", offset = 0 } = settings;
    checkChoice(access, ACCESSES, "mapBuffer: the access", "CL_INVALID_VALUE");
    const view = buffers.checkHostAccess(engine, buffer, "mapBuffer", access);
    const length = buffers.lengthFrom(view, offset, settings.length);
    view.locate("mapBuffer", offset, length);
    const blank = async (): Promise<T> => new view.type(new ArrayBuffer(length * view.type.BYTES_PER_ELEMENT)) as T;
    const data = await (access === "write-only"
      ? engine.faults.unlessLost(blank())
      : buffers.readBuffer(engine, view, offset, length, "mapBuffer"));
    let mapped = true;
    const unmap = (): CommandEvent => {
      if (mapped && access !== "read-only") buffers.writeBuffer(engine, view, data, offset, "unmap");
      mapped = false;
      return event;
    };
    return { data, unmap, [Symbol.dispose]: unmap };
  }

  writeImage(image: DeviceImage, data: TypedArray | GPUCopyExternalImageSource, region?: ImageRegion): CommandEvent {
    images.writeImage(this.engine, image, data, region);
    return this.event;
  }

  readImage(image: DeviceImage, region?: ImageRegion): Promise<TypedArray> {
    this.engine.checkOutsideLoop("readImage");
    return images.readImage(this.engine, image, region);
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

  flush(): void {
    this.engine.batch.flush();
  }

  finish(): Promise<void> {
    this.engine.checkOutsideLoop("finish");
    return this.drain();
  }

  private async drain(): Promise<void> {
    const { engine } = this;
    engine.checkOpen();
    await engine.settle(() => engine.device.queue.onSubmittedWorkDone());
  }
}
