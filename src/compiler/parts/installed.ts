// Gives the compiler the parts that have been loaded.

import { addToLibrary } from "../builtins/library.js";
import { addExpanders } from "../builtins/link.js";
import type { Expanders } from "../builtins/site.js";
import type * as images from "./images.js";

export interface Part {
  /** OpenCL C for the built-in library, by path. */
  readonly files: Readonly<Record<string, string>>;
  readonly expanders?: Expanders;
  readonly lowerImages?: typeof images.lowerImages;
}

/** A bundler may make several objects for one module, but they share its `files`. */
const installed = new Set<Part["files"]>();
let imagePass: Part["lowerImages"];

export function install(part: Part): void {
  if (installed.has(part.files)) return;
  installed.add(part.files);
  addToLibrary(Object.values(part.files));
  addExpanders(part.expanders ?? {});
  imagePass ??= part.lowerImages;
}

export const lowerImages: typeof images.lowerImages = (...args) => {
  if (!imagePass) throw new Error("The compiler's image support is not loaded");
  return imagePass(...args);
};
