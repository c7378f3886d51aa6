// The public types of the command queue.

import type { CLError } from "../../compiler/errors.js";
import type { DeviceBuffer, DeviceImage, ImageRegion, MapSettings, Rect, Size, TypedArray } from "./memory.js";
import type { IndirectRange, Kernel, KernelSignature, Range } from "./program.js";

/** Awaiting it submits the queue and waits for the command. It costs nothing until then. */
export interface CommandEvent extends PromiseLike<void> {
  /** When a launch ran on the GPU. Needs the launch's `profile` or the context's `profiling`. */
  profile(): Promise<LaunchTimes>;
}

export interface LaunchTimes {
  /** Nanoseconds on the GPU's clock. */
  readonly start: bigint;
  readonly end: bigint;
  readonly milliseconds: number;
}

export interface LaunchSettings {
  /** Times this launch, for `CommandEvent.profile`. The default is the context's `profiling`. */
  profile?: boolean;
}

export interface LoopSettings {
  maxIterations: number;
  until: DeviceBuffer<Uint32Array>;
}

export interface MappedRegion<T extends TypedArray> extends Disposable {
  readonly data: T;
  /** Enqueues the write of `data`, unless the region is read-only. */
  unmap(): CommandEvent;
}

/** Runs commands in order. No method waits for the GPU, except through the promise that it returns. */
export interface CommandQueue {
  /** Whether the body of an `enqueueLoop` is running. */
  readonly insideLoop: boolean;

  enqueueKernel<S extends KernelSignature>(
    kernel: Kernel<S>,
    range: Range | IndirectRange,
    settings?: LaunchSettings,
  ): CommandEvent;
  /** Calls `body` to enqueue each iteration. The GPU skips every iteration that starts with `until[0] != 0`. */
  enqueueLoop(settings: LoopSettings, body: (iteration: number) => void): CommandEvent;

  /** Copies `data` before it returns. */
  writeBuffer<T extends TypedArray>(buffer: DeviceBuffer<T>, data: NoInfer<T>, offset?: number): CommandEvent;
  readBuffer<T extends TypedArray>(buffer: DeviceBuffer<T>, offset?: number, length?: number): Promise<T>;
  /** Copies all of `source` to the start of `destination`. The two may overlap. */
  copyBuffer<T extends TypedArray>(source: DeviceBuffer<T>, destination: DeviceBuffer<T>): CommandEvent;
  fillBuffer<T extends TypedArray>(buffer: DeviceBuffer<T>, pattern: number | bigint | NoInfer<T>): CommandEvent;
  writeBufferRect<T extends TypedArray>(buffer: DeviceBuffer<T>, data: NoInfer<T>, rect: Rect): CommandEvent;
  /**
   * Resolves with `into`, or else with a new array just long enough for `rect.destination`. A function is called at
   * once and again when the bytes arrive, for memory that may move meanwhile, such as a WebAssembly heap.
   */
  readBufferRect<T extends TypedArray>(buffer: DeviceBuffer<T>, rect: Rect, into?: NoInfer<T | (() => T)>): Promise<T>;
  copyBufferRect<T extends TypedArray>(source: DeviceBuffer<T>, destination: DeviceBuffer<T>, rect: Rect): CommandEvent;
  mapBuffer<T extends TypedArray>(buffer: DeviceBuffer<T>, settings?: MapSettings): Promise<MappedRegion<T>>;

  /** Takes tightly packed pixels, or a picture such as an `ImageBitmap` or a canvas. */
  writeImage(image: DeviceImage, data: TypedArray | GPUCopyExternalImageSource, region?: ImageRegion): CommandEvent;
  readImage(image: DeviceImage, region?: ImageRegion): Promise<TypedArray>;
  copyImage(source: DeviceImage, destination: DeviceImage, region?: ImageRegion & { to?: Size }): CommandEvent;
  /** `color` is red, green, blue and alpha, as `write_image` takes them. */
  fillImage(image: DeviceImage, color: readonly number[], region?: ImageRegion): CommandEvent;
  copyImageToBuffer(source: DeviceImage, destination: DeviceBuffer, region?: ImageRegion): CommandEvent;
  copyBufferToImage(source: DeviceBuffer, destination: DeviceImage, region?: ImageRegion): CommandEvent;
  /** Draws a 2D image over the whole of a canvas, with no readback. */
  displayImage(image: DeviceImage, canvas: HTMLCanvasElement | OffscreenCanvas): CommandEvent;

  /**
   * Calls `commands`, and later calls `onSpoilt` if anything that it enqueued may not have run. That comes before any
   * promise or `onError` reports the failure. It is for objects whose state on the host must match the GPU's.
   */
  watch<T>(commands: () => T, onSpoilt: (error: CLError) => void): T;

  flush(): void;
  finish(): Promise<void>;
}
