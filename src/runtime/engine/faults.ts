// Failures that WebGPU reports late. Each is announced as soon as it is known, and kept until a read or a `finish()`
// can deliver it.

import { CLError } from "../../compiler/errors.js";
import { lossWatchOf } from "./loss.js";

/** Turns WebGPU's verdict on some calls into the error to report, if any. */
export type Verdict = (error: GPUError | undefined, outOfMemory: boolean) => CLError | undefined;
export type ErrorListener = (error: CLError) => void;

/** Makes WebGPU calls in an error scope. It is closed even if they throw, since the device may be shared. */
export function inScope<T>(device: GPUDevice, filter: GPUErrorFilter, calls: () => T): [T, Promise<GPUError | null>] {
  device.pushErrorScope(filter);
  try {
    return [calls(), device.popErrorScope()];
  } catch (error) {
    device.popErrorScope();
    throw error;
  }
}

/** Calls the user's code. If that throws, the context carries on. */
export function tell(listener: ErrorListener, error: CLError): void {
  try {
    listener(error);
  } catch (thrown) {
    console.error(thrown);
  }
}

/** Something else is thrown when the user's `onPrintf` throws. Promises reject with it as it is. */
const asCLError = (cause: unknown): CLError =>
  cause instanceof CLError ? cause : new CLError("CL_INVALID_OPERATION", `A callback threw: ${cause}`, { cause });

interface Fault {
  readonly task: number;
  readonly error: unknown;
}

/** A promise that is pending. It will deliver a fault of the tasks up to this one. */
interface Waiter {
  readonly upTo: number;
  reject(error: CLError): void;
}

export class Faults {
  /** Each is told if a call that is guarded while it is in this set fails. */
  readonly witnesses = new Set<ErrorListener>();
  /** How many guarded calls have failed. */
  refusals = 0;
  /** How often commands have been found not to have run, for any reason. */
  spoilings = 0;
  private readonly loss: ReturnType<typeof lossWatchOf>;
  private readonly lost: Promise<CLError>;
  private lostIsHeard = false;
  private resolveLost: ErrorListener | undefined;
  /** Settles once every task watched so far has. It never rejects. */
  private settled: Promise<unknown> = Promise.resolve();
  private watched = 0;
  /** Faults of the first this many tasks have been delivered. */
  private delivered = 0;
  /** How many tasks there were when the last wait began. */
  private awaited = 0;
  private found: Fault[] = [];
  /** Faults that go to the console unless a pending promise delivers them. */
  private unheard: Fault[] = [];
  private readonly announced = new WeakSet<CLError>();
  private lastLogged = "";
  private readonly waiting = new Set<Waiter>();
  /** The last fault that a guard found. */
  private latest: CLError | undefined;
  private nextTrip: Promise<unknown> | undefined;
  private onIdle: (() => void) | undefined;

  /** `onSpoilt` is called when calls have failed, since whatever they were to set up is then missing. */
  constructor(
    private readonly device: GPUDevice,
    private readonly onSpoilt: () => void,
    private readonly onError: ErrorListener | undefined,
  ) {
    this.lost = new Promise((resolve) => {
      this.resolveLost = resolve;
    });
    this.loss = lossWatchOf(device);
    this.loss.listeners.add(this.onLoss);
  }

  /** Resolves when the device is lost, unless the context has been released. */
  whenLost(): Promise<CLError> {
    this.lostIsHeard = true;
    return this.lost;
  }

  /** Later waits include `task`, and the next of them rejects if it does. */
  watch(task: Promise<unknown>): void {
    const number = ++this.watched;
    const before = this.settled;
    this.settled = task.then(
      () => before,
      (error) => this.record(number, error).then(() => before),
    );
  }

  /** Makes WebGPU calls, and has `judge` say later whether they failed. `other` is what can fail besides validation. */
  guard<T>(calls: () => T, judge: Verdict, other: GPUErrorFilter = "out-of-memory"): T {
    const { device, latest } = this;
    const witnesses = this.witnesses.size > 0 ? [...this.witnesses] : undefined;
    const [[result, otherScope], validationScope] = inScope(device, "validation", () => inScope(device, other, calls));
    this.watch(
      Promise.all([otherScope, validationScope]).then(([failed, invalid]) => {
        const fault = judge(failed ?? invalid ?? undefined, !!failed);
        if (!fault) return;
        this.refusals++;
        // Calls on an object whose failure was not yet known are invalid for that reason alone.
        if (failed || this.latest === latest) this.latest = fault;
        throw this.spoil(this.latest ?? fault, witnesses ?? []);
      }),
    );
    return result;
  }

