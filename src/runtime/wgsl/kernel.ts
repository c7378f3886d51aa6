// A kernel written in WGSL. Its shader is fixed, so a view that WebGPU cannot bind as it is goes through a copy.

import type { Triple } from "../../compiler/program.js";
import { roundUp } from "../../compiler/sizes.js";
import { BufferView } from "../buffers/buffer.js";
import { Allocation } from "../engine/allocation.js";
import type { Engine } from "../engine/engine.js";
import type { Pipeline } from "../engine/pipeline.js";
import { newResourceId, type Resource } from "../engine/resource.js";
import type { Image } from "../images/image.js";
import { KernelBase } from "../kernels/kernel.js";
import type { EntryPoint } from "./reflect.js";

/** A binding of exactly some bytes of an allocation, so that `arrayLength` is the view's. */
class Window implements Resource {
  readonly id = newResourceId();
  readonly binding: GPUBufferBinding;

  constructor(
    readonly memory: Allocation,
    offset: number,
    readonly size: number,
  ) {
    this.binding = { buffer: memory.buffer, offset, size };
  }

  get unconfirmed(): boolean {
    return this.memory.unconfirmed;
  }
}

const directWindows = new WeakMap<BufferView, Window>();
const unusedCopies = new FinalizationRegistry<(Window | undefined)[]>((copies) => {
  for (const copy of copies) copy?.memory.free();
});

const overlap = (a: BufferView, b: BufferView): boolean =>
  a.byteOffset < b.byteOffset + b.byteLength && b.byteOffset < a.byteOffset + a.byteLength;

export class WgslKernel extends KernelBase {
  /** This kernel's own memory for each argument that needs some. */
  private readonly copies: (Window | undefined)[] = [];
  /** For each uniform whose copy holds its present value, the epoch of the upload. A fault may have undone an older one. */
  private readonly uploaded = new Map<number, number>();

  constructor(
    engine: Engine,
    private readonly entry: EntryPoint,
    workgroupSize: Triple,
    private readonly only: Pipeline,
  ) {
    const { name, args } = entry;
    super(engine, { name, requiredLocalSize: workgroupSize, usesGroups: true, plainGrid: true }, args);
    unusedCopies.register(this, this.copies);
  }

  valueChanged(index: number): void {
    this.uploaded.delete(index);
    this.settingChanged();
  }

  protected select(): Pipeline {
    for (const [index, setting] of this.values.settings.entries()) {
      if (setting === null)
        this.values.refuse("CL_INVALID_MEM_OBJECT", index, "is null, which WGSL cannot bind. Pass a buffer.");
      else if (setting instanceof BufferView) this.checkView(index, setting);
      else if (typeof setting === "object") this.checkImage(index, setting);
    }
    return this.only;
  }

  protected bind(): void {
    const resources = this.values.settings.map((setting, index): Resource => {
      if (setting instanceof BufferView) return this.windowOn(index, setting);
      return typeof setting === "number" ? this.uniform(index) : (setting as Image).memory;
    });
    this.group = this.only.bindGroup(resources);
    this.range.fit(1);
  }

  /** The writable arguments, other than `index`, that use the same memory. */
  private writersSharing(index: number): number[] {
    const { settings } = this.values;
    const { memory } = settings[index] as BufferView | Image;
    const shares = (other: number): boolean => (settings[other] as BufferView | Image | null)?.memory === memory;
    return [...settings.keys()].filter((other) => other !== index && !this.entry.args[other].readOnly && shares(other));
  }

  private checkView(index: number, view: BufferView): void {
    const { values } = this;
    const { leastBytes, readOnly } = this.entry.args[index];
    if (view.byteLength < leastBytes) {
      values.refuse(
        "CL_INVALID_ARG_SIZE",
        index,
        `is a buffer of ${view.byteLength} bytes. Pass one of at least ${leastBytes}.`,
      );
    }
    values.checkAccess(index, !readOnly);
    if (!readOnly && this.writersSharing(index).some((other) => overlap(view, values.settings[other] as BufferView))) {
      values.refuse(
        "CL_INVALID_ARG_VALUE",
        index,
        "overlaps another read_write argument, which WGSL forbids. Pass separate memory.",
      );
    }
  }

  private checkImage(index: number, { format }: Image): void {
    const { texels, readOnly } = this.entry.args[index];
    if (readOnly ? texels !== format.sampled : texels !== format.gpuFormat || !format.storable) {
      this.values.refuse(
        "CL_IMAGE_FORMAT_MISMATCH",
        index,
        `is an image in ${format.gpuFormat}. Pass one that suits ${texels}.`,
      );
    }
    if (this.writersSharing(index).length > 0) {
      this.values.refuse(
        "CL_INVALID_ARG_VALUE",
        index,
        "is also written by another argument, which WGSL forbids. Pass two images.",
      );
    }
  }

  private copyFor(index: number, byteLength: number): Window {
    const size = roundUp(byteLength, 4);
    let copy = this.copies[index];
    if (copy?.size !== size || !copy.memory.live) {
      copy?.memory.free();
      copy = new Window(new Allocation(this.engine, size), 0, size);
      this.copies[index] = copy;
    }
    copy.memory.use();
    return copy;
  }

  private uniform(index: number): Resource {
    const copy = this.copyFor(index, this.args[index].byteLength);
    if (this.uploaded.get(index) !== this.engine.epoch) {
      const bytes = new Uint8Array(copy.size);
      bytes.set(this.values.valueBytes(index));
      this.engine.mover.write(copy.memory, 0, bytes);
      this.uploaded.set(index, this.engine.epoch);
    }
    return copy;
  }

  private windowOn(index: number, view: BufferView): Resource {
    const { mover, device } = this.engine;
    const { readOnly, kind, leastBytes } = this.entry.args[index];
    const { memory, byteOffset } = view;
    const byteLength = kind === "value" ? leastBytes : view.byteLength;
    const aligned = byteOffset % device.limits.minStorageBufferOffsetAlignment === 0 && byteLength % 4 === 0;
    if (kind === "buffer" && aligned && !(readOnly && this.writersSharing(index).length > 0)) {
      const window = directWindows.get(view) ?? new Window(memory, byteOffset, byteLength);
      directWindows.set(view, window);
      return window;
    }
    const copy = this.copyFor(index, byteLength);
    this.uploaded.delete(index);
    this.detours.push({
      enter: () => mover.copy(memory, byteOffset, copy.memory, 0, byteLength),
      leave: () => mover.copy(copy.memory, 0, memory, byteOffset, readOnly ? 0 : byteLength),
    });
    return copy;
  }
}
