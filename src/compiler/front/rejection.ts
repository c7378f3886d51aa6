// How an error leaves the statement or declaration that it spoils.

import type { Reporter } from "./diagnostics.js";
import type { Location } from "./token.js";
import { type CType, spell } from "./types.js";

interface Note {
  readonly at: Location | undefined;
  readonly message: string;
}

/** Caught where parsing can resume. */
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

/** For what follows from an error that is already reported. */
export function rejectQuietly(at: Location): never {
  return reject(at, "");
}

/** Gives what `attempt` does, or reports its rejection and gives nothing. */
export function reported<T>(reporter: Reporter, attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    reporter.error(error.at, error.message);
    return undefined;
  }
}

export const quoted = (type: CType): string => `'${spell(type)}'`;
