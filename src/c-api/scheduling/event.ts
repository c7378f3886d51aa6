// An event: the state of a command, or a flag that the program sets.

import { CL } from "../constants.js";
import { ApiObject } from "../objects.js";
import type { Session } from "../session.js";
import type { CommandTimes } from "./profiler.js";

interface EventCallback {
  /** It is due once the event's status is this or lower. */
  readonly status: number;
  readonly pointer: number;
  readonly userData: number;
}

export class ApiEvent extends ApiObject {
  static readonly noun = "event";
  static readonly invalid = "CL_INVALID_EVENT";

  /** It falls from `CL_QUEUED` to `CL_COMPLETE`, or to an error code. */
  status: number;
  /** Its command's place in the order that the GPU runs them, once it has been issued. */
  sequence = 0;
  /** Only for a command of a profiling queue. */
  times: CommandTimes | undefined;
  private callbacks: EventCallback[] = [];
  private listeners: (() => void)[] = [];

  /** `owner` is a command's queue, or a user event's context. */
  constructor(
    private readonly session: Session,
    owner: ApiObject,
    readonly commandType: number,
  ) {
    super(session.objects, owner);
    this.status = this.isUserEvent ? CL.SUBMITTED : CL.QUEUED;
  }

  get isUserEvent(): boolean {
    return this.commandType === CL.COMMAND_USER;
  }

  get ended(): boolean {
    return this.status <= CL.COMPLETE;
  }

  /** Whether commands that wait for it may be issued. The GPU has one queue, so they cannot overtake its command. */
  get passed(): boolean {
    return this.ended || this.sequence > 0;
  }

  /** Whether the program would hear of its end without asking. */
  get watched(): boolean {
    return this.callbacks.length > 0;
  }

  /** Whether a command or a call is held up by it. */
  get awaited(): boolean {
    return this.listeners.length > 0;
  }

  addCallback(callback: EventCallback): void {
    this.hold();
    this.callbacks.push(callback);
    this.scheduleCallbacks();
  }

  /** Calls `listener` once, at the next change of status. */
  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  setStatus(status: number): void {
    this.status = status;
    if (this.watched) this.scheduleCallbacks();
    if (this.listeners.length > 0) for (const listener of this.listeners.splice(0)) listener();
  }

  private scheduleCallbacks(): void {
    const due = this.callbacks.filter(({ status }) => status >= this.status).sort((a, b) => b.status - a.status);
    this.callbacks = this.callbacks.filter(({ status }) => status < this.status);
    for (const { status, pointer, userData } of due) {
      const args = [this.handle, this.status < 0 ? this.status : status, userData];
      this.session.callbacks.add(pointer, args, () => this.drop());
    }
  }
}
