// Keeps each submit short, since the system's watchdog stops one that runs for seconds.
//
// A batch is submitted before its predicted time would pass the budget. Predictions come from the time that earlier
// batches took on the host's clock, which needs no optional feature. That time is known only within bounds, and not
// for each kernel, so every kernel in a batch is held to have taken all of it. Those that were wronged then get
// shorter batches, which put them right.

import { AttentiveClock } from "./attentive-clock.js";
import type { Core } from "./core.js";
import type { Receipts } from "./receipts.js";

const DEFAULT_BUDGET_MILLISECONDS = 100;
/** A launch with fewer work-items leaves the device part idle, and so is no quicker. */
const FILLING_ITEMS = { hardware: 2 ** 16, software: 2 ** 8 };
/** Up to this size, even a full batch of launches with no loop is short. */
export const SMALL_LAUNCH_ITEMS = 2 ** 14;
/** What even an empty submit may take to answer. */
const LATENCY_MILLISECONDS = 2;
/** A slow integrated GPU's rate for copies. */
const BYTES_PER_MILLISECOND = 1e7;
/** A launch is split once it takes this many budgets. Firefox can be one late with its answer. */
const SPLIT_BUDGETS = 2;
/** How much of a bound survives a batch whose launches the GPU may have skipped. */
const DECAY = 0.9;

/** What is known of one kernel's speed. */
export class Pace {
  /** Bounds on the milliseconds for each work-item. */
  least = 0;
  most = Number.POSITIVE_INFINITY;
  launches = 0;
  /** Whether one launch has been seen to run long. */
  slow = false;
}

/** One kernel's part in a batch. */
interface Share {
  readonly pace: Pace;
  items: number;
  launches: number;
  /** The GPU decides how much of it runs, so a short time says nothing of the kernel. */
  uncertain: boolean;
}

export class Pacer {
  private readonly fillingItems: number;
  private readonly paces = new WeakMap<object, Pace>();
  private readonly clock = new AttentiveClock();
  private shares: Share[] | undefined;
  private predicted = 0;
  /** When the last measured batch was seen to end, on `clock`. */
  private lastEnd = 0;

  constructor(
    private readonly core: Pick<Core, "info" | "batch" | "faults">,
    private readonly receipts: Pick<Receipts, "lastBatchEnd">,
    private readonly budget = DEFAULT_BUDGET_MILLISECONDS,
  ) {
    this.fillingItems = FILLING_ITEMS[core.info.software ? "software" : "hardware"];
  }

  paceOf(kernel: object): Pace {
    const pace = this.paces.get(kernel) ?? new Pace();
    this.paces.set(kernel, pace);
    return pace;
  }

  /** The most work-items for one dispatch of a `slow` kernel's launch. */
  itemsAtOnce({ least }: Pace, items: number): number {
    const isLong = least * items > SPLIT_BUDGETS * this.budget && items >= 2 * this.fillingItems;
    return isLong ? Math.max(this.budget / least, this.fillingItems) : items;
  }

  /** Call before encoding a dispatch. It may submit. */
  admitLaunch(pace: Pace, items: number, uncertain: boolean): void {
    if (this.budget === Number.POSITIVE_INFINITY) return;
    const counted = Math.max(items, this.fillingItems);
    // With nothing measured, a batch may hold as many small launches as came before it, or a sixteenth as many large.
    const guess = (this.budget * (items > SMALL_LAUNCH_ITEMS ? 16 : 1)) / ++pace.launches;
    const shares = this.admit(Math.max(pace.least * counted, Math.min(pace.most * counted, guess)));
    let share = shares.findLast((each) => each.pace === pace);
    if (!share) {
      share = { pace, items: 0, launches: 0, uncertain: false };
      shares.push(share);
    }
    share.items += counted;
    share.launches++;
    share.uncertain ||= uncertain;
  }

  /** Call before encoding a copy or a fill. It may submit. */
  admitBytes(byteLength: number): void {
    if (byteLength > BYTES_PER_MILLISECOND / 10) this.admit(byteLength / BYTES_PER_MILLISECOND);
  }

  private admit(milliseconds: number): Share[] {
    const { batch } = this.core;
    if (this.shares && this.predicted + milliseconds > this.budget) batch.submit();
    this.predicted += milliseconds;
    this.shares ??= this.openAccount();
    return this.shares;
  }

  private openAccount(): Share[] {
    const { batch } = this.core;
    const shares: Share[] = [];
    batch.beforeSubmit(() => {
      this.shares = undefined;
      this.predicted = 0;
      if (shares.length > 0) batch.afterSubmit(() => this.measure(shares));
    });
    return shares;
  }

  private measure(shares: readonly Share[]): void {
    const { clock } = this;
    const { faults } = this.core;
    const submitted = performance.now();
    let taken = Number.POSITIVE_INFINITY;
    // By the time that WebGPU answers, it has built the batch's pipelines, which must not count.
    const noteTaken = (): void => {
      taken = clock.now();
    };
    const noteEnd = (): void => {
      clock.stop();
      const end = clock.now();
      const least = Math.max(end - Math.max(taken, this.lastEnd) - LATENCY_MILLISECONDS, 0);
      const most = performance.now() - submitted;
      this.lastEnd = end;
      for (const share of shares) learn(share, least, most);
      if (shares.length === 1 && least / shares[0].launches > SPLIT_BUDGETS * this.budget) shares[0].pace.slow = true;
    };
    faults.roundTrip().then(noteTaken, noteTaken);
    clock.start();
    // Reads wait for it, so that the launches after them know of it. A lost device is reported elsewhere.
    faults.watch(this.receipts.lastBatchEnd().then(noteEnd, () => clock.stop()));
  }
}

/** Moves a kernel's bounds just far enough to agree with a batch that took from `least` to `most` milliseconds. */
function learn({ pace, items, uncertain }: Share, least: number, most: number): void {
  if (!uncertain) pace.most = Math.min(pace.most, most / items);
  pace.least = Math.max(least / items, uncertain ? DECAY * pace.least : Math.min(pace.least, most / items));
  pace.most = Math.max(pace.most, pace.least);
}
