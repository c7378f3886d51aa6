// The public types of programs and kernels.

import type { DeviceBuffer, DeviceImage, KernelArgInfo, LocalMemory, Sampler, Size, TypedArray } from "./memory.js";

/** A C value in JavaScript: a scalar, a vector or array as its elements, a `char` array as text, or a struct. */
export type HostValue = number | bigint | boolean | string | TypedArray | readonly HostValue[] | HostStruct;
export interface HostStruct {
  readonly [field: string]: HostValue;
}

/** `object` admits a struct that is declared as an interface. */
export type KernelArg = DeviceBuffer | DeviceImage | Sampler | LocalMemory | HostValue | object | null;

/** A kernel's parameter types: in order, and by name and index. */
export interface KernelSignature {
  readonly list: readonly unknown[];
  readonly named: object;
}

interface UntypedSignature {
  readonly list: KernelArg[];
  readonly named: Record<string | number, KernelArg>;
}

/** Each kernel's signature, by its name. */
export type Signatures = Record<string, KernelSignature>;
export type Untyped = Record<string, UntypedSignature>;

/** A program binary that carries its kernels' types. `signatures` exists only for the type checker. */
export type ProgramBinary<S extends Signatures = Untyped> = Uint8Array & { readonly signatures?: S };

export interface LoadSettings {
  /** Whether to build faster shaders in the background for arguments that stop changing. True by default. */
  specialize?: boolean;
}

export interface BuildSettings extends LoadSettings {
  /** As `clBuildProgram` takes them. */
  options?: string;
  /** The text of each file that `#include` may name. */
  headers?: Record<string, string>;
  /** Asked for each path that `headers` lacks. It returns undefined if there is no such file. */
  readHeader?(path: string): string | undefined;
  fileName?: string;
}

export interface CompiledUnit {
  /** OpenCL C that needs no headers or macros. */
  readonly text: string;
  readonly buildLog: string;
}

export interface Program<S extends Signatures = Untyped> {
  readonly kernelNames: readonly string[];
  /** Warnings. It is empty for clean source. */
  readonly buildLog: string;
  /** The size of all its program-scope and `static` variables. */
  readonly globalVariableBytes: number;
  createKernel<Name extends keyof S & string>(name: Name): Kernel<S[Name]>;
  /** A struct or union of this program, by a typedef name or as `struct Tag`. */
  structType<T extends object = HostStruct>(name: string): StructType<T>;
  binary(): ProgramBinary<S>;
}

/** Moves arrays of a struct between objects and the bytes that kernels see. */
export interface StructType<T extends object = HostStruct> {
  /** `sizeof`, which is also the stride in an array. */
  readonly byteLength: number;
  readonly fields: readonly { readonly name: string; readonly byteOffset: number; readonly byteLength: number }[];
  pack(values: readonly T[]): Uint8Array;
  /** With `strings: false`, a `char` array becomes numbers. */
  unpack(data: TypedArray, settings?: { strings?: boolean }): T[];
}

export interface Range {
  global: Size;
  local?: Size;
  offset?: Size;
}

export interface IndirectRange extends Omit<Range, "global"> {
  /** One to three counts of work-items, read on the GPU when the launch's turn comes. */
  global: DeviceBuffer<Uint32Array>;
}

export interface Kernel<S extends KernelSignature = UntypedSignature> {
  readonly name: string;
  readonly args: readonly KernelArgInfo[];
  /** From `reqd_work_group_size`. */
  readonly requiredLocalSize: readonly number[] | undefined;
  /** From `intel_reqd_sub_group_size` and its kin. */
  readonly requiredSubGroupSize: number | undefined;
  /** Whether its language wants the local size to divide the global size, as before OpenCL C 2.0. */
  readonly uniformGroups: boolean;
  /** The attributes that concern its launch, as written. */
  readonly attributes: string;
  /** The size of the `__local` variables that it declares. Arguments are not counted. */
  readonly localMemoryBytes: number;
  setArg<Key extends keyof S["named"]>(indexOrName: Key, value: S["named"][Key]): void;
  /** Sets every argument, or none if one is refused. */
  setArgs(...values: S["list"]): void;
  /** Builds the GPU pipeline for the present arguments without running it. */
  prepare(range: Range | IndirectRange): Promise<void>;
  /** The shader that this launch would run. */
  wgsl(range: Range | IndirectRange): string;
}
