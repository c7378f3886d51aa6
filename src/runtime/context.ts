// Opens a context, and makes the objects that belong to it.

import { downloaded } from "../compiler/download.js";
import type { CLError } from "../compiler/errors.js";
import { checkAwaited, checkSettings, checkSurplus, demandAwait } from "../compiler/usage.js";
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
import type { BuildSettings, CompiledUnit, LoadSettings, Program, ProgramBinary, Signatures } from "./api/program.js";
import type { CommandQueue } from "./api/queue.js";
import { createBuffer, uploadBuffer, wrapBuffer } from "./buffers/buffer.js";
import { createStrings } from "./buffers/strings.js";
import { checkObject, checkOptional, checkString, describe, invalid } from "./checks.js";
import { requestDevice, targetOf } from "./engine/device.js";
import { Engine } from "./engine/engine.js";
import * as forms from "./forms.js";
import { SamplerObject } from "./images/sampler.js";
import { createImage } from "./images/transfers.js";
import { buildProgram, compileUnit, loadProgram } from "./kernels/program.js";
import { Queue } from "./queue.js";
import { warmUp } from "./workers/index.js";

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

  buildProgram<S extends Signatures>(
    source: string,
    settings?: BuildSettings,
    ...surplus: unknown[]
  ): Promise<Program<S>> {
    return this.build("buildProgram", () => {
      checkSurplus(surplus, "buildProgram(source, { options, headers })");
      const { specialize } = checkSettings(settings, "buildProgram: the settings", forms.BUILD);
      checkOptional(specialize, "boolean", "buildProgram: specialize");
      return buildProgram(this.engine, source, settings);
    });
  }

  loadProgram<S extends Signatures>(binary: ProgramBinary<S>, settings?: LoadSettings): Promise<Program<S>> {
    return this.build("loadProgram", () => {
      const { specialize } = checkSettings(settings, "loadProgram: the settings", forms.LOAD);
      checkOptional(specialize, "boolean", "loadProgram: specialize");
      return loadProgram(this.engine, binary, settings);
    });
  }

  buildWgslProgram(source: string, settings?: Pick<BuildSettings, "fileName">): Promise<Program> {
    return this.build("buildWgslProgram", async () => {
      checkString(source, "buildWgslProgram: the source");
      const { fileName } = checkSettings(settings, "buildWgslProgram: the settings", forms.BUILD_WGSL);
      const { buildWgslProgram } = await downloaded("its support for WGSL", import("./wgsl/program.js"));
      return buildWgslProgram(this.engine, source, fileName ?? "program.wgsl");
    });
  }

  async compileUnit(source: string, settings?: BuildSettings): Promise<CompiledUnit> {
    this.engine.checkOpen();
    return compileUnit(this.engine, source, checkSettings(settings, "compileUnit: the settings", forms.BUILD));
  }

  /** The signatures are the caller's claim. Arguments are checked as they are set, whatever it says. */
  private build<S extends Signatures>(call: string, make: () => Promise<unknown>): Promise<Program<S>> {
    const start = async (): Promise<Program<S>> => {
      this.engine.checkOpen();
      return (await this.engine.faults.unlessLost(make())) as Program<S>;
    };
    return demandAwait(start(), call, ["createKernel", "kernelNames", "buildLog", "structType", "binary"]);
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
    ...surplus: unknown[]
  ): DeviceBuffer {
    const usage = "createBuffer(data, options) or createBuffer(type, length, options)";
    checkSurplus(typeof source === "function" ? surplus : [third, ...surplus], usage);
    return typeof source === "function"
      ? createBuffer(this.engine, source, second as number, third)
      : uploadBuffer(this.engine, source, second as BufferOptions | undefined);
  }

  wrapBuffer<T extends TypedArray>(
    gpuBuffer: GPUBuffer,
    type: TypedArrayConstructor<T>,
    options?: BufferOptions,
    ...surplus: unknown[]
  ): DeviceBuffer<T> {
    checkSurplus(surplus, "wrapBuffer(gpuBuffer, type, options), and subBuffer for a part");
    return wrapBuffer(this.engine, gpuBuffer, type, options);
  }

  createStrings(strings: readonly string[], settings?: { width?: number }): DeviceStrings {
    const { width } = checkSettings(settings, "createStrings: the settings", forms.STRINGS);
    return createStrings(this.engine, strings, width);
  }

  createImage(format: ImageFormat, data?: TypedArray | GPUCopyExternalImageSource, ...surplus: unknown[]): DeviceImage {
    checkSurplus(surplus, "createImage(format, data), with tightly packed pixels");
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

function checkOptions(options: ContextOptions): void {
  checkSettings(checkObject(options, "createContext: the options"), "createContext: the options", forms.CONTEXT);
  const { gpu, device, profiling, maxSubmitMilliseconds = 1 } = options;
  if (device && !device.queue) throw invalid(`createContext: the device is ${describe(device)}. Pass a GPUDevice.`);
  if (gpu && !device && !checkAwaited(gpu, "createContext: gpu").requestAdapter) {
    throw invalid(`createContext: gpu is ${describe(gpu)}. Pass a GPU, such as navigator.gpu.`);
  }
  if (typeof maxSubmitMilliseconds !== "number" || !(maxSubmitMilliseconds > 0)) {
    throw invalid(`createContext: maxSubmitMilliseconds is ${describe(maxSubmitMilliseconds)}. Pass a number over 0.`);
  }
  checkOptional(profiling, "boolean", "createContext: profiling");
  for (const name of ["onPrintf", "onError"] as const)
    checkOptional(options[name], "function", `createContext: ${name}`);
}

async function openContext(options: ContextOptions): Promise<Context> {
  checkOptions(options);
  await warmUp();
  const gpu = options.gpu ?? globalThis.navigator?.gpu;
  const device = options.device ?? (await requestDevice(gpu, options.powerPreference));
  const engine = new Engine(device, await targetOf(device, gpu), { ...options, gpu });
  return engine.faults.unlessLost(Promise.resolve(new ContextObject(engine)));
}

export function createContext(options: ContextOptions = {}): Promise<Context> {
  const members = ["queue", "info", "buildProgram", "loadProgram", "createBuffer", "createImage"] as const;
  return demandAwait(openContext(options), "createContext", members);
}
