// Random sequences of buffer commands and launches, run on the GPU and on plain arrays.

import fc from "fast-check";
import type { Context, DeviceBuffer, Kernel, Rect, TypedArrayConstructor } from "../../src/index.js";

const SOURCE = `
kernel void mix_bytes(global uchar* to, global const uchar* from, uint factor) {
  size_t i = get_global_id(0);
  to[i] = to[i] * 5 + from[i] * factor;
}
kernel void add_words(global uint* to, uint amount) { to[get_global_id(0)] += amount; }`;

/** The last is too large to be staged within a batch. */
const SIZES = [61, 256, 1003, 40001];
type Numbers = Uint8Array | Uint16Array | Uint32Array;
const TYPES = [Uint8Array, Uint16Array, Uint32Array] as const;

/** Some elements of one allocation, on the device and in the model. */
interface Part {
  readonly allocation: number;
  readonly start: number;
  readonly device: DeviceBuffer<Numbers>;
  readonly model: Uint8Array;
}

/** A command's name, and numbers from which it takes all its choices. */
type Step = readonly [name: (typeof COMMANDS)[number], choices: readonly number[]];
const SKIPPABLE = ["copy", "fill", "copyRect", "mixBytes", "addWords"] as const;
const COMMANDS = [...SKIPPABLE, "write", "read", "writeRect", "readRect", "map", "loop", "replace", "flush"] as const;

const bytesOf = (data: Numbers): Uint8Array => new Uint8Array(data.buffer, data.byteOffset, data.byteLength);

class Run {
  private readonly models = SIZES.map((size) => new Uint8Array(size));
  private readonly buffers: DeviceBuffer<Uint8Array>[];
  private readonly flag: DeviceBuffer<Uint32Array>;
  private readonly comparisons: Promise<void>[] = [];
  private handles: DeviceBuffer[] = [];
  private choices: readonly number[] = [];
  private chosen = 0;
  /** False while the GPU is expected to skip what is enqueued. */
  private live = true;

  constructor(
    private readonly context: Context,
    private readonly kernels: { mixBytes: Kernel; addWords: Kernel },
  ) {
    for (const model of this.models) model.set(Array.from(model, (_, index) => index * 7));
    this.buffers = this.models.map((model) => context.createBuffer(model));
    this.flag = context.createBuffer(Uint32Array, 1);
  }

  async all(steps: readonly Step[]): Promise<void> {
    try {
      for (const [name, choices] of steps) {
        [this.choices, this.chosen] = [choices, 0];
        const pending = this[name]();
        if (pending) await pending;
        for (const handle of this.handles.splice(0)) handle.release();
      }
      for (const [index, buffer] of this.buffers.entries())
        this.expect(this.context.queue.readBuffer(buffer), this.models[index]);
    } finally {
      for (const buffer of [...this.buffers, this.flag]) buffer.release();
      await Promise.all(this.comparisons);
    }
  }

  private below(end: number): number {
    const round = Math.floor(this.chosen / this.choices.length);
    return (this.choices[this.chosen++ % this.choices.length] + round * 7919) % end;
  }

  private data(type: (typeof TYPES)[number], length: number): Numbers {
    const seed = this.below(2 ** 30);
    return new type(length).map((_, index) => Math.imul(seed + index, 0x9e3779b1) >>> 3);
  }

  /** Up to `most` elements, at any byte. */
  private part(type: (typeof TYPES)[number], most = this.below(4) === 0 ? 2 ** 16 : this.below(24), align = 1): Part {
    const allocation = this.below(SIZES.length);
    const start = align * this.below(Math.floor(SIZES[allocation] / align));
    const byteLength =
      type.BYTES_PER_ELEMENT * Math.min(most, Math.floor((SIZES[allocation] - start) / type.BYTES_PER_ELEMENT));
    const bytes = this.buffers[allocation].subBuffer(start, byteLength);
    const device = bytes.as(type as TypedArrayConstructor<Numbers>);
    this.handles.push(bytes, device);
    return { allocation, start, device, model: this.models[allocation].subarray(start, start + byteLength) };
  }

