// Times commands on the GPU's clock, and places them on the host's, where they were enqueued.

import type { CommandEvent, Context, Kernel, LaunchTimes } from "../../index.js";

/** Nanoseconds on the host's clock. */
export interface CommandTimes {
  queued: number;
  submitted: number;
  start: number;
  end: number;
  /** Asks the GPU when the command ran. It is missing if the device has no timestamps. */
  measure?(): Promise<Span>;
}

export type Span = Pick<LaunchTimes, "start" | "end">;

export const now = (): number => Math.round(performance.now() * 1e6);

export class Profiler {
  private lastEnd = 0;

  /** WebGPU times only launches, so any other command is timed by an empty launch on each side. */
  private constructor(
    private readonly gpu: Context,
    private readonly emptyKernel: Kernel | undefined,
  ) {}

  static async open(gpu: Context): Promise<Profiler> {
    const program = gpu.info.timestamps ? await gpu.buildProgram("kernel void timestamp() {}") : undefined;
    return new Profiler(gpu, program?.createKernel("timestamp"));
  }

  get hasTimestamps(): boolean {
    return this.emptyKernel !== undefined;
  }

  timeLaunch(times: CommandTimes, launch: (profile: boolean) => CommandEvent): void {
    const event = launch(this.hasTimestamps);
    if (this.hasTimestamps) times.measure = () => event.profile();
  }

  timeOther<T>(times: CommandTimes, issue: () => T): T {
    const { emptyKernel, gpu } = this;
    if (!emptyKernel) return issue();
    const stamp = (): CommandEvent => gpu.queue.enqueueKernel(emptyKernel, { global: 1 }, { profile: true });
    const before = stamp();
    const result = issue();
    const after = stamp();
    times.measure = async () => {
      const [first, second] = await Promise.all([before.profile(), after.profile()]);
      return { start: first.end, end: second.start };
    };
    return result;
  }

  /**
   * Places commands that were found to have ended together. The two clocks have no common origin, so the GPU's times
   * are shifted just far enough that no command starts before it was submitted, or before the last one ended.
   */
  place(commands: readonly CommandTimes[], spans: readonly (Span | undefined)[]): void {
    const origin = spans.find((span) => span)?.start ?? 0n;
    let shift = Number.NEGATIVE_INFINITY;
    for (const [index, times] of commands.entries()) {
      const span = spans[index];
      const earliest = Math.max(times.submitted, this.lastEnd);
      if (span) shift = Math.max(shift, earliest - Number(span.start - origin));
      times.start = span ? Number(span.start - origin) + shift : earliest;
      // Browsers round their clocks, and programs divide by a command's time.
      times.end = times.start + Math.max(1, span ? Number(span.end - span.start) : now() - earliest);
      this.lastEnd = times.end;
    }
  }
}
