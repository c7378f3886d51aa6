// What all kernels share: sticky arguments, and a launch that repeats the last one's work only where something changed.

import type { ArgumentInfo, Triple } from "../../compiler/program.js";
import { roundUp } from "../../compiler/sizes.js";
import { checkSurplus } from "../../compiler/usage.js";
import type { KernelArgInfo } from "../api/memory.js";
import type { IndirectRange, Kernel, Range } from "../api/program.js";
import type { LaunchTimes } from "../api/queue.js";
import { volumeOf } from "../engine/boxes.js";
import type { Engine } from "../engine/engine.js";
import type { Detour } from "../engine/mover.js";
import { type Pace, SMALL_LAUNCH_ITEMS } from "../engine/pacer.js";
import type { Pipeline } from "../engine/pipeline.js";
import { type Lap, timesOf } from "../engine/profiler.js";
import { type ArgumentListener, Arguments, FIRST_GROUP, GLOBAL_OFFSET, GLOBAL_SIZE } from "./arguments.js";
import { Parameter } from "./parameter.js";
import { type LaunchPart, partsOf, slicesOf } from "./parts.js";
import { type Grouping, LaunchRange } from "./range.js";

/** What only a kernel in OpenCL C declares. */
type Declared = Partial<Pick<Kernel, "requiredSubGroupSize" | "attributes" | "localMemoryBytes">>;

/** Takes the milliseconds that a launch ran on the GPU. */
export type Stopwatch = (milliseconds: number) => void;

export abstract class KernelBase implements Kernel, ArgumentListener {
  readonly name: string;
  readonly args: readonly KernelArgInfo[];
  readonly requiredLocalSize: readonly number[] | undefined;
  readonly requiredSubGroupSize: number | undefined;
  readonly uniformGroups: boolean;
  readonly attributes: string;
  readonly localMemoryBytes: number;
  protected readonly values: Arguments;
  protected readonly range: LaunchRange;
  /** `bind` fills these four. A launch with detours is bound afresh each time, since their memory is shared. */
  protected group: GPUBindGroup | undefined;
  protected readonly detours: Detour[] = [];
  protected logs = false;
  protected gated = false;
  private pipeline: Pipeline | undefined;
  /** The engine's epoch when the last launch was bound, or -1 if something has changed since. */
  private boundAt = -1;
  private readonly pace: Pace;
  /** The timed passes of the launch that is being enqueued. */
  private readonly laps: Lap[] = [];

  constructor(
    readonly engine: Engine,
    private readonly grouping: Grouping & Declared,
    infos: readonly ArgumentInfo[],
  ) {
    this.name = grouping.name;
    this.args = infos.map((info) => new Parameter(info));
    this.requiredLocalSize = grouping.requiredLocalSize && [...grouping.requiredLocalSize];
    this.requiredSubGroupSize = grouping.requiredSubGroupSize;
    this.uniformGroups = !grouping.unevenGroups;
    this.attributes = grouping.attributes ?? "";
    this.localMemoryBytes = grouping.localMemoryBytes ?? 0;
    this.values = new Arguments(engine, this.name, infos, this);
    this.range = new LaunchRange(engine, grouping);
    this.pace = engine.pacer.paceOf(grouping);
  }

  /** The pipeline for the present arguments and range. It may not be built yet. */
  protected abstract select(): Pipeline;
  /** Readies a launch of the pipeline that was just selected. */
  protected abstract bind(): void;
  /** Builds that pipeline in the background. It must read the arguments and the range before it first awaits. */
  protected async build(): Promise<void> {
    await this.select().build();
  }
  abstract valueChanged(index: number): void;
  protected globalSizeChanged(): void {}
  protected launched(): void {}
  /** Asked before each launch of one dispatch. What it gives is called later, if the device can time launches. */
  protected stopwatch(): Stopwatch | undefined {
    return undefined;
  }

  settingChanged(): void {
    this.boundAt = -1;
  }

  setArg(indexOrName: number | string, value: unknown, ...surplus: unknown[]): void {
    if (surplus.length > 0)
      checkSurplus(surplus, "setArg(indexOrName, value), with no size, and an array for a vector");
    this.values.set(indexOrName, value);
  }

  setArgs(...values: unknown[]): void {
    this.values.setAll(values);
  }

  async prepare(range: Range | IndirectRange, ...surplus: unknown[]): Promise<void> {
    checkSurplus(surplus, "prepare({ global, local, offset })");
    await this.engine.faults.unlessLost(Promise.all(this.preview(range, () => this.build())));
  }

  wgsl(range: Range | IndirectRange): string {
    return this.preview(range, () => this.select().plan.code)[0];
  }

  /** If it was timed and not empty, gives a function for its times, to be called once it is submitted. */
  launch(given: Range | IndirectRange, timed: boolean): (() => Promise<LaunchTimes>) | undefined {
    const { engine, range, laps } = this;
    if (!range.is(given)) this.setRange(given);
    if (this.inParts) {
      this.launchInParts(timed);
      return laps.length > 0 ? this.takeTimes(undefined) : undefined;
    }
    if (this.boundAt !== engine.epoch && !this.rebind()) return undefined;
    const stopwatch = this.stopwatch();
    this.enterDetours();
    this.dispatch(range.groups, range.items, timed || stopwatch !== undefined);
    this.leaveDetours();
    engine.stats.launches++;
    this.launched();
    return laps.length > 0 ? this.takeTimes(stopwatch) : undefined;
  }

