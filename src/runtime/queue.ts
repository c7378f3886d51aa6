// The command queue.

import { CLError } from "../compiler/errors.js";
import { checkSettings, checkSurplus } from "../compiler/usage.js";
import type { DeviceBuffer, DeviceImage, ImageRegion, MapSettings, Rect, Size, TypedArray } from "./api/memory.js";
import type { IndirectRange, Range } from "./api/program.js";
import type { CommandEvent, CommandQueue, LaunchSettings, LoopSettings, MappedRegion } from "./api/queue.js";
import { checkBuffer } from "./buffers/buffer.js";
import * as rectangles from "./buffers/rectangles.js";
import * as buffers from "./buffers/transfers.js";
import { checkCount, checkOptional, describe, invalid } from "./checks.js";
import type { Engine } from "./engine/engine.js";
import { QueueEvent } from "./event.js";
import { LAUNCH, LOOP } from "./forms.js";
import { displayImage } from "./images/display.js";
import * as images from "./images/transfers.js";
import { KernelBase } from "./kernels/kernel.js";

/** The times of an empty launch. */
const NO_TIME = { start: 0n, end: 0n, milliseconds: 0 };

export class Queue implements CommandQueue {
  private readonly event = new QueueEvent(this);
  /** Resolves once every read and `finish` so far has its answer. */
  private answered = Promise.resolve();

  constructor(private readonly engine: Engine) {}

  get insideLoop(): boolean {
    return this.engine.control.inLoop;
  }

  enqueueKernel(
    kernel: unknown,
    range: Range | IndirectRange,
    settings?: LaunchSettings,
    ...surplus: unknown[]
  ): CommandEvent {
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
    const timed = settings === undefined && surplus.length === 0 ? engine.profiles : this.isTimed(settings, surplus);
    const times = kernel.launch(range, timed);
    if (!timed || !engine.info.timestamps) return this.event;
    return new QueueEvent(this, () => engine.settle(times ?? (async () => NO_TIME)));
  }

  enqueueLoop(settings: LoopSettings, body: (iteration: number) => void): CommandEvent {
    const { maxIterations, until } = checkSettings(settings, "enqueueLoop: the settings", LOOP);
    const flag = checkBuffer(this.engine, until, "enqueueLoop: until");
    if (flag.type.BYTES_PER_ELEMENT !== 4 || flag.length === 0) {
      throw invalid(
        `enqueueLoop: until is a ${flag.type.name} buffer of ${flag.length}. Pass a Uint32Array buffer of 1 or more.`,
      );
    }
    const refuseBody = (): never => {
      throw invalid("enqueueLoop: the body must be a function that enqueues without awaiting, and returns no promise.");
    };
    if (typeof body !== "function" || /^(Async|Generator)/.test(body.constructor.name)) refuseBody();
    this.engine.control.loop(checkCount(maxIterations, "enqueueLoop: maxIterations"), flag, (iteration) => {
      // What a promise goes on to enqueue would run after the loop, whatever `until` says. An event is harmless.
      const result: unknown = body(iteration);
      if (typeof (result as PromiseLike<void>)?.then === "function" && !(result instanceof QueueEvent)) refuseBody();
    });
    return this.event;
  }

  writeBuffer(buffer: DeviceBuffer, data: TypedArray, offset = 0, ...surplus: unknown[]): CommandEvent {
    checkSurplus(surplus, "writeBuffer(buffer, data.subarray(start, end), offset)", [0, data?.length]);
    buffers.writeBuffer(this.engine, buffer, data, offset);
    return this.event;
  }

  readBuffer<T extends TypedArray>(
    buffer: DeviceBuffer<T>,
    offset = 0,
    length?: number,
    ...surplus: unknown[]
  ): Promise<T> {
    return this.inOrder("readBuffer", async () => {
      checkSurplus(surplus, "readBuffer(buffer, offset, length), which resolves with a new array");
      return buffers.readBuffer(this.engine, buffer, offset, length);
    });
  }

  copyBuffer(source: DeviceBuffer, destination: DeviceBuffer, ...surplus: unknown[]): CommandEvent {
    checkSurplus(surplus, "copyBuffer(source.subBuffer(offset, length), destination.subBuffer(offset, length))", [
      0,
      0,
      source?.length,
    ]);
    buffers.copyBuffer(this.engine, source, destination);
    return this.event;
  }

  fillBuffer(buffer: DeviceBuffer, pattern: number | bigint | TypedArray, ...surplus: unknown[]): CommandEvent {
    checkSurplus(surplus, "fillBuffer(buffer.subBuffer(offset, length), pattern)", [0, buffer?.length]);
    buffers.fillBuffer(this.engine, buffer, pattern);
    return this.event;
  }

