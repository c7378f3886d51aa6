// The other shapes that one kernel's hot shader might have. Each is offered once, which bounds the builds.

import type { LaunchShape } from "../../compiler/launch.js";
import { CHOICES } from "../../compiler/passes/tune/choices.js";
import type { Triple } from "../../compiler/program.js";
import type { Tuning } from "../../compiler/target.js";
import type { DeviceInfo } from "../api/context.js";

/** How many pipelines may be built for `CHOICES`. Two more may be built for group sizes. */
const MOST_CHOICE_PIPELINES = 6;
const MOST_SPECIALISATIONS = 16;
const WARP = 32;

/** Shared by all the specialisations of a kernel. */
export class Search {
  /** The departures from the device's tuning that have won so far. */
  tuning: Partial<Tuning> = {};
  private specialisations = 0;
  private pipelines = 0;
  private readonly choices = [...CHOICES];
  private readonly groupFactors = [0.5, 2];

  constructor(
    private readonly device: Tuning,
    private readonly limits: DeviceInfo["limits"],
    private readonly usesGroups: boolean,
  ) {}

  /** Counts one more specialisation, unless the kernel has had its share. */
  admitSpecialisation(): boolean {
    return ++this.specialisations <= MOST_SPECIALISATIONS;
  }

  countPipeline(): void {
    if (++this.pipelines >= MOST_CHOICE_PIPELINES) this.choices.length = 0;
  }

  /** `best` with one more change. Group sizes come last. */
  after(best: LaunchShape, plainSize: Triple): LaunchShape | undefined {
    const choice = this.choices.shift();
    if (choice) {
      const skipped = best.tuning?.skippedPasses ?? this.device.skippedPasses;
      const skippedPasses = [...skipped, ...(choice.skippedPasses ?? [])];
      return { ...best, tuning: { ...best.tuning, ...choice, skippedPasses } };
    }
    if (this.usesGroups || best.folded || best.enqueuedLocalSize) return undefined;
    const factor = this.groupFactors.shift();
    return factor ? (this.regrouped(best, plainSize, factor) ?? this.after(best, plainSize)) : undefined;
  }

  private regrouped(shape: LaunchShape, [x, y, z]: Triple, factor: number): LaunchShape | undefined {
    const { maxWorkGroupSize, maxWorkItemSizes } = this.limits;
    const localSize: Triple = y > 1 && factor < 1 ? [x, y * factor, z] : [x * factor, y, z];
    const items = x * y * z * factor;
    if (items < WARP || items > maxWorkGroupSize || localSize[0] > maxWorkItemSizes[0]) return undefined;
    if (!localSize.every(Number.isInteger)) return undefined;
    const divides = factor < 1 ? !shape.ragged : shape.globalSize?.every((size, axis) => size % localSize[axis] === 0);
    return { ...shape, localSize, ragged: !divides };
  }
}
