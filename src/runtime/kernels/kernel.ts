// What all kernels share: sticky arguments, and a launch that repeats the last one's work only where something changed.

import type { ArgumentInfo } from "../../compiler/program.js";
import { checkSurplus } from "../../compiler/usage.js";
import type { KernelArgInfo } from "../api/memory.js";
import type { IndirectRange, Kernel, Range } from "../api/program.js";
import type { Engine } from "../engine/engine.js";
import type { Detour } from "../engine/mover.js";
import type { Pipeline } from "../engine/pipeline.js";
import type { Profiler } from "../engine/profiler.js";
import { type ArgumentListener, Arguments, GLOBAL_OFFSET, GLOBAL_SIZE } from "./arguments.js";
import { type Grouping, LaunchRange } from "./range.js";

export abstract class KernelBase implements Kernel, ArgumentListener {
  readonly name: string;
  readonly args: readonly KernelArgInfo[];
  readonly requiredLocalSize: readonly number[] | undefined;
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

  constructor(
    readonly engine: Engine,
    private readonly grouping: Grouping,
    infos: readonly ArgumentInfo[],
  ) {
    this.name = grouping.name;
    this.args = infos.map(({ name, type, addressSpace, byteLength }) => ({ name, type, addressSpace, byteLength }));
    this.requiredLocalSize = grouping.requiredLocalSize && [...grouping.requiredLocalSize];
    this.values = new Arguments(engine, this.name, infos, this);
    this.range = new LaunchRange(engine, grouping);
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
    this.preview(range);
    await this.engine.faults.unlessLost(this.build());
  }

  wgsl(range: Range | IndirectRange): string {
    this.preview(range);
    return this.select().plan.code;
  }

  /** Gives false for an empty range. */
  launch(given: Range | IndirectRange, profiler: Profiler | undefined): boolean {
    const { engine, range, detours } = this;
    if (!range.is(given)) this.setRange(given);
    if (this.boundAt !== engine.epoch && !this.rebind()) return false;

    const { batch, control } = engine;
    const { sizes, groups } = range;
    const pipeline = this.pipeline as Pipeline;
    const group = this.group as GPUBindGroup;
    for (let i = 0; i < detours.length; i++) detours[i].enter();
    if (sizes) control.sizeLaunch(sizes, range.local, this.grouping.usesGroups, !this.grouping.plainGrid);
    if (this.logs) engine.log.touch();
    profiler?.begin();
    if (sizes) control.dispatchSized(pipeline, group, this.values.words);
    else control.dispatch(pipeline, group, this.values.words, groups, this.gated);
    if (profiler) batch.endPass();
    batch.commit();
    for (let i = 0; i < detours.length; i++) detours[i].leave();
    engine.stats.launches++;
    this.launched();
    return true;
  }

  private preview(range: Range | IndirectRange): void {
    this.setRange(range);
    this.check();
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
