// Finds the fastest shader for one specialisation, by building candidates in the background and timing each against the
// best so far. The general shader is a candidate too. A device that cannot time launches keeps the first hot shader.

import type { LaunchShape } from "../../compiler/launch.js";
import { entry } from "../../compiler/maps.js";
import type { Triple } from "../../compiler/program.js";
import type { Engine } from "../engine/engine.js";
import type { Variant } from "../kernels/variant.js";
import { Search } from "./search.js";
import { Trial, type Verdict } from "./trial.js";

/** A shorter launch takes about as long as its overhead, so no other shader is tried for it. */
const LEAST_TUNED_MS = 0.015;
/** The kernel must run this long on the GPU to earn each further build. */
const EARNING_MS = 40;
/** A trial is this short at first. If that settles nothing, it goes on for about `TRIAL_MS`. */
const FIRST_LAUNCHES = 12;
const MOST_LAUNCHES = 256;
const TRIAL_MS = 32;

/** What a tuner needs of a kernel's family of shaders. */
export interface Family {
  readonly engine: Engine;
  readonly kernel: { readonly usesGroups: boolean };
  compileInBackground(shape: LaunchShape): Promise<Variant>;
}

const searches = new WeakMap<Family, Search>();

export class Tuner {
  private readonly search: Search;
  /** Absent until the first hot shader is built, and for good if that fails. */
  private best: Variant | undefined;
  /** The best of those with the general shader's group size, which suit any range that it does. */
  private plain: Variant | undefined;
  private trial: Trial<Variant> | undefined;
  /** Of the latest launch. */
  private global: Triple = [1, 1, 1];
  private launchMs = 0;
  private launchesOwed = 0;
  private earned: (() => void) | undefined;

  constructor(
    private readonly family: Family,
    private readonly general: Variant,
  ) {
    const { engine, kernel } = family;
    this.search = entry(
      searches,
      family,
      () => new Search(engine.target.tuning, engine.info.limits, kernel.usesGroups),
    );
  }

  get ready(): boolean {
    return this.best !== undefined;
  }

  /** The shader for a launch of this size. With `timed`, that may be a candidate on trial. */
  choose(global: Triple, timed: boolean): Variant {
    const wanted = ((timed && this.trial?.next) || this.best) as Variant;
    this.global = global;
    return this.isPlain(wanted) || this.fitsGrid(wanted.shape) ? wanted : (this.plain as Variant);
  }

  /** Hears of each launch. If that is part of a trial, it gives the function that takes its time. */
  launching(variant: Variant, items: number): ((milliseconds: number) => void) | undefined {
    if (this.earned && --this.launchesOwed <= 0) this.earned();
    return variant === this.trial?.next ? this.trial.launch(items) : undefined;
  }

  /** Goes on only while the kernel is launched, so it may never finish. */
  async run(hotShape: LaunchShape): Promise<void> {
    const { family, general, search } = this;
    const { engine } = family;
    const shape = { ...hotShape, tuning: search.tuning };
    const hot = await family.compileInBackground(shape);
    if (hot.excessBuffers > 0 || engine.released) return;
    const first = hot.shader.code === general.shader.code ? general : hot;
    await first.pipeline.build();
    this.adopt(first);
    if (!engine.info.timestamps || !engine.target.tuning.hotShaders) return;
    await this.challenge(general);
    if (this.launchMs >= LEAST_TUNED_MS) await this.tryOthers(hot);
  }

  private async tryOthers(hot: Variant): Promise<void> {
    const { family, general, search } = this;
    const { engine } = family;
    const tried = new Set([general.shader.code, hot.shader.code]);
    let base = hot;
    await this.earn();
    while (!engine.released) {
      const changed = search.after(base.shape, general.shape, base.shader.idlePasses);
      if (!changed) return;
      const mustFold = general.shape.folded || !this.fitsGrid({ ...changed, folded: false });
      const next = changed.enqueuedLocalSize ? changed : { ...changed, folded: mustFold };
      // A candidate that does not fit the device is simply not a winner.
      const candidate = await family.compileInBackground(next).catch(() => undefined);
      if (!candidate || candidate.excessBuffers > 0 || tried.has(candidate.shader.code)) continue;
      tried.add(candidate.shader.code);
      search.countCandidate();
      await candidate.pipeline.build();
      if (await this.challenge(candidate)) {
        base = candidate;
        search.tuning = next.tuning ?? {};
      }
      await this.earn();
    }
  }

  /** Adopts the challenger if it is faster than the best so far. */
  private async challenge(challenger: Variant): Promise<boolean> {
    let verdict = await this.time(challenger, FIRST_LAUNCHES);
    const launches = Math.max(FIRST_LAUNCHES, Math.min(MOST_LAUNCHES, 4 * Math.floor(TRIAL_MS / this.launchMs / 4)));
    const mayTell = launches > FIRST_LAUNCHES && challenger !== this.best;
    if (verdict === "level" && mayTell) verdict = await this.time(challenger, launches);
    // Among many trials, one is now and then won by luck.
    if (verdict === "faster") verdict = await this.time(challenger, launches);
    if (verdict === "faster") this.adopt(challenger);
    return verdict === "faster";
  }

  private fitsGrid({ localSize, folded }: LaunchShape): boolean {
    return folded || this.global.every((size, axis) => size <= this.family.engine.maxGroups * localSize[axis]);
  }

  private isPlain({ shape }: Variant): boolean {
    return shape.localSize === this.general.shape.localSize;
  }

  private adopt(variant: Variant): void {
    this.best = variant;
    if (this.isPlain(variant)) this.plain = variant;
    this.family.engine.epoch++;
  }

  private async time(challenger: Variant, launches: number): Promise<Verdict> {
    const trial = new Trial([challenger, this.best as Variant], launches);
    this.setTrial(trial);
    const verdict = await trial.verdict;
    this.setTrial(undefined);
    this.launchMs = trial.meanMilliseconds;
    return verdict;
  }

  private setTrial(trial: Trial<Variant> | undefined): void {
    this.trial = trial;
    // Every kernel then chooses its shader again.
    this.family.engine.epoch++;
  }

  private async earn(): Promise<void> {
    this.launchesOwed = EARNING_MS / Math.max(this.launchMs, LEAST_TUNED_MS);
    await new Promise<void>((resolve) => {
      this.earned = resolve;
    });
    this.earned = undefined;
  }
}
