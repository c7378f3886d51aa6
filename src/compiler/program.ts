// What the first stage makes of a source text. It depends on no device and no launch.

import type { Diagnostic } from "./errors.js";
import type { Func } from "./ir/nodes.js";
import type { AddressSpace, ScalarKind } from "./ir/types.js";

export type Triple = readonly [number, number, number];

/** A C type's layout, for moving values between JavaScript and bytes. A pointer field is a `u32`. */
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
}

export interface KernelInfo {
  readonly name: string;
  /** Has one parameter for each of `args`. */
  readonly func: Func;
  readonly args: readonly ArgumentInfo[];
  readonly requiredLocalSize?: Triple;
  /** Whether it can tell how work-items are grouped: by a barrier, `__local` memory, or a local or group query. */
  readonly usesGroups: boolean;
}

/** The build options that outlast the front end. */
export interface CodeOptions {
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
  /** Every struct and union, under its typedef names and as `struct Tag` or `union Tag`. */
  readonly types: ReadonlyMap<string, HostType>;
  readonly options: CodeOptions;
  readonly warnings: readonly Diagnostic[];
  readonly buildLog: string;
  /** Enough to build the program again with no headers. */
  readonly origin: { preprocessed(): string; readonly options: string };
}