  writeBufferRect(buffer: DeviceBuffer, data: TypedArray, rect: Rect, ...surplus: unknown[]): CommandEvent {
    checkSurplus(surplus, "writeBufferRect(buffer, data, { size, source, destination })");
    rectangles.writeBufferRect(this.engine, buffer, data, rect);
    return this.event;
  }

  readBufferRect<T extends TypedArray>(
    buffer: DeviceBuffer<T>,
    rect: Rect,
    into?: T | (() => T),
    ...surplus: unknown[]
  ): Promise<T> {
    return this.inOrder("readBufferRect", async () => {
      checkSurplus(surplus, "readBufferRect(buffer, { size, source, destination }, into)");
      return rectangles.readBufferRect(this.engine, buffer, rect, into);
    });
  }

  copyBufferRect(source: DeviceBuffer, destination: DeviceBuffer, rect: Rect, ...surplus: unknown[]): CommandEvent {
    checkSurplus(surplus, "copyBufferRect(source, destination, { size, source, destination })");
    rectangles.copyBufferRect(this.engine, source, destination, rect);
    return this.event;
  }

  mapBuffer<T extends TypedArray>(
    buffer: DeviceBuffer<T>,
    settings?: MapSettings,
    ...surplus: unknown[]
  ): Promise<MappedRegion<T>> {
    return this.inOrder("mapBuffer", async () => {
      checkSurplus(surplus, "mapBuffer(buffer, { access, offset, length })");
      return buffers.mapBuffer(this.engine, buffer, settings, this.event);
    });
  }

  writeImage(
    image: DeviceImage,
    data: TypedArray | GPUCopyExternalImageSource,
    region?: ImageRegion,
    ...surplus: unknown[]
  ): CommandEvent {
    checkSurplus(surplus, "writeImage(image, data, { origin, size })");
    images.writeImage(this.engine, image, data, region);
    return this.event;
  }

  readImage(image: DeviceImage, region?: ImageRegion, ...surplus: unknown[]): Promise<TypedArray> {
    return this.inOrder("readImage", async () => {
      checkSurplus(surplus, "readImage(image, { origin, size }), which resolves with a new array");
      return images.readImage(this.engine, image, region);
    });
  }

  copyImage(
    source: DeviceImage,
    destination: DeviceImage,
    region?: ImageRegion & { to?: Size },
    ...surplus: unknown[]
  ): CommandEvent {
    checkSurplus(surplus, "copyImage(source, destination, { origin, size, to })");
    images.copyImage(this.engine, source, destination, region);
    return this.event;
  }

  fillImage(image: DeviceImage, color: readonly number[], region?: ImageRegion, ...surplus: unknown[]): CommandEvent {
    checkSurplus(surplus, "fillImage(image, [red, green, blue, alpha], { origin, size })");
    images.fillImage(this.engine, image, color, region);
    return this.event;
  }

  copyImageToBuffer(
    source: DeviceImage,
    destination: DeviceBuffer,
    region?: ImageRegion,
    ...surplus: unknown[]
  ): CommandEvent {
    checkSurplus(surplus, "copyImageToBuffer(image, buffer.subBuffer(offset, length), { origin, size })", [0]);
    images.copyImageToBuffer(this.engine, source, destination, region);
    return this.event;
  }

  copyBufferToImage(
    source: DeviceBuffer,
    destination: DeviceImage,
    region?: ImageRegion,
    ...surplus: unknown[]
  ): CommandEvent {
    checkSurplus(surplus, "copyBufferToImage(buffer.subBuffer(offset, length), image, { origin, size })");
    images.copyBufferToImage(this.engine, source, destination, region);
    return this.event;
  }

  displayImage(image: DeviceImage, canvas: HTMLCanvasElement | OffscreenCanvas, ...surplus: unknown[]): CommandEvent {
    checkSurplus(surplus, "displayImage(image, canvas), which covers the whole canvas");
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
      const { receipts, readback } = engine;
      // An audit follows all the work and maps a buffer, which shows too that the device is not lost.
      const audit = receipts.outstanding ? receipts.audit() : undefined;
      await engine.settle<unknown>(() => audit ?? Promise.all([readback.checkDevice(), engine.drain()]));
    });
  }

  private isTimed(settings: LaunchSettings | undefined, surplus: readonly unknown[]): boolean {
    const isSize = typeof settings === "number" || Array.isArray(settings);
    checkSurplus(isSize ? [settings] : surplus, "enqueueKernel(kernel, { global, local, offset })");
    const { profile } = checkSettings(settings, "enqueueKernel: the settings", LAUNCH);
    checkOptional(profile, "boolean", "enqueueKernel: profile");
    return profile ?? this.engine.profiles;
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
