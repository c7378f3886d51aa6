// Gives the compiler the parts that have been loaded.

import { addToLibrary } from "../builtins/library.js";
import { addExpanders } from "../builtins/link.js";
import type { Expanders } from "../builtins/site.js";
import type * as images from "./images.js";

export interface Part {
  /** OpenCL C for the built-in library, by path. */
  readonly files: Readonly<Record<string, string>>;
  readonly expanders?: Expanders;
  readonly imageSupport?: typeof images.imageSupport;
}

/** A bundler may make several objects for one module, but they share its `files`. */
const installed = new Set<Part["files"]>();
let installedImages: Part["imageSupport"];

export function install({ files, expanders = {}, imageSupport }: Part): void {
  if (installed.has(files)) return;
  installed.add(files);
  addToLibrary(Object.values(files));
  addExpanders(expanders);
  installedImages ??= imageSupport;
}

export function imageSupport(): typeof images.imageSupport {
  if (!installedImages) throw new Error("The compiler's image support is not loaded");
  return installedImages;
}
