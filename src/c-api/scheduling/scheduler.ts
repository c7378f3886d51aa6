// Feeds the program's queues into the runtime's one queue.
//
// A command is issued inside the call that enqueues it, unless it waits for a user event, or takes data from memory
// that an earlier read has still to fill. Then it is held, and so is whatever must follow it.

import type { Context } from "../../index.js";
import { CL, ERRORS } from "../constants.js";
import type { ApiQueue } from "../queue.js";
import type { Session } from "../session.js";
import { type Command, type Delivery, type HostRange, overlap } from "./command.js";
import { ApiEvent } from "./event.js";
import { now, type Profiler } from "./profiler.js";
import { Timeline } from "./timeline.js";

interface HeldCommand {
  readonly queue: ApiQueue;
  readonly command: Command;
  readonly event: ApiEvent;
  /** The events that it was told to wait for. If one fails, so does the command. */
  readonly waitList: readonly ApiEvent[];
  /** Those that may not have passed yet, with the held commands that its queue's order puts first. */
  readonly blockers: ApiEvent[];
}

export class Scheduler {
  readonly timeline: Timeline;
  /** The memory that issued reads have still to fill. */
  private readonly filling = new Map<ApiEvent, HostRange>();
  /** Held commands to look at again. A list keeps a long chain of them off the stack. */
  private woken: HeldCommand[] = [];

  constructor(
    private readonly session: Session,
    gpu: Context,
    private readonly profiler: Profiler,
  ) {
    this.timeline = new Timeline(session, gpu.queue, profiler);
  }

  /** Whether an event or a read could show that some command has not ended. */
  get isQuiet(): boolean {
    return !this.timeline.hasRunningEvents;
  }

  /** Gives the command's event, if it needed one. The caller owns one reference to it. */
  enqueue(queue: ApiQueue, command: Command, waitList: readonly ApiEvent[], wanted: boolean): ApiEvent | undefined {
    const predecessors = queue.predecessors(command.type, waitList);
    const ready = predecessors.length === 0 && waitList.every(hasPassedWell) && !this.filler(command.takes);
    if (ready && !wanted && !command.fills) {
      this.issue(queue, command, undefined);
      return undefined;
    }
    const captured = ready ? command : (command.capture?.() ?? command);
    const event = new ApiEvent(this.session, queue, command.type);
    if (wanted && queue.profiling) event.times = { queued: now(), submitted: 0, start: 0, end: 0 };
    try {
      if (ready) this.issue(queue, command, event);
      else this.hold({ queue, command: captured, event, waitList, blockers: [...waitList, ...predecessors] });
    } catch (error) {
      event.release();
      throw error;
    }
    return event;
  }

  /** Resolves once the event has ended. */
  async wait(event: ApiEvent): Promise<void> {
    while (!event.ended) {
      this.timeline.ask(event.sequence);
      await new Promise<void>((resolve) => event.onChange(resolve));
    }
  }

  private filler(range: HostRange | undefined): ApiEvent | undefined {
    if (!range) return undefined;
    for (const [event, filled] of this.filling) if (overlap(range, filled)) return event;
    return undefined;
  }

  private issue(queue: ApiQueue, command: Command, event: ApiEvent | undefined): void {
    const times = event?.times;
    let read: Promise<Delivery | undefined> | undefined;
    if (!times) read = this.start(command);
    else {
      times.submitted = now();
      if (command.launch) this.profiler.timeLaunch(times, command.launch.bind(command));
      else read = this.profiler.timeOther(times, () => this.start(command));
    }
    queue.lastIssued = this.timeline.add(queue.context, event, read);
    command.dispose?.();
    if (!event) return;
    event.pin();
    event.setStatus(CL.SUBMITTED);
    if (command.fills) this.awaitFill(event, command.fills, command);
    if (event.watched) this.timeline.askSoon();
    // With no timestamps, a command's time is when the host hears of its end.
    if (times && !this.profiler.hasTimestamps) this.timeline.ask(event.sequence);
  }

  private start(command: Command): Promise<Delivery | undefined> | undefined {
    command.launch?.(false);
    command.issue?.();
    return command.read?.(!this.filler(command.fills));
  }

  private awaitFill(event: ApiEvent, range: HostRange, { uses = [] }: Command): void {
    this.filling.set(event, range);
    for (const object of uses) object.pin();
    event.onChange(() => {
      this.filling.delete(event);
      for (const object of uses) object.unpin();
    });
  }

  private hold(held: HeldCommand): void {
    held.event.pin();
    for (const object of held.command.uses ?? []) object.pin();
    held.queue.addHeld(held.event);
    this.wake(held);
  }

  private wake(held: HeldCommand): void {
    if (this.woken.push(held) > 1) return;
    for (const each of this.woken) this.advance(each);
    this.woken = [];
  }

  private advance(held: HeldCommand): void {
    const { queue, command, event, waitList, blockers } = held;
    while (blockers.at(-1)?.passed) blockers.pop();
    const blocker = blockers.at(-1) ?? this.filler(command.takes);
    if (blocker) {
      blocker.onChange(() => this.wake(held));
      return;
    }
    queue.removeHeld(event);
    try {
      if (waitList.every(hasPassedWell)) this.issue(queue, command, event);
      else cancel(held, ERRORS.CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    } catch (error) {
      cancel(held, this.timeline.fail(error, event));
    }
    for (const object of command.uses ?? []) object.unpin();
    event.unpin();
  }
}

const hasPassedWell = (event: ApiEvent): boolean => event.passed && event.status >= CL.COMPLETE;

function cancel({ command, event }: HeldCommand, status: number): void {
  command.dispose?.();
  event.setStatus(status);
}