  /** Makes it known that some commands did not run. Gives `fault`, for a watched task to throw. */
  spoil(fault: CLError, witnesses: Iterable<ErrorListener>): CLError {
    this.spoilings++;
    this.onSpoilt();
    for (const witness of witnesses) tell(witness, fault);
    return fault;
  }

  /** Waits for `work` and for everything watched so far. An undelivered fault comes before `work`'s own result. */
  wait<T>(work: Promise<T>): Promise<T> {
    const [after, upTo] = [this.delivered, this.watched];
    this.awaited = upTo;
    const outcome = Promise.allSettled([work, this.settled]).then(() => {
      const [first] = this.found.filter(({ task }) => task > after && task <= upTo).sort((a, b) => a.task - b.task);
      this.delivered = Math.max(this.delivered, upTo);
      if (!first) return work;
      this.unheard = this.unheard.filter(({ error }) => error !== first.error);
      throw first.error;
    });
    return this.unlessLost(outcome, upTo);
  }

  /** Gives `work`'s result, or rejects as soon as the device is lost. */
  unlessLost<T>(work: Promise<T>, upTo = 0): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const waiter = { upTo, reject };
      this.waiting.add(waiter);
      const settle = (): void => {
        if (this.loss.error) reject(this.loss.error);
        else resolve(work);
        this.waiting.delete(waiter);
        if (this.unheard.length > 0) this.logUnheard();
        if (this.waiting.size > 0) return;
        this.found = this.found.filter(({ task }) => task > this.delivered);
        this.onIdle?.();
      };
      // A call that fails because of a loss may say so before `device.lost` does.
      Promise.all([work, this.roundTrip()]).then(settle, () => this.roundTrip().then(settle, settle));
      if (this.loss.error) reject(this.loss.error);
    });
  }

  /** Resolves after `device.lost`, if the device is lost by now. It does not wait for the GPU's work. */
  roundTrip(): Promise<unknown> {
    // The caller's own code runs first, in case it destroys the device. All who ask until then share one trip.
    this.nextTrip ??= Promise.resolve().then(() => {
      this.nextTrip = undefined;
      this.device.pushErrorScope("validation");
      return this.device.popErrorScope();
    });
    return this.nextTrip;
  }

  /** From now on a loss is no failure. Calls `action` once nothing is being waited for. */
  close(action: () => void): void {
    this.resolveLost = undefined;
    this.onIdle = () => {
      this.loss.listeners.delete(this.onLoss);
      action();
    };
    this.unlessLost(this.settled).catch(this.onIdle);
  }

  private readonly onLoss = (error: CLError): void => {
    for (const { reject } of this.waiting) reject(error);
    if (!this.resolveLost) return;
    this.resolveLost(error);
    if (this.onError) tell(this.onError, error);
    else if (this.waiting.size === 0 && !this.lostIsHeard) console.error(error);
  };

  private async record(task: number, thrown: unknown): Promise<void> {
    // The next wait delivers only its first fault, so a program that never waits keeps just one.
    const hidden = this.found.some((fault) => fault.task > this.awaited && fault.task < task);
    if (!hidden) this.found.push({ task, error: thrown });
    const error = asCLError(thrown);
    await this.roundTrip().catch(() => {});
    if (this.loss.error || this.announced.has(error)) return;
    this.announced.add(error);
    if (this.onError) return tell(this.onError, error);
    this.unheard.push({ task, error: thrown });
    this.logUnheard();
  }

  private logUnheard(): void {
    const pending = Math.max(0, ...Array.from(this.waiting, ({ upTo }) => upTo));
    for (const { task, error } of this.unheard) {
      // A render loop would repeat itself in every frame.
      if (task <= pending || String(error) === this.lastLogged) continue;
      this.lastLogged = String(error);
      console.error(error);
    }
    this.unheard = this.unheard.filter(({ task }) => task <= pending);
  }
}
