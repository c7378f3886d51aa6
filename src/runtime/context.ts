// Opens a context, and makes the objects that belong to it.

import type { CLError } from "../compiler/errors.js";
import type { Context, ContextOptions, ContextStats, DeviceInfo } from "./api/context.js";
import type {
  ArrayKind,
  BufferOptions,
  DeviceBuffer,
  DeviceImage,
  DeviceStrings,
  ImageFormat,
  Sampler,
  SamplerSettings,
  TypedArray,
  TypedArrayConstructor,
} from "./api/memory.js";
import type { BuildSettings, LoadSettings, Program, ProgramBinary, Signatures } from "./api/program.js";
import type { CommandQueue } from "./api/queue.js";
import { createBuffer, uploadBuffer, wrapBuffer } from "./buffers/buffer.js";
import { createStrings } from "./buffers/strings.js";
import { checkObject, checkString, describe, invalid } from "./checks.js";
import { requestDevice, targetOf } from "./engine/device.js";
import { Engine } from "./engine/engine.js";
import { SamplerObject } from "./images/sampler.js";
import { createImage } from "./images/transfers.js";
import { buildProgram, loadProgram } from "./kernels/program.js";
import { Queue } from "./queue.js";

class ContextObject implements Context {
  readonly device: GPUDevice;
  readonly queue: CommandQueue;
  readonly info: DeviceInfo;
  readonly stats: ContextStats;

  constructor(private readonly engine: Engine) {
    this.device = engine.device;
    this.queue = new Queue(engine);
    this.info = engine.info;
    this.stats = engine.stats;
  }

  get lost(): Promise<CLError> {
    return this.engine.faults.whenLost();
  }

  buildProgram<S extends Signatures>(source: string, settings?: BuildSettings): Promise<Program<S>> {
    return this.build(() => buildProgram(this.engine, source, settings));
  }

  loadProgram<S extends Signatures>(binary: ProgramBinary<S>, settings?: LoadSettings): Promise<Program<S>> {
    return this.build(() => loadProgram(this.engine, binary, settings));
  }

  buildWgslProgram(source: string, settings?: Pick<BuildSettings, "fileName">): Promise<Program> {
    return this.build(async () => {
      checkString(source, "buildWgslProgram: the source");
      const { buildWgslProgram } = await import("./wgsl/program.js");
      return buildWgslProgram(this.engine, source, settings?.fileName ?? "program.wgsl");
    });
  }

  /** The signatures are the caller's claim. Arguments are checked as they are set, whatever it says. */
  private async build<S extends Signatures>(make: () => Promise<unknown>): Promise<Program<S>> {
    this.engine.checkOpen();
    return (await this.engine.faults.unlessLost(make())) as Program<S>;
  }

  createBuffer<T extends TypedArray>(data: T, options?: BufferOptions): DeviceBuffer<ArrayKind<T>>;
  createBuffer<T extends TypedArray>(
    type: TypedArrayConstructor<T>,
    length: number,
    options?: BufferOptions,
  ): DeviceBuffer<T>;
  createBuffer(
    source: TypedArray | TypedArrayConstructor,
    second?: number | BufferOptions,
    third?: BufferOptions,
  ): DeviceBuffer {
    return typeof source === "function"
      ? createBuffer(this.engine, source, second as number, third)
      : uploadBuffer(this.engine, source, second as BufferOptions | undefined);
  }

  wrapBuffer<T extends TypedArray>(
    gpuBuffer: GPUBuffer,
    type: TypedArrayConstructor<T>,
    options?: BufferOptions,
  ): DeviceBuffer<T> {
    return wrapBuffer(this.engine, gpuBuffer, type, options);
  }

  createStrings(strings: readonly string[], settings?: { width?: number }): DeviceStrings {
    return createStrings(this.engine, strings, settings?.width);
  }

  createImage(format: ImageFormat, data?: TypedArray | GPUCopyExternalImageSource): DeviceImage {
    return createImage(this.engine, format, data);
  }

  createSampler(settings: SamplerSettings): Sampler {
    this.engine.checkOpen();
    return new SamplerObject(settings);
  }

  release(): void {
    this.engine.release();
  }

  [Symbol.dispose](): void {
    this.release();
  }
}

export async function createContext(options: ContextOptions = {}): Promise<Context> {
  const gpu = checkObject(options, "createContext: the options").gpu ?? globalThis.navigator?.gpu;
  const device = options.device ?? (await requestDevice(gpu, options.powerPreference));
  if (!device.queue) throw invalid(`createContext: the device is ${describe(device)}. Pass a GPUDevice.`);
  const engine = new Engine(device, await targetOf(device, gpu), { ...options, gpu });
  return engine.faults.unlessLost(Promise.resolve(new ContextObject(engine)));
}
