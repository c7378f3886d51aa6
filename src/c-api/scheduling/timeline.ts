// Follows issued commands to their end. The GPU runs them in one order, so one answer from it ends all before.

import type { CommandQueue } from "../../index.js";
import { CL, ERRORS } from "../constants.js";
import { asRefusal, Refusal } from "../errors.js";
import type { ApiObject } from "../objects.js";
import type { Session } from "../session.js";
import type { Delivery } from "./command.js";
import type { ApiEvent } from "./event.js";
import type { CommandTimes, Profiler } from "./profiler.js";

export class Timeline {
  /** How many commands have been issued, how many the GPU has been asked about, and how many have ended. */
  issued = 0;
  private asked = 0;
  ended = 0;
  /** The events of issued commands that the GPU has not been asked about. */
  private unasked: ApiEvent[] = [];
  /** The sequence number of the last command that has an event. */
  private lastEvent = 0;
  private answered = Promise.resolve();
  private askScheduled = false;
  /** The status of a failure that no blocking call has returned yet. */
  private failure = CL.SUCCESS;
  private lastError: unknown;
  /** The context of the last command, which hears of a failure that no event points to. */
  private lastContext: ApiObject | undefined;

  constructor(
    private readonly session: Session,
    private readonly queue: CommandQueue,
    private readonly profiler: Profiler,
  ) {}

  get hasRunningEvents(): boolean {
    return this.lastEvent > this.ended;
  }

  /** Notes a command that has just been issued, and gives its sequence number. */
  add(context: ApiObject, event: ApiEvent | undefined, read: Promise<Delivery | undefined> | undefined): number {
    const sequence = ++this.issued;
    this.lastContext = context;
    if (event) {
      this.lastEvent = event.sequence = sequence;
      this.unasked.push(event);
    }
    if (read) this.follow(read);
    return sequence;
  }

  /** Sees that the first `sequence` commands will be found to have ended. Until something asks, that costs nothing. */
  ask(sequence: number): void {
    if (this.asked < sequence) this.follow(this.queue.finish().then(() => undefined));
  }

  /** Asks once about all commands, when the program next yields. */
  askSoon(): void {
    if (this.askScheduled) return;
    this.askScheduled = true;
    queueMicrotask(() => {
      this.askScheduled = false;
      this.ask(this.issued);
    });
  }

  takeFailure(): number {
    const { failure } = this;
    this.failure = CL.SUCCESS;
    return failure;
  }

  /** `answer` settles once every command so far has ended. */
  private follow(answer: Promise<Delivery | undefined>): void {
    const { issued, unasked: events } = this;
    this.asked = issued;
    this.unasked = [];
    const timed = events.flatMap(({ times }): CommandTimes[] => (times ? [times] : []));
    const outcome = Promise.all([answer, Promise.all(timed.map((times) => times.measure?.()))]);
    this.answered = Promise.allSettled([this.answered, outcome]).then(([, result]) => {
      let status = CL.COMPLETE;
      if (result.status === "rejected") status = this.fail(result.reason, events[0]);
      else {
        const [deliver, spans] = result.value;
        deliver?.();
        this.profiler.place(timed, spans);
      }
      this.ended = issued;
      for (const event of events) event.setStatus(status);
      for (const event of events) event.unpin();
      this.session.callbacks.runDetached();
    });
  }

  /** Reports a failure that is known only after its call has returned, and gives its status. */
  fail(error: unknown, about?: ApiEvent): number {
    const { code, message } = asRefusal(error);
    // These are the only two that the specification lets a command end with.
    const refusal = new Refusal(code === "CL_MEM_OBJECT_ALLOCATION_FAILURE" ? code : "CL_OUT_OF_RESOURCES", message);
    // The runtime announces a failure at once, and rejects the next promise with it too.
    if (error !== this.lastError) this.session.report("A command failed", refusal, about ?? this.lastContext);
    this.lastError = error;
    this.failure = ERRORS[refusal.code];
    return this.failure;
  }
}
