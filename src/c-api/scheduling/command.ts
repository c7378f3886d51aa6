// A checked command, which the scheduler issues at once or holds until its turn.

import type { CommandEvent } from "../../index.js";
import type { ApiObject } from "../objects.js";

/** Bytes of the program's memory, from `start` up to `end`. */
export interface HostRange {
  readonly start: number;
  readonly end: number;
}

export const overlap = (a: HostRange, b: HostRange): boolean => a.start < b.end && b.start < a.end;

/** Copies what a read has brought into the program's memory. */
export type Delivery = () => void;

export interface Command {
  /** One of `CL_COMMAND_...`. */
  readonly type: number;
  /** Objects whose resources must last until it has been issued, and until it has ended if it has `fills`. */
  readonly uses?: readonly ApiObject[];
  /** The memory that `issue` copies from. */
  readonly takes?: HostRange;
  /** The memory that `read` brings data for. */
  readonly fills?: HostRange;
  /** Hands the work to the runtime. A marker has none of these three. */
  issue?(): void;
  launch?(profile: boolean): CommandEvent;
  /** With `direct`, no earlier read is bound for the same memory, so the data may go there as soon as it arrives. */
  read?(direct: boolean): Promise<Delivery | undefined>;
  /** Called instead of all that, if the command must wait. It gives one that later calls cannot change. */
  capture?(): Command;
  /** Called once the command has been issued or cancelled. */
  dispose?(): void;
}
