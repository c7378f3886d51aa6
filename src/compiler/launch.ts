// The contract between the runtime and the launch stage: what a launch tells the compiler, and what it gets back.

import type { LogRecord, ParamWord } from "./ir/host-words.js";
import type { Triple } from "./program.js";
import type { Tuning } from "./target.js";

export interface BufferShape {
  readonly kind: "buffer";
  /** Arguments with the same number share one binding. */
  readonly binding: number;
  /** The view starts at the start of its binding, so the shader needs no `bufferOffset`. */
  readonly atStart: boolean;
  /** The largest of 1, 2, 4, 8 and 16 that divides the view's byte offset in its binding. */
  readonly alignment: number;
  /** The largest of 4, 8 and 16 that divides the binding's size. */
  readonly granule: number;
  /** The binding holds other allocations too, so the shader keeps each access inside the view. */
  readonly packed?: boolean;
}

export interface ImageShape {
  readonly kind: "image";
  readonly order: string;
  readonly channelType: string;
  /** Writes go to a buffer in place of a storage texture. */
  readonly throughBuffer?: boolean;
  /** For an image that is a buffer's memory: how that view is bound. */
  readonly view?: BufferShape;
}

export type ArgumentShape =
  | BufferShape
  | ImageShape
  | { readonly kind: "null" }
  | { readonly kind: "local"; readonly bytes: number }
  // The `CLK_*` bits.
  | { readonly kind: "sampler"; readonly bits: number }
  // With `constant`, the shader is specialised for those bytes.
  | { readonly kind: "value"; readonly constant?: Uint8Array };

/** Everything that one shader variant depends on. */
export interface LaunchShape {
  readonly args: readonly ArgumentShape[];
  readonly workDim: number;
  readonly localSize: Triple;
  /**
   * The dispatch runs a box of the launch's groups, from the one in the `firstGroup` words, and this is the local size
   * that was enqueued. A box at the far edge of a non-uniform launch has a smaller `localSize`. Rules out `folded`,
   * `indirect` and `coarsenable`.
   */
  readonly enqueuedLocalSize?: Triple;
  /** Specialises the shader for this global size. */
  readonly globalSize?: Triple;
  readonly hasOffset?: boolean;
  /** The local size need not divide the global size, and work-items past it do nothing. Needs `!usesGroups`. */
  readonly ragged?: boolean;
  /**
   * The dispatch has any shape that holds at least the needed groups, as when a dimension has over 65,535.
   * The shader numbers the groups with x running fastest, and the spare ones do nothing.
   */
  readonly folded?: boolean;
  /** The global size is the first three words of the `range` binding. Needs `folded`. */
  readonly indirect?: boolean;
  /** Does nothing if the fourth word of the `range` binding is not 0. Rules out `indirect`. */
  readonly gated?: boolean;
  /** The compiler may regroup work-items. Needs `!usesGroups`, no offset, and a width divisible by 4. */
  readonly coarsenable?: boolean;
  /** The kernel runs often, so larger code that takes longer to build is worth it. */
  readonly hot?: boolean;
  /** A launch is waiting, and another shader will follow, so a slower one may serve if it builds far sooner. */
  readonly draft?: boolean;
  /** Departures from the device's tuning. */
  readonly tuning?: Partial<Tuning>;
}

export const groupSizeOf = ({ localSize: [x, y, z] }: LaunchShape): number => x * y * z;

export const LOCK_WORDS = 2 ** 18;

/** An entry of bind group 0. Its binding number is its index in `bindings`. */
export type Binding =
  // A uniform buffer holding `params`.
  | { readonly kind: "params" }
  // A uniform buffer of 16 bytes, for an `indirect` or `gated` launch.
  | { readonly kind: "range" }
  // A storage buffer for the arguments of one `BufferShape.binding` that are used, or for one image.
  | { readonly kind: "buffer"; readonly arguments: readonly number[]; readonly writable: boolean }
  // A read-only storage buffer with these contents.
  | { readonly kind: "tables"; readonly words: Uint32Array }
  // A writable storage buffer. Word 0 counts the words asked for, and records follow from word 1. A record that
  // does not fit is counted and not written, and neither is any later one.
  | { readonly kind: "log" }
  // The program's own variables, in one storage buffer that all its kernels share. It starts as `words`.
  | { readonly kind: "globals"; readonly words: Uint32Array; readonly writable: boolean }
  // A writable storage buffer of `LOCK_WORDS` words. They start as 0, and every launch leaves them so.
  | { readonly kind: "locks" }
  // A writable storage buffer with any contents, of `groupBytes` for each group of the dispatch up to `groups`.
  | { readonly kind: "scratch"; readonly groupBytes: number; readonly groups: number }
  | { readonly kind: "texture"; readonly argument: number; readonly wgslType: string };

export interface Shader {
  readonly code: string;
  readonly entryPoint: string;
  readonly bindings: readonly Binding[];
  /** In a `params` binding if there is one, and otherwise in immediate data. */
  readonly params: readonly ParamWord[];
  readonly records: readonly LogRecord[];
  /** Each group covers `localSize[0]` times this many work-items in x. Round the number of groups up. */
  readonly itemsPerInvocation: number;
  /** Whether a `hot` launch might get a faster shader. */
  readonly improvable: boolean;
  /** Whether `draft` made it slower. */
  readonly isDraft?: boolean;
  /** The optional passes that found nothing to do, so that skipping one would give the same shader. */
  readonly idlePasses: readonly string[];
  /** The arguments that the kernel may store through. */
  readonly writtenArguments: readonly number[];
  /** Buffer arguments whose bindings share one 32-bit address space, and so must total under 4 GiB. */
  readonly addressedArguments: readonly number[];
}
