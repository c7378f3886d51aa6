// What the first stage makes of a source text. It depends on no device and no launch.

import type { Diagnostic } from "./errors.js";
import type { Func, Variable } from "./ir/nodes.js";
import type { AddressSpace, ScalarKind } from "./ir/types.js";

/** 120 stands for OpenCL C 1.2. */
export type LanguageVersion = 100 | 110 | 120 | 200 | 300;
export type ImageAccess = "read_only" | "write_only" | "read_write";
export type Triple = readonly [number, number, number];

/** A C type's layout, for moving values between JavaScript and bytes. A pointer field is a `u32` or a `u64`. */
export type HostType = { readonly size: number; readonly align: number } & (
  | { readonly kind: "scalar"; readonly scalar: ScalarKind }
  | { readonly kind: "vector"; readonly scalar: ScalarKind; readonly lanes: number }
  | { readonly kind: "array"; readonly element: HostType; readonly length: number }
  | { readonly kind: "struct" | "union"; readonly name: string; readonly fields: readonly HostField[] }
);

export interface HostField {
  readonly name: string;
  readonly offset: number;
  readonly type: HostType;
}

export interface ArgumentInfo {
  readonly name: string;
  /** With no qualifiers: `float*`, `int4`, `image2d_t`. */
  readonly type: string;
  /** `global` for an image, and `private` for a value or a sampler. */
  readonly addressSpace: AddressSpace;
  /** A value's size, and 0 for anything else. */
  readonly byteLength: number;
  readonly kind: "value" | "buffer" | "local" | "image" | "sampler";
  /** The value's type, or the type pointed to unless that is `void` or incomplete. */
  readonly layout?: HostType;
  /** A pointer to `const` or into `__constant`, or a `read_only` image. */
  readonly readOnly: boolean;
  /** Only for an image. */
  readonly access?: ImageAccess;
  /** Like `type`, but with the name of a typedef where the source has one. A binary of version 1 lacks it. */
  readonly typeName?: string;
  /** Only for a pointer: what it points to is `const` or `volatile`, or it is itself `restrict`. */
  readonly qualifiers?: PointerQualifiers;
}

export interface PointerQualifiers {
  readonly const: boolean;
  readonly volatile: boolean;
  readonly restrict: boolean;
}

export interface KernelInfo {
  readonly name: string;
  /** Has one parameter for each of `args`. */
  readonly func: Func;
  readonly args: readonly ArgumentInfo[];
  readonly requiredLocalSize?: Triple;
  /** Whether it can tell how work-items are grouped: by a barrier, `__local` memory, or a local or group query. */
  readonly usesGroups: boolean;
  /** From `intel_reqd_sub_group_size` and its kin. */
  readonly requiredSubGroupSize?: number;
  /** Whether it names any part of the program's `globals`. */
  readonly usesGlobals: boolean;
  /** The attributes that concern its launch, as written but with no spaces inside each. */
  readonly attributes: string;
}

/** The build options that outlast the front end. */
export interface CodeOptions {
  /** `-cl-std` */
  readonly languageVersion: LanguageVersion;
  /** The local size must divide the global size: before OpenCL C 2.0, or by `-cl-uniform-work-group-size`. */
  readonly uniformGroups: boolean;
  /** `-cleat-address-bits`: the width of `size_t`, and of a pointer in memory. The IR's pointers always have 32. */
  readonly addressBits: 32 | 64;
  /** `-cleat-double` */
  readonly doubles: "exact" | "pairs";
  /** `-cl-fast-relaxed-math`: the hardware's math functions. */
  readonly fastMath: boolean;
  /** `-cl-unsafe-math-optimizations`, or the above: the driver may reassociate. */
  readonly unsafeMath: boolean;
  /** `-cl-fp32-correctly-rounded-divide-sqrt` */
  readonly exactDivideSqrt: boolean;
  /** `-cleat-check-bounds` */
  readonly checkBounds: boolean;
}

export interface CompiledProgram {
  readonly kernels: readonly KernelInfo[];
  /** One block of `global` memory with every program-scope and `static` variable. `bytes` is what it starts as. */
  readonly globals?: Variable;
  /** Every struct and union, under its typedef names and as `struct Tag` or `union Tag`. */
  readonly types: ReadonlyMap<string, HostType>;
  readonly options: CodeOptions;
  readonly warnings: readonly Diagnostic[];
  readonly buildLog: string;
  /** Enough to build the program again with no headers. */
  readonly origin: { preprocessed(): string; readonly options: string };
}
