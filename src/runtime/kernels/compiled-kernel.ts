// A kernel written in OpenCL C. Its shader depends on the launch.

import type { Binding } from "../../compiler/launch.js";
import { BufferView } from "../buffers/buffer.js";
import type { Pipeline } from "../engine/pipeline.js";
import type { Tuner } from "../tuning/tuner.js";
import { LOG_TAG } from "./arguments.js";
import { Binder, type OwnedMemory } from "./bindings.js";
import { KernelBase, type Stopwatch } from "./kernel.js";
import { type Packing, packedShape, packSmallest } from "./packing.js";
import { Signature } from "./signature.js";
import { Specialiser } from "./specialiser.js";
import { outOfResources, type Variant } from "./variant.js";
import type { Variants } from "./variants.js";

const ADDRESS_SPACE_BYTES = 2 ** 32 - 2 ** 24;

export class CompiledKernel extends KernelBase {
  private readonly signature: Signature;
  private readonly specialiser: Specialiser | undefined;
  private readonly binder: Binder;
  private variant: Variant | undefined;
  private tuner: Tuner | undefined;
  private showing = false;
  private packing: Packing | undefined;

  constructor(
    private readonly family: Variants,
    programMemory: OwnedMemory,
    specialises: boolean,
  ) {
    const { engine, kernel } = family;
    super(engine, family.grouping, kernel.args);
    this.signature = new Signature(this.values, this.range, engine.device.limits.maxStorageTexturesPerShaderStage);
    this.binder = new Binder(engine, this.values.settings, this.detours, programMemory);
    this.specialiser = specialises ? new Specialiser(family, this.values) : undefined;
  }

  valueChanged(index: number): void {
    if (this.specialiser?.changed(index)) this.settingChanged();
  }

  protected override globalSizeChanged(): void {
    this.valueChanged(this.args.length);
  }

  protected override launched(): void {
    const draft = this.variant?.draft;
    if (draft) draft.launched();
    else if (this.specialiser?.launched(this.range.items)) this.settingChanged();
  }

  protected override stopwatch(): Stopwatch | undefined {
    const stopwatch = this.tuner?.launching(this.variant as Variant, this.range.items);
    if (stopwatch) this.settingChanged();
    return stopwatch;
  }

  /** Gives the best shader so far, and never a candidate that the next launch happens to try. */
  override wgsl(...args: Parameters<KernelBase["wgsl"]>): string {
    this.showing = true;
    try {
      return super.wgsl(...args);
    } finally {
      this.showing = false;
    }
  }

  protected select(): Pipeline {
    const { engine, signature, range } = this;
    signature.update();
    let general = this.lookUp();
    this.packing = undefined;
    if (general.excessBuffers > 0) {
      this.packing = packSmallest(engine, general, this.values.settings, signature);
      general = this.lookUp();
      if (this.packing.byteLength > engine.info.limits.maxBufferBytes) throw this.tooManyBuffers();
    }
    this.checkFits(general);
    this.tuner = this.specialiser?.choose(general);
    this.variant = this.tuner?.choose(range.global, !this.showing && !range.part) ?? general;
    return this.variant.pipeline;
  }

  protected override async build(): Promise<void> {
    const { engine, family, signature, values } = this;
    signature.update();
    const [shape, settings] = [signature.shape(), [...values.settings]];
    let variant = await family.prepare(shape);
    if (variant.excessBuffers > 0) variant = await family.prepare(packedShape(engine, variant, settings, shape));
    if (engine.released) return;
    // If the arguments have changed meanwhile, their own launch checks them.
    if (settings.every((setting, index) => setting === values.settings[index])) this.checkFits(variant);
    if (variant.excessBuffers <= 0) await variant.pipeline.build();
  }

  protected bind(): void {
    const variant = this.variant as Variant;
    const { bound, resources, shader } = variant;
    const shared = this.packing && this.engine.mover.scratch(this.packing.byteLength);
    if (this.packing && shared) this.detours.push(this.packing.detourThrough(shared));
    this.range.fit(shader.itemsPerInvocation, variant.shape.localSize, variant.shape.folded);
    for (let i = 0; i < bound.length; i++) {
      resources[i] =
        shared && this.isPacked(bound[i]) ? shared : this.binder.resourceFor(bound[i], this.range.mostGroups);
    }
    this.group = variant.pipeline.bindGroup(resources);
    this.logs = shader.records.length > 0;
    this.gated = variant.readsRange;
    this.values.words[LOG_TAG] = variant.logTag;
  }

  private lookUp(): Variant {
    const { family, signature } = this;
    const found = family.find(signature.codes) ?? family.add(signature.codes, signature.shape(), !!this.specialiser);
    return found.draft?.successor ?? found;
  }

  private isPacked(binding: Binding): boolean {
    if (binding.kind !== "buffer") return false;
    const [index] = binding.arguments;
    return this.values.settings[index] instanceof BufferView && this.signature.isPacked(index);
  }

  private checkFits(variant: Variant): void {
    if (variant.excessBuffers > 0) throw this.tooManyBuffers();
    this.checkAccess(variant);
    if (variant.shader.addressedArguments.length > 1) this.checkAddressSpace(variant);
  }

  private tooManyBuffers(): Error {
    const problem = "it uses more large buffers and written images than this device can bind.";
    return outOfResources(this.family.kernel, `${problem} Split it into two kernels.`);
  }

  private checkAccess({ shader, bound }: Variant): void {
    const { settings } = this.values;
    for (let index = 0; index < settings.length; index++) {
      const setting = settings[index];
      if (!(setting instanceof BufferView) || setting.flags.access === "read-write") continue;
      const used = bound.some((binding) => binding.kind === "buffer" && binding.arguments.includes(index));
      if (used) this.values.checkAccess(index, shader.writtenArguments.includes(index));
    }
  }

  private checkAddressSpace({ shader }: Variant): void {
    const { settings, infos } = this.values;
    const { addressedArguments } = shader;
    if (addressedArguments.length * this.engine.info.limits.maxBufferBytes < ADDRESS_SPACE_BYTES) return;
    let total = 0;
    for (const memory of new Set(addressedArguments.map((index) => (settings[index] as BufferView).memory))) {
      total += memory.size;
    }
    if (total < ADDRESS_SPACE_BYTES) return;
    const names = addressedArguments.map((index) => `'${infos[index].name}'`).join(", ");
    throw outOfResources(
      this.family.kernel,
      `pointers into ${names} are mixed at run time, so those buffers must total under 4 GiB. Use smaller ones.`,
    );
  }
}
