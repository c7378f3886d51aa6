// The form of the generated table that says which part holds what.
//
// A part is a piece of the compiler that is downloaded only when a program needs it. Each folder or top-level file of
// shaders/builtins is one, and so is each module in code/. Two with one name are a single part.

import type { Type } from "../ir/types.js";

export interface PartEntry {
  /** The key of each precompiled function, in the order in which they are stored. */
  readonly functions: string[];
  /** The built-ins that the part's code expands. */
  readonly expanders: string[];
  /** The parts whose functions its own call. */
  readonly needs: string[];
}

export type PartTable = Readonly<Record<string, PartEntry>>;

/** The first parameter's type tells overloads apart. */
export const functionKey = (name: string, firstParameter: Type | undefined): string =>
  `${name}(${firstParameter?.name ?? ""})`;

/** A function of another part is stored as an empty one with this name. */
export const referenceName = (part: string, index: number): string => `${part}#${index}`;
