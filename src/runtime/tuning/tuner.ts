// Finds the fastest shader for one specialisation, by building candidates in the background and timing each against the
// best so far. The general shader is a candidate too. A device that cannot time launches keeps the first hot shader.

import type { LaunchShape } from "../../compiler/launch.js";
import type { Triple } from "../../compiler/program.js";
import type { Engine } from "../engine/engine.js";
import type { Variant } from "../kernels/variant.js";
import type { Search } from "./search.js";
import { Trial, type Verdict } from "./trial.js";

/** A shorter launch takes about as long as its overhead, so no other shader is tried for it. */
const LEAST_TUNED_MS = 0.015;
/** The kernel must run this long on the GPU to earn each further build. */
const EARNING_MS = 40;
/** A trial aims to last this long, within the two counts of launches. */
const TRIAL_MS = 8;
const TRIAL_LAUNCHES = { fewest: 8, first: 16, most: 64 };

/** What a tuner needs of a kernel's family of shaders. */
export interface Family {
  readonly engine: Engine;
  readonly search: Search;
  compileInBackground(shape: LaunchShape): Promise<Variant>;
}

export class Tuner {
  /** Absent until the first hot shader is built, and for good if that fails. */
  private best: Variant | undefined;
  /** The best of those with the general shader's group size, which suit any range that it does. */
  private plain: Variant | undefined;
  private trial: Trial<Variant> | undefined;
  private launchMs = 0;
  private launchesOwed = 0;
  private earned: (() => void) | undefined;

  constructor(
    private readonly family: Family,
    private readonly general: Variant,
  ) {}

  get ready(): boolean {
    return this.best !== undefined;
  }

  /** The shader for a launch of this size. With `timed`, that may be a candidate on trial. */
  choose(global: Triple, timed: boolean): Variant {
    const wanted = ((timed && this.trial?.next) || this.best) as Variant;
    const { localSize } = wanted.shape;
    if (localSize === this.general.shape.localSize) return wanted;
    const { maxGroups } = this.family.engine;
    return global.every((size, axis) => size <= maxGroups * localSize[axis]) ? wanted : (this.plain as Variant);
  }

  /** Hears of each launch. If that is part of a trial, it gives the function that takes its time. */
  launching(variant: Variant, items: number): ((milliseconds: number) => void) | undefined {
    if (this.earned && --this.launchesOwed <= 0) this.earned();
    return variant === this.trial?.next ? this.trial.launch(items) : undefined;
  }

  /** Goes on only while the kernel is launched, so it may never finish. */
  async run(hotShape: LaunchShape): Promise<void> {
    const { family, general } = this;
    const { engine, search } = family;
    const hot = await family.compileInBackground({ ...hotShape, tuning: search.tuning });
    if (hot.excessBuffers > 0) return;
    await hot.pipeline.build();
    this.adopt(hot);
    if (!engine.info.timestamps || !engine.target.tuning.hotShaders) return;
    if ((await this.challenge(general, TRIAL_LAUNCHES.first)) === "faster") this.adopt(general);
    if (this.launchMs >= LEAST_TUNED_MS) await this.tryOthers(hot);
  }

  private async tryOthers(hot: Variant): Promise<void> {
    const { family, general } = this;
    const { search } = family;
    const { fewest, most } = TRIAL_LAUNCHES;
    const launches = Math.min(most, fewest * Math.ceil(TRIAL_MS / this.launchMs / fewest));
    const tried = new Set([general.shader.code, hot.shader.code]);
    let { shape } = hot;
    await this.earn();
    while (!family.engine.released) {
      const next = search.after(shape, general.shape.localSize);
      if (!next) return;
      // A candidate that cannot be built is simply not a winner.
      const candidate = await family.compileInBackground(next).catch(() => undefined);
      if (!candidate || candidate.excessBuffers > 0 || tried.has(candidate.shader.code)) continue;
      tried.add(candidate.shader.code);
      search.countPipeline();
      await candidate.pipeline.build();
      if ((await this.challenge(candidate, launches)) === "faster") {
        this.adopt(candidate);
        shape = next;
        search.tuning = next.tuning ?? {};
      }
      await this.earn();
    }
  }

  private adopt(variant: Variant): void {
    this.best = variant;
    if (variant.shape.localSize === this.general.shape.localSize) this.plain = variant;
    this.family.engine.epoch++;
  }

  private async challenge(challenger: Variant, launches: number): Promise<Verdict> {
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
