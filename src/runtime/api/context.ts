// The public types of a context.

import type { CLError } from "../../compiler/errors.js";
import type {
  ArrayKind,
  BufferOptions,
  DeviceBuffer,
  DeviceImage,
  DeviceStrings,
  ImageFormat,
  Releasable,
  Sampler,
  SamplerSettings,
  TypedArray,
  TypedArrayConstructor,
} from "./memory.js";
import type {
  BuildSettings,
  CompiledUnit,
  LoadSettings,
  Program,
  ProgramBinary,
  Signatures,
  Untyped,
} from "./program.js";
import type { CommandQueue } from "./queue.js";

export interface ContextOptions {
  /** `navigator.gpu` by default. The context keeps it alive. */
  gpu?: GPU;
  /** A device to share, such as a renderer's. The context never destroys it. */
  device?: GPUDevice;
  powerPreference?: GPUPowerPreference;
  /** Times every launch, for `CommandEvent.profile`. */
  profiling?: boolean;
  /** About how long one submit may keep the GPU busy. The default is 100. Pass `Infinity` where no watchdog runs. */
  maxSubmitMilliseconds?: number;
  /** Takes kernels' `printf` text in place of the console. All of it arrives before `finish()` resolves. */
  onPrintf?(text: string): void;
  /**
   * Takes every failure that is known only later, as soon as it is known. Reads and `finish()` still reject.
   * Without it, a failure that no promise has received goes to `console.error`.
   */
  onError?(error: CLError): void;
}

export interface DeviceInfo {
  readonly name: string;
  readonly vendor: string;
  /** Whether the device is a CPU imitating a GPU. */
  readonly software: boolean;
  /** OpenCL's extension names. */
  readonly extensions: readonly string[];
  /** The `__opencl_c_*` macros that a program built with `-cl-std=CL3.0` has. */
  readonly features: readonly string[];
  /** Every format that `createImage` takes. */
  readonly imageFormats: readonly Readonly<Pick<ImageFormat, "order" | "type">>[];
  /** The types and functions that are computed in software, such as `double`. */
  readonly emulated: readonly string[];
  /** Whether launches can be timed. */
  readonly timestamps: boolean;
  readonly limits: {
    readonly maxWorkGroupSize: number;
    readonly maxWorkItemSizes: readonly number[];
    /** The sizes that the device's own sub-groups may have. It is empty if the device has none. */
    readonly subGroupSizes: readonly number[];
    readonly localMemoryBytes: number;
    readonly maxBufferBytes: number;
    /** The size of one program-scope variable. */
    readonly maxGlobalVariableBytes: number;
    readonly printfBufferBytes: number;
    readonly maxImage2DSize: number;
    readonly maxImage3DSize: number;
    readonly maxImageLayers: number;
    /** The pixels that an image made on a buffer can have, in any format. Smaller pixels allow more. */
    readonly maxImageBufferSize: number;
    readonly maxReadImages: number;
    readonly maxWriteImages: number;
  };
}

export interface ContextStats {
  bytesUploaded: number;
  bytesDownloaded: number;
  launches: number;
  submits: number;
  /** The size of the buffers and images that have not been freed. */
  liveBytes: number;
}

export interface Context extends Releasable {
  readonly device: GPUDevice;
  readonly queue: CommandQueue;
  readonly info: DeviceInfo;
  readonly stats: Readonly<ContextStats>;
  /** Resolves, with `CL_DEVICE_NOT_AVAILABLE`, when the device is lost. After `release()` it never does. */
  readonly lost: Promise<CLError>;
  buildProgram<S extends Signatures = Untyped>(source: string, settings?: BuildSettings): Promise<Program<S>>;
  loadProgram<S extends Signatures = Untyped>(binary: ProgramBinary<S>, settings?: LoadSettings): Promise<Program<S>>;
  /** Compiles one of several sources, as `clCompileProgram` does. To link, build the units' texts joined together. */
  compileUnit(source: string, settings?: BuildSettings): Promise<CompiledUnit>;
  /** Makes a kernel of each compute entry point. Its arguments are the resources that it uses. */
  buildWgslProgram(source: string, settings?: Pick<BuildSettings, "fileName">): Promise<Program>;
  createBuffer<T extends TypedArray>(data: T, options?: BufferOptions): DeviceBuffer<ArrayKind<T>>;
  /** The buffer starts as zeros. */
  createBuffer<T extends TypedArray>(
    type: TypedArrayConstructor<T>,
    length: number,
    options?: BufferOptions,
  ): DeviceBuffer<T>;
  /** A view of a buffer made on this context's device, with `STORAGE` usage. It is never destroyed. */
  wrapBuffer<T extends TypedArray>(
    gpuBuffer: GPUBuffer,
    type: TypedArrayConstructor<T>,
    options?: BufferOptions,
  ): DeviceBuffer<T>;
  /** With `width`, each string is padded with NULs to that many bytes. */
  createStrings(strings: readonly string[], settings?: { width?: number }): DeviceStrings;
  createImage(format: ImageFormat, data?: TypedArray | GPUCopyExternalImageSource): DeviceImage;
  createSampler(settings: SamplerSettings): Sampler;
}