  private type(): (typeof TYPES)[number] {
    return TYPES[this.below(TYPES.length)];
  }

  private expect(result: Promise<Numbers>, expected: Uint8Array): void {
    const wanted = expected.slice();
    const comparison = result.then((data) => {
      const got = bytesOf(data);
      const index = wanted.findIndex((byte, i) => byte !== got[i]);
      if (index >= 0 || got.length !== wanted.length)
        throw new Error(`byte ${index} is ${got[index]}, not ${wanted[index]}`);
    });
    comparison.catch(() => undefined);
    this.comparisons.push(comparison);
  }

  /** A random rectangle that fits both lengths, and a function that applies it to the model. */
  private rect(lengths: readonly number[], elementBytes: number): [Rect, (from: Uint8Array, to: Uint8Array) => void] {
    const size = [this.below(6), 1 + this.below(3), 1 + this.below(2)];
    const [source, destination] = lengths.map(() => {
      const rowPitch = size[0] + this.below(4);
      return {
        origin: [this.below(3), this.below(2), this.below(2)],
        rowPitch,
        slicePitch: rowPitch * size[1] + this.below(3),
      };
    });
    const at = ({ origin, rowPitch, slicePitch }: typeof source, y: number, z: number): number =>
      origin[0] + (origin[1] + y) * rowPitch + (origin[2] + z) * slicePitch;
    if ([source, destination].some((side, i) => at(side, size[1] - 1, size[2] - 1) + size[0] > lengths[i])) size[0] = 0;
    const apply = (from: Uint8Array, to: Uint8Array): void => {
      const before = from.slice();
      for (let row = 0; row < size[1] * size[2] && size[0] > 0; row++) {
        const [start, end] = [source, destination].map(
          (side) => elementBytes * at(side, row % size[1], Math.floor(row / size[1])),
        );
        to.set(before.subarray(start, start + size[0] * elementBytes), end);
      }
    };
    return [{ size, source, destination }, apply];
  }

  write(): undefined {
    const type = this.type();
    const { device, model } = this.part(type);
    const offset = this.below(device.length + 1) >> 2;
    const data = this.data(type, device.length - offset);
    this.context.queue.writeBuffer(device, data, offset);
    model.set(bytesOf(data), offset * type.BYTES_PER_ELEMENT);
    data.fill(0);
  }

  read(): undefined {
    const type = this.type();
    const { device, model } = this.part(type);
    const offset = this.below(device.length + 1);
    this.expect(this.context.queue.readBuffer(device, offset), model.subarray(offset * type.BYTES_PER_ELEMENT));
  }

  copy(): undefined {
    const type = this.type();
    const to = this.part(type);
    const from = this.part(type, to.device.length);
    this.context.queue.copyBuffer(from.device, to.device);
    if (this.live) to.model.set(from.model.slice());
  }

  fill(): undefined {
    const type = this.type();
    const { device, model } = this.part(type);
    const length = [5, 3, 2, 1].slice(this.below(4)).find((each) => device.length % each === 0) as number;
    const pattern = this.below(4) === 0 ? new type(length) : this.data(type, length);
    this.context.queue.fillBuffer(device, length === 1 ? pattern[0] : pattern);
    if (this.live) for (let at = 0; at < model.length; at += pattern.byteLength) model.set(bytesOf(pattern), at);
  }

  writeRect(): undefined {
    const type = this.type();
    const { device, model } = this.part(type, 200);
    const data = this.data(type, 200);
    const [rect, apply] = this.rect([data.length, device.length], type.BYTES_PER_ELEMENT);
    this.context.queue.writeBufferRect(device, data, rect);
    apply(bytesOf(data), model);
  }

