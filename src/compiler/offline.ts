// The public view of a compiled program. With no device to ask, it assumes a plain launch on core WebGPU.

import { serializeProgram } from "./binary/index.js";
import { CLError, type Diagnostic } from "./errors.js";
import { suggestion } from "./front/diagnostics.js";
import type { ArgumentShape, LaunchShape } from "./launch.js";
import { installAllParts } from "./parts/all.js";
import type { CompiledProgram, HostType, KernelInfo } from "./program.js";
import { compileShader } from "./shader.js";
import { CORE_TARGET } from "./target.js";

export interface ArgumentDescription {
  readonly name: string;
  /** With no qualifiers: `float*`, `int4`, `image2d_t`. */
  readonly type: string;
  /** `global`, `constant`, `local`, or `private` for a value. */
  readonly addressSpace: string;
  /** A value's size, and 0 for anything else. */
  readonly byteLength: number;
  /** A pointer to `const` or into `__constant`, or a `read_only` image. */
  readonly readOnly: boolean;
}

export interface KernelDescription {
  readonly name: string;
  readonly args: readonly ArgumentDescription[];
  /** From `reqd_work_group_size`. */
  readonly requiredLocalSize?: readonly [number, number, number];
}

export interface WgslSettings {
  /** One to three numbers. The default is the kernel's required size, or else 64. */
  readonly local?: number | readonly number[];
  /** The bytes behind each `__local` pointer, by name. The default is 1,024. */
  readonly localBytes?: Readonly<Record<string, number>>;
  /** The format of each image, by name. The default is `RGBA` and `FLOAT`. */
  readonly images?: Readonly<Record<string, { readonly order: string; readonly type: string }>>;
}

export interface OfflineProgram {
  readonly kernels: readonly KernelDescription[];
  readonly warnings: readonly Diagnostic[];
  /** The warnings as text. */
  readonly buildLog: string;
  /** For each argument, the C layout of its value, or of what it points to unless that is `void` or incomplete. */
  layouts(kernelName: string): (HostType | undefined)[];
  /** For `context.loadProgram`, on any device. */
  binary(): Uint8Array;
  /** The shader for a launch whose buffers are all distinct. It is for reading: its bindings may change. */
  wgsl(kernelName: string, settings?: WgslSettings): string;
}

/** `CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST` */
const PLAIN_SAMPLER = 0x12;
/** Devices allow 256 or 1,024, so this leaves room. */
const MOST_GROUP_ITEMS = 65536;

export function describe(program: CompiledProgram): OfflineProgram {
  return {
    kernels: program.kernels.map(describeKernel),
    warnings: program.warnings,
    buildLog: program.buildLog,
    layouts: (kernelName) => kernelNamed(program, kernelName).args.map(({ layout }) => layout),
    binary: () => serializeProgram(program),
    wgsl(kernelName, settings = {}) {
      const kernel = kernelNamed(program, kernelName);
      installAllParts();
      return compileShader(program, kernel, plainLaunch(kernel, settings), CORE_TARGET).code;
    },
  };
}

export function kernelNamed({ kernels }: CompiledProgram, kernelName: string): KernelInfo {
  const kernel = kernels.find(({ name }) => name === kernelName);
  if (kernel) return kernel;
  const names = kernels.map(({ name }) => name);
  throw new CLError("CL_INVALID_KERNEL_NAME", `No kernel is named '${kernelName}'${suggestion(kernelName, names)}`);
}

function describeKernel({ name, args, requiredLocalSize }: KernelInfo): KernelDescription {
  return {
    name,
    args: args.map(({ name, type, addressSpace, byteLength, readOnly }) => ({
      name,
      type,
      addressSpace,
      byteLength,
      readOnly,
    })),
    requiredLocalSize,
  };
}

const isCount = (value: number): boolean => Number.isSafeInteger(value) && value > 0;

export function plainLaunch(kernel: KernelInfo, settings: WgslSettings): LaunchShape {
  const local = [settings.local ?? kernel.requiredLocalSize ?? 64].flat();
  const [x, y = 1, z = 1] = local;
  if (local.length > 3 || ![x, y, z].every(isCount)) {
    throw new CLError("CL_INVALID_WORK_GROUP_SIZE", `A local size is one to three positive integers, not ${local}`);
  }
  if (x * y * z > MOST_GROUP_ITEMS) {
    throw new CLError("CL_INVALID_WORK_GROUP_SIZE", `The local size ${local} is larger than any device allows`);
  }
  if (kernel.requiredLocalSize?.some((size, dimension) => size !== [x, y, z][dimension])) {
    const message = `Kernel '${kernel.name}' requires the local size ${kernel.requiredLocalSize}, not ${local}`;
    throw new CLError("CL_INVALID_WORK_GROUP_SIZE", message);
  }
  const localBytes = byArgument(kernel, "local", settings.localBytes);
  const images = byArgument(kernel, "image", settings.images);
  const args = kernel.args.map(({ name, kind }, binding): ArgumentShape => {
    switch (kind) {
      case "buffer":
        return { kind, binding, atStart: true, alignment: 16, granule: 16 };
      case "local": {
        const bytes = localBytes.get(name) ?? 1024;
        if (isCount(bytes)) return { kind, bytes };
        throw new CLError("CL_INVALID_ARG_SIZE", `The size of '${name}' must be a positive integer, not ${bytes}`);
      }
      case "image":
        return { kind, order: images.get(name)?.order ?? "RGBA", channelType: images.get(name)?.type ?? "FLOAT" };
      case "sampler":
        return { kind, bits: PLAIN_SAMPLER };
      default:
        return { kind };
    }
  });
  return { args, workDim: settings.local === undefined ? 3 : local.length, localSize: [x, y, z] };
}

function byArgument<T>(kernel: KernelInfo, kind: string, given: Readonly<Record<string, T>> = {}): Map<string, T> {
  for (const name of Object.keys(given)) {
    if (!kernel.args.some((arg) => arg.name === name && arg.kind === kind)) {
      throw new CLError("CL_INVALID_ARG_INDEX", `Kernel '${kernel.name}' has no ${kind} argument named '${name}'`);
    }
  }
  return new Map(Object.entries(given));
}