  private get itemsAtOnce(): number {
    const { range, pace } = this;
    const maySplit = pace.slow && !range.sizes && !this.grouping.plainGrid;
    return maySplit ? this.engine.pacer.itemsAtOnce(pace, range.items) : range.items;
  }

  /** Whether the launch takes several dispatches: because its groups differ in size, or because it runs long. */
  private get inParts(): boolean {
    return this.range.items > 0 && (this.range.uneven || (this.pace.slow && this.itemsAtOnce < this.range.items));
  }

  private launchInParts(timed: boolean): void {
    const { engine, range, itemsAtOnce } = this;
    this.forEachPart((part, index) => {
      this.rebind();
      const groupItems = volumeOf(part.local);
      const mostGroups = itemsAtOnce < range.items ? itemsAtOnce / groupItems : Number.POSITIVE_INFINITY;
      this.enterDetours();
      for (const { first, count } of slicesOf(part, mostGroups, engine.maxGroups)) {
        this.values.words.set(first, FIRST_GROUP);
        this.dispatch(count, volumeOf(count) * groupItems, timed);
      }
      this.leaveDetours();
      // Only the largest part is worth a hot shader.
      if (index === 0) this.launched();
    });
    engine.stats.launches++;
  }

  private forEachPart<T>(action: (part: LaunchPart, index: number) => T): T[] {
    const { range } = this;
    const { global, local } = range;
    const [x, y, z] = global.map((extent, axis) => (range.uneven ? extent : roundUp(extent, local[axis])));
    try {
      return partsOf([x, y, z], local).map((part, index) => {
        range.part = part;
        return action(part, index);
      });
    } finally {
      range.part = undefined;
      this.boundAt = -1;
    }
  }

  private dispatch(groups: Triple, items: number, timed: boolean): void {
    const { engine, range } = this;
    const { batch, control } = engine;
    const { sizes } = range;
    const pipeline = this.pipeline as Pipeline;
    const group = this.group as GPUBindGroup;
    if (pipeline.loops || items > SMALL_LAUNCH_ITEMS || sizes) {
      engine.pacer.admitLaunch(this.pace, sizes ? 1 : items, control.inLoop || sizes !== undefined);
    }
    if (sizes) control.sizeLaunch(sizes, range.local, !this.grouping.plainGrid);
    if (this.logs) engine.log.touch();
    const lap = timed ? engine.profiler?.begin() : undefined;
    if (sizes) control.dispatchSized(pipeline, group, this.values.words);
    else control.dispatch(pipeline, group, this.values.words, groups, this.gated);
    if (lap) {
      this.laps.push(lap);
      batch.endPass();
    }
    batch.commit();
  }

  private enterDetours(): void {
    for (let i = 0; i < this.detours.length; i++) this.detours[i].enter();
  }

  private leaveDetours(): void {
    for (let i = 0; i < this.detours.length; i++) this.detours[i].leave();
  }

  private takeTimes(stopwatch: Stopwatch | undefined): () => Promise<LaunchTimes> {
    const laps = this.laps.splice(0);
    const times = (): Promise<LaunchTimes> => timesOf(laps[0], laps[laps.length - 1]);
    // A failure to read them is reported as a fault.
    const report = (): Promise<void> =>
      times().then(
        ({ milliseconds }) => stopwatch?.(milliseconds),
        () => {},
      );
    if (stopwatch) this.engine.batch.afterSubmit(report);
    return times;
  }

  /** Calls `look` for each shape that this launch would have. */
  private preview<T>(range: Range | IndirectRange, look: () => T): T[] {
    this.setRange(range);
    this.check();
    return this.inParts ? this.forEachPart(look) : [look()];
  }

  private setRange(given: Range | IndirectRange): void {
    const { range } = this;
    const { words } = this.values;
    this.boundAt = -1;
    range.set(given);
    let changed = false;
    for (let axis = 0; axis < 3; axis++) {
      if (words[GLOBAL_SIZE + axis] !== range.global[axis]) changed = true;
      words[GLOBAL_SIZE + axis] = range.global[axis];
      words[GLOBAL_OFFSET + axis] = range.offset[axis];
    }
    if (changed) this.globalSizeChanged();
  }

  private check(): void {
    this.engine.checkOpen();
    this.values.checkReady();
    this.range.sizes?.check(this.engine, `Kernel '${this.name}': the buffer with the global size`);
  }

  private rebind(): boolean {
    this.boundAt = -1;
    this.check();
    if (this.range.items === 0) return false;
    const { settings } = this.values;
    for (let i = 0; i < settings.length; i++) {
      const setting = settings[i];
      if (typeof setting === "object") setting?.memory.use();
    }
    this.range.sizes?.memory.use();
    this.pipeline = this.select();
    this.pipeline.require();
    if (this.detours.length > 0) this.detours.length = 0;
    this.bind();
    if (this.detours.length === 0) this.boundAt = this.engine.epoch;
    return true;
  }
}