  readRect(): undefined {
    const type = this.type();
    const { device, model } = this.part(type, 200);
    const into = this.data(type, 200);
    const expected = bytesOf(into).slice();
    const [rect, apply] = this.rect([device.length, into.length], type.BYTES_PER_ELEMENT);
    apply(model, expected);
    this.expect(this.context.queue.readBufferRect(device, rect, into), expected);
  }

  copyRect(): undefined {
    const type = this.type();
    const [from, to] = [this.part(type, 200), this.part(type, 200)];
    const [rect, apply] = this.rect([from.device.length, to.device.length], type.BYTES_PER_ELEMENT);
    this.context.queue.copyBufferRect(from.device, to.device, rect);
    if (this.live) apply(from.model, to.model);
  }

  async map(): Promise<void> {
    const { device, model } = this.part(this.type());
    const region = await this.context.queue.mapBuffer(device);
    this.expect(Promise.resolve(region.data.slice()), model);
    bytesOf(region.data).reverse();
    region.unmap();
    model.reverse();
  }

  mixBytes(): undefined {
    const to = this.part(Uint8Array);
    let from = this.part(Uint8Array, to.device.length);
    const global = from.device.length;
    // Work-items would race on parts that overlap at a shift.
    if (from.allocation === to.allocation && Math.abs(from.start - to.start) < global) from = to;
    const factor = this.below(3);
    this.kernels.mixBytes.setArgs(to.device, from.device, factor);
    this.context.queue.enqueueKernel(this.kernels.mixBytes, { global });
    if (this.live) for (let i = 0; i < global; i++) to.model[i] = to.model[i] * 5 + from.model[i] * factor;
  }

  addWords(): undefined {
    const { device, model } = this.part(Uint32Array, undefined, 4);
    const amount = this.below(2 ** 30);
    this.kernels.addWords.setArg("to", device);
    this.kernels.addWords.setArg("amount", amount);
    const words = new Uint32Array(model.buffer, model.byteOffset, device.length);
    for (let repeats = 1 + this.below(3); repeats > 0; repeats--) {
      this.context.queue.enqueueKernel(this.kernels.addWords, { global: device.length });
      if (this.live) for (let i = 0; i < words.length; i++) words[i] += amount;
    }
  }

  loop(): undefined {
    const { queue } = this.context;
    const last = this.below(4) - 1;
    queue.fillBuffer(this.flag, Number(last < 0));
    queue.enqueueLoop({ maxIterations: 3, until: this.flag }, (iteration) => {
      this.live = iteration <= last;
      if (iteration === last) queue.fillBuffer(this.flag, 1);
      this[SKIPPABLE[this.below(SKIPPABLE.length)]]();
    });
    this.live = true;
  }

  /** Moves an allocation's contents to a new one, and releases it while the copy is still queued. */
  replace(): undefined {
    const index = this.below(SIZES.length);
    const fresh = this.context.createBuffer(Uint8Array, SIZES[index]);
    this.context.queue.copyBuffer(this.buffers[index], fresh);
    this.handles.push(this.buffers[index]);
    this.buffers[index] = fresh;
  }

  flush(): undefined {
    this.context.queue.flush();
  }
}

/** Throws at the first difference, after shrinking. Gives the number of commands compared. */
export async function compareWithModel(context: Context, sequences: number, seed: number): Promise<number> {
  const program = await context.buildProgram(SOURCE);
  const kernels = { mixBytes: program.createKernel("mix_bytes"), addWords: program.createKernel("add_words") };
  const step = fc.tuple(fc.constantFrom(...COMMANDS), fc.array(fc.nat(2 ** 30), { minLength: 16, maxLength: 16 }));
  let commands = 0;
  const property = fc.asyncProperty(fc.array(step, { maxLength: 100, size: "max" }), (steps) => {
    commands += steps.length;
    return new Run(context, kernels).all(steps);
  });
  await fc.assert(property, { seed, numRuns: sequences, unbiased: true });
  return commands;
}
