// Events. Unless a launch is being timed, every command returns the same one, so that unused events cost nothing.

import { CLError } from "../compiler/errors.js";
import type { CommandEvent, LaunchTimes } from "./api/queue.js";

export class QueueEvent implements CommandEvent {
  constructor(
    private readonly queue: { finish(): Promise<void> },
    private readonly times?: () => Promise<LaunchTimes>,
  ) {}

  then<A = void, B = never>(
    onDone?: ((value: undefined) => A | PromiseLike<A>) | null,
    onFailed?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    return (this.queue.finish() as Promise<undefined>).then(onDone, onFailed);
  }

  async profile(): Promise<LaunchTimes> {
    if (this.times) return this.times();
    throw new CLError(
      "CL_PROFILING_INFO_NOT_AVAILABLE",
      "Only launches are timed, on a device where info.timestamps is true. Enqueue with { profile: true }, or make " +
        "the context with { profiling: true }.",
    );
  }
}
