// Holds the parts that have been loaded, for the code that uses them.

import { addToLibrary } from "../builtins/library.js";
import type * as images from "./images.js";

export interface Part {
  /** OpenCL C for the built-in library, by path. */
  readonly files: Readonly<Record<string, string>>;
  readonly imageSupport?: typeof images.imageSupport;
}

const installed = new Map<object, Part>();

export function install(part: Part): void {
  if (!installed.has(part.files)) addToLibrary(part.files);
  installed.set(part.files, part);
}

export function imageSupport(): typeof images.imageSupport {
  for (const part of installed.values()) if (part.imageSupport) return part.imageSupport;
  throw new Error("The compiler's image support is not loaded");
}
