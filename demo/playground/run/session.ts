// Runs a plan's steps on one device, whose buffers last from one run to the next.

import { type BuildSettings, type Context, type Kernel, type KernelArg, localMemory, type Program } from "cleat";
import { meter, openContext, type Traffic } from "../../gpu.js";
import { visitorMessage } from "../../ui/dom.js";
import { withFillKernels } from "./fill-kernels.js";
import { HeldBuffers } from "./held-buffers.js";
import type { ArgumentPlan, BufferPlan, Plan, StepPlan } from "./plan.js";

/** Launches are enqueued in parts that grow until one takes this long, so that Stop is heard between them. */
const PART_MILLISECONDS = 150;
const MOST_PRINTED = 100_000;

export interface Job {
  readonly source: string;
  readonly settings: BuildSettings;
  readonly plan: Plan;
}

export interface Report extends Traffic {
  /** The buffers that this run made. It found the others on the GPU. */
  readonly made: readonly string[];
}

interface Launch {
  readonly step: StepPlan;
  readonly kernel: Kernel;
}

/** Names the step or the buffer, in place of the library's call, which the visitor never wrote. */
const failureOf = (subject: string, error: unknown): Error =>
  new Error(`${subject}: ${visitorMessage(error).replace(/^[a-z]+[A-Z]\w*: /, "")}`);

export class Session {
  /** The `printf` text of the last run. */
  printed = "";
  readonly buffers: HeldBuffers;
  private built: { readonly key: string; readonly program: Program } | undefined;

  static async open(): Promise<Session> {
    const context = await openContext({
      onPrintf: (text) => session.print(text),
      // Each run and read waits for its own outcome.
      onError: () => {},
    });
    const session = new Session(context);
    return session;
  }

  private constructor(readonly context: Context) {
    this.buffers = new HeldBuffers(context);
  }

  async run({ source, settings, plan }: Job): Promise<Report> {
    const { context, buffers } = this;
    this.printed = "";
    const program = await this.build(withFillKernels(source, plan.buffers), settings);
    buffers.forgetCopies();
    const traffic = meter(context);
    const made = plan.buffers.filter((buffer) => !buffers.keeps(buffer));
    try {
      for (const buffer of made) this.make(buffer, program);
      await context.queue.finish();
    } catch (error) {
      for (const { name } of made) buffers.reset(name);
      throw error;
    }
    const launches: Launch[] = [];
    for (const step of plan.steps) launches.push(await this.prepare(program, step));

    const timed = meter(context);
    await this.inParts(this.enqueueRounds(launches, plan.rounds));
    const { uploaded, downloaded } = traffic();
    return { ...timed(), uploaded, downloaded, made: made.map(({ name }) => name) };
  }

  /** Frees one buffer, or all of them and with them the program's own global variables. */
  reset(name?: string): void {
    this.buffers.reset(name);
    if (name === undefined) this.built = undefined;
  }

  private print(text: string): void {
    if (this.printed.length > MOST_PRINTED) return;
    this.printed += text;
    if (this.printed.length > MOST_PRINTED)
      this.printed = `${this.printed.slice(0, MOST_PRINTED)}\n(The rest is left out.)`;
  }

  private async build(source: string, settings: BuildSettings): Promise<Program> {
    const key = JSON.stringify([source, settings]);
    if (this.built?.key !== key) this.built = { key, program: await this.context.buildProgram(source, settings) };
    return this.built.program;
  }

  private make(buffer: BufferPlan, program: Program): void {
    try {
      this.buffers.make(buffer, program);
    } catch (error) {
      throw failureOf(`Buffer ${buffer.name}`, error);
    }
  }

  private argument(arg: ArgumentPlan): KernelArg {
    if ("buffer" in arg) return this.buffers.memoryOf(arg.buffer);
    if ("localBytes" in arg) return localMemory(arg.localBytes);
    return "sampler" in arg ? this.context.createSampler(arg.sampler) : arg.value;
  }

  /** Every step is checked and built before the first runs, so a mistake in one changes no buffer. */
  private async prepare(program: Program, step: StepPlan): Promise<Launch> {
    try {
      const kernel = program.createKernel(step.kernel.name);
      kernel.setArgs(...step.args.map((arg) => this.argument(arg)));
      await kernel.prepare({ global: step.global, local: step.local });
      return { step, kernel };
    } catch (error) {
      throw failureOf(`Step ${step.number}`, error);
    }
  }

  /** Yields after each launch. */
  private *enqueueRounds(launches: readonly Launch[], rounds: number): Generator<void> {
    for (let round = 1; round <= rounds; round++) {
      for (const { step, kernel } of launches) {
        if (round === rounds) this.buffers.copyBefore(step);
        for (let i = 0; i < step.repeat; i++) {
          this.context.queue.enqueueKernel(kernel, { global: step.global, local: step.local });
          yield;
        }
      }
    }
  }

  private async inParts(launches: Generator<void>): Promise<void> {
    for (let [size, done] = [8, false]; !done; ) {
      const start = performance.now();
      for (let i = 0; i < size && !done; i++) done = Boolean(launches.next().done);
      await this.context.queue.finish();
      if (performance.now() - start < PART_MILLISECONDS) size *= 4;
    }
  }
}
