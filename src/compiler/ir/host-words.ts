// The words that a shader takes from the host, and those that it logs for it.

import type { Position } from "../errors.js";
import type { ScalarKind } from "./types.js";

/** One 32-bit word of a shader's parameters. */
export type ParamWord =
  // Four bytes of a value argument, padded with zeros past its end.
  | { readonly kind: "argument"; readonly index: number; readonly byteOffset: number }
  // A view's start in its binding, and its length. Both are in bytes.
  | { readonly kind: "bufferOffset" | "bufferSize"; readonly index: number }
  // The size of an image written through a buffer. Layers count as the dimension after the last.
  | { readonly kind: "imageSize"; readonly index: number; readonly dimension: number }
  | { readonly kind: "globalSize" | "globalOffset" | "firstGroup"; readonly dimension: number }
  // Added to the index in `records` to make a record's first word, so that shaders can share a log.
  | { readonly kind: "logTag" }
  | { readonly kind: "zero" };

/** Describes the words that follow a record's first word. */
export type LogRecord =
  | {
      readonly kind: "printf";
      readonly format: string;
      /** A lane takes one word, extended by its sign, or two when it has 64 bits. Floats are their bits. */
      readonly args: readonly { readonly scalar: ScalarKind | "pointer"; readonly lanes: number }[];
      /** The constant objects that a pointer for `%s` may point into. */
      readonly strings: readonly { readonly address: number; readonly bytes: Uint8Array }[];
    }
  // Four words: the signed byte offset from the object's start, then the global id.
  | {
      readonly kind: "outOfBounds";
      readonly object: string;
      /** The kernel argument, where the object is one. */
      readonly argument?: number;
      readonly access: "read" | "write";
      readonly accessBytes: number;
      readonly at?: Position;
    };
