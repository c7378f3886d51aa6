// The other shapes that one kernel's hot shader might have. Each is offered once, which bounds the builds.

import type { LaunchShape } from "../../compiler/launch.js";
import { CHOICES } from "../../compiler/passes/tune/choices.js";
import type { Triple } from "../../compiler/program.js";
import type { Tuning } from "../../compiler/target.js";
import type { DeviceInfo } from "../api/context.js";

const MOST_CANDIDATES = 8;
const WARP = 32;

/** Shared by all the specialisations of a kernel. */
export class Search {
  /** The departures from the device's tuning that have won so far. */
  tuning: Partial<Tuning> = {};
  private candidates = 0;
  private readonly untried = [...CHOICES];

  constructor(
    private readonly device: Tuning,
    private readonly limits: DeviceInfo["limits"],
    private readonly usesGroups: boolean,
  ) {}

  /** Counts a shape that gave new code, and so needs a pipeline. */
  countCandidate(): void {
    if (++this.candidates >= MOST_CANDIDATES) this.untried.length = 0;
  }

  /**
   * `best` with one more change, while any is left. `general` has the group size that the library chose, and
   * `idlePasses` found nothing to do for `best`.
   */
  after(best: LaunchShape, general: LaunchShape, idlePasses: readonly string[]): LaunchShape | undefined {
    const choice = this.untried.shift();
    if (!choice) return undefined;
    const { groups, skippedPasses = [], ...change } = choice;
    if (skippedPasses.some((pass) => idlePasses.includes(pass))) return this.after(best, general, idlePasses);
    const skipped = [...(best.tuning?.skippedPasses ?? this.device.skippedPasses), ...skippedPasses];
    const changed = { ...best, tuning: { ...best.tuning, ...change, skippedPasses: skipped } };
    const regrouped = groups ? this.regrouped(changed, general, groups) : changed;
    return regrouped ?? (Object.keys(change).length > 0 ? changed : this.after(best, general, idlePasses));
  }

  private regrouped(best: LaunchShape, general: LaunchShape, factor: number): LaunchShape | undefined {
    if (this.usesGroups || general.indirect || general.enqueuedLocalSize) return undefined;
    const { maxWorkGroupSize, maxWorkItemSizes } = this.limits;
    const [x, y, z] = general.localSize;
    // Groups stay as wide as they can, since neighbours in x share cache lines.
    const localSize: Triple = factor < 1 && y * factor >= 1 ? [x, y * factor, z] : [x * factor, y, z];
    const items = x * y * z * factor;
    if (items < WARP || items > maxWorkGroupSize || localSize[0] > maxWorkItemSizes[0]) return undefined;
    if (!localSize.every(Number.isInteger)) return undefined;
    const divides = best.globalSize?.every((size, axis) => size % localSize[axis] === 0);
    return { ...best, localSize, ragged: !(divides ?? (factor < 1 && !general.ragged)) };
  }
}
