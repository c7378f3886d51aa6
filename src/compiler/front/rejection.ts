// How an error leaves the statement or declaration that it spoils.

import type { Location } from "./token.js";
import { type CType, spell } from "./types.js";

interface Note {
  readonly at: Location | undefined;
  readonly message: string;
}

/** Caught where parsing can resume. One with no message follows from an error that is already reported. */
export class Rejection {
  constructor(
    readonly at: Location,
    readonly message: string,
    readonly notes: readonly Note[],
  ) {}
}

export function reject(at: Location, message: string, ...notes: Note[]): never {
  throw new Rejection(at, message, notes);
}

export const quoted = (type: CType): string => `'${spell(type)}'`;
