// The page's side of the exchange with a worker, which is started on first use and stopped when it has long been idle.

import { CLError } from "../../compiler/errors.js";
import { errorOf, type Jobs, type Reply } from "./messages.js";
import { type Listener, startThread, type Thread, type WorkerScript } from "./threads.js";

const IDLE_MS = 60_000;

export class Remote<Offered extends Jobs> implements Listener {
  private thread: Promise<Thread | undefined> | undefined;
  private readonly waiting: ((reply: Reply) => void)[] = [];
  private idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly script: WorkerScript) {}

  /** Resolves once the worker is on its way, and so gets ready even if this thread then blocks, as it does in Dawn. */
  start(): Promise<void> {
    return new Promise((resolve) => {
      if (this.thread) return resolve();
      this.thread = startThread(this.script, this, resolve).finally(resolve);
      this.thread.then((thread) => thread && this.rest(thread));
    });
  }

  /**
   * Gives nothing if the caller must do the job itself: because there is no worker, or because the job failed
   * unexpectedly, as when it overflows a worker's smaller stack.
   */
  async ask<Job extends keyof Offered & string>(
    job: Job,
    input: Parameters<Offered[Job]>[0],
  ): Promise<ReturnType<Offered[Job]> | undefined> {
    clearTimeout(this.idleTimer);
    this.start();
    const thread = await this.thread;
    if (!thread) return undefined;
    thread.post({ job, input });
    thread.hold(true);
    const { output, refusal } = await new Promise<Reply>((resolve) => this.waiting.push(resolve));
    if (this.waiting.length === 0) this.rest(thread);
    if (refusal) throw errorOf(refusal);
    return output as ReturnType<Offered[Job]> | undefined;
  }

  replied(reply: Reply): void {
    this.waiting.shift()?.(reply);
  }

  /** Jobs catch their own errors, so only running out of memory ends a worker that was ready. */
  failed(cause: unknown): void {
    this.stop();
    const refusal = new CLError("CL_OUT_OF_HOST_MEMORY", `The compiler stopped (${cause}). Split the program.`);
    for (const resolve of this.waiting.splice(0)) resolve({ refusal });
  }

  private rest(thread: Thread): void {
    thread.hold(false);
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => this.waiting.length === 0 && this.stop(), IDLE_MS);
    this.idleTimer.unref?.();
  }

  /** The next job starts a worker afresh. */
  stop(): void {
    this.thread?.then((thread) => thread?.stop());
    this.thread = undefined;
  }
}
