// Puts a generated program's buffers on the GPU: each alone, each as a view inside a larger buffer, or all as views of
// one. A view is aligned no better than the kernel assumes, and the bytes around it must not change.

import type { Context, DeviceBuffer } from "../../src/index.js";
import type { Generated } from "./generator/program.js";
import type { Random } from "./random.js";

const FILLER = 0xa5;

interface Pool {
  readonly buffer: DeviceBuffer<Uint8Array>;
  readonly initial: Uint8Array;
  /** Where each of its views starts. */
  readonly offsets: ReadonlyMap<string, number>;
}

export class Layout {
  private readonly pools: Pool[];
  private readonly views: DeviceBuffer[] = [];

  constructor(
    private readonly context: Context,
    private readonly program: Generated,
    random: Random,
  ) {
    const names = Object.keys(program.inputs);
    const gap = (): number => random.below(4);
    this.pools = random.choose([
      [4, () => names.map((name) => this.allocate([name], () => 0))],
      [3, () => names.map((name) => this.allocate([name], gap))],
      [3, () => [this.allocate(names, gap)]],
    ]);
  }

  /** The buffer of this name, without its first `shift` bytes. */
  view(name: string, shift = 0): DeviceBuffer {
    const { buffer, offsets } = this.pools.find((pool) => pool.offsets.has(name)) as Pool;
    const view = buffer.subBuffer((offsets.get(name) as number) + shift, this.program.inputs[name].length - shift);
    this.views.push(view);
    return view;
  }

  restore(): void {
    for (const { buffer, initial } of this.pools) this.context.queue.writeBuffer(buffer, initial);
  }

  /** Every buffer's contents, by name. */
  async read(): Promise<Record<string, Uint8Array>> {
    const pools = await Promise.all(this.pools.map(({ buffer }) => this.context.queue.readBuffer(buffer)));
    const contents: Record<string, Uint8Array> = {};
    for (const [i, bytes] of pools.entries()) {
      for (const [name, start] of this.pools[i].offsets) {
        const end = start + this.program.inputs[name].length;
        contents[name] = bytes.slice(start, end);
        bytes.fill(FILLER, start, end);
      }
      if (bytes.some((byte) => byte !== FILLER)) throw new Error("The kernel changed a byte outside its arguments");
    }
    return contents;
  }

  release(): void {
    for (const buffer of [...this.views, ...this.pools.map((pool) => pool.buffer)]) buffer.release();
  }

  /** `gap` gives the room to leave before each view, in units of its alignment, and then the bytes after the last. */
  private allocate(names: readonly string[], gap: () => number): Pool {
    const { inputs, alignments } = this.program;
    const offsets = new Map<string, number>();
    let end = 0;
    for (const name of names) {
      const start = (Math.ceil(end / alignments[name]) + gap()) * alignments[name];
      offsets.set(name, start);
      end = start + inputs[name].length;
    }
    const initial = new Uint8Array(end + gap()).fill(FILLER);
    for (const [name, start] of offsets) initial.set(inputs[name], start);
    return { buffer: this.context.createBuffer(initial), initial, offsets };
  }
}
