// The buffers that stay on the GPU between runs, and copies of what they held before each step of the last run.

import type { Context, DeviceBuffer, DeviceImage, ImageFormat, Program } from "cleat";
import { MOST_BYTES } from "../data/files.js";
import { product } from "../data/sizes.js";
import { fillKernelName } from "./fill-kernels.js";
import type { BufferPlan, StepPlan } from "./plan.js";

type Bytes = DeviceBuffer<Uint8Array>;

interface Held {
  readonly plan: BufferPlan;
  readonly recipe: string;
  readonly memory: Bytes | DeviceImage;
  /** By the number of the step that then wrote to it. A copy is missing where it would have taken too much memory. */
  readonly copies: Map<number, Bytes | undefined>;
}

export function imageFormat({ image, size, parameter }: BufferPlan): ImageFormat {
  const last = parameter.type.includes("array") ? "layers" : size.length === 3 ? "depth" : "height";
  const names = [...["width", "height"].slice(0, Math.max(1, size.length - 1)), last];
  return { ...image, ...Object.fromEntries(size.map((side, at) => [names[at], side])) } as unknown as ImageFormat;
}

/** A buffer is made again when this changes. */
const recipeOf = ({ element, image, parameter, setup }: BufferPlan): string =>
  JSON.stringify([element, image && parameter.type, setup.size || "", setup.file || setup.contents || ""]);

export class HeldBuffers {
  private readonly held = new Map<string, Held>();

  constructor(private readonly context: Context) {}

  /** How each was made. */
  get plans(): BufferPlan[] {
    return [...this.held.values()].map(({ plan }) => plan);
  }

  /** A size that came from a launch follows that kernel's launch, but does not shrink for another kernel's. */
  keeps(plan: BufferPlan): boolean {
    const held = this.held.get(plan.name);
    if (held?.recipe !== recipeOf(plan)) return false;
    if (plan.sizedBy === held.plan.sizedBy) return String(plan.size) === String(held.plan.size);
    return product(plan.size) <= product(held.plan.size);
  }

  make(plan: BufferPlan, program: Program): void {
    const { context } = this;
    const { name, size, element, bytes } = plan;
    this.reset(name);
    const memory = plan.image
      ? context.createImage(imageFormat(plan), bytes)
      : context.createBuffer(Uint8Array, product(size) * element.size);
    this.held.set(name, { plan, recipe: recipeOf(plan), memory, copies: new Map() });
    if (bytes && "gpuBuffer" in memory) context.queue[plan.isPattern ? "fillBuffer" : "writeBuffer"](memory, bytes);
    if (!plan.expression) return;
    const fill = program.createKernel(fillKernelName(plan));
    fill.setArgs(memory);
    context.queue.enqueueKernel(fill, { global: size });
  }

  memoryOf(name: string): Bytes | DeviceImage {
    return this.get(name).memory;
  }

  /** Copies, on the GPU, the buffers that a step may write. */
  copyBefore({ number, args }: StepPlan): void {
    const written = args.flatMap((arg) => ("buffer" in arg && !arg.parameter.readOnly ? arg.buffer : []));
    for (const { memory, copies } of [...new Set(written)].map((name) => this.get(name))) {
      const hasRoom = this.context.stats.liveBytes + memory.byteLength <= 2 * MOST_BYTES;
      copies.set(number, hasRoom ? this.copyOf(memory) : undefined);
    }
  }

  forgetCopies(): void {
    for (const { copies } of this.held.values()) {
      for (const copy of copies.values()) copy?.release();
      copies.clear();
    }
  }

  /** Reads elements as they were after the step with this number, or before the first for 0. */
  async read(name: string, afterStep: number, first: number, count: number): Promise<Uint8Array> {
    const { plan, memory, copies } = this.get(name);
    const read = (bytes: Bytes): Promise<Uint8Array> =>
      this.context.queue.readBuffer(bytes, first * plan.element.size, count * plan.element.size);
    const overwritten = [...copies].find(([step]) => step > afterStep);
    if (overwritten?.[1]) return read(overwritten[1]);
    if (overwritten) throw new Error(`${name} was too large to keep a copy of. Run the steps one at a time to see it.`);
    if ("gpuBuffer" in memory) return read(memory);
    const pixels = this.copyOf(memory);
    return read(pixels).finally(() => pixels.release());
  }

  /** Frees one buffer, or all. */
  reset(name?: string): void {
    for (const [each, { memory, copies }] of this.held) {
      if (name !== undefined && each !== name) continue;
      for (const handle of [memory, ...copies.values()]) handle?.release();
      this.held.delete(each);
    }
  }

  private get(name: string): Held {
    return this.held.get(name) as Held;
  }

  private copyOf(memory: Bytes | DeviceImage): Bytes {
    const { context } = this;
    const copy = context.createBuffer(Uint8Array, memory.byteLength);
    if ("gpuBuffer" in memory) context.queue.copyBuffer(memory, copy);
    else context.queue.copyImageToBuffer(memory, copy);
    return copy;
  }
}
