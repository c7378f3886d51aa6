// Small data that travels with a batch: parameters, short writes and fill patterns. It is gathered on the host and
// uploaded just before the submit. The queue orders that upload after the last batch, so one buffer serves them all.

import { roundUp } from "../../compiler/sizes.js";
import { newResourceId, type Resource } from "./resource.js";

/** The most data that one command may stage, and the most parameters that a kernel may have. */
export const MOST_STAGED_BYTES = 32768;
const CAPACITY = 2 ** 19;
const HEADROOM = 3 * MOST_STAGED_BYTES;

export class Staging implements Resource {
  readonly id = newResourceId();
  readonly buffer: GPUBuffer;
  readonly binding: GPUBufferBinding;
  private readonly bytes = new Uint8Array(CAPACITY);
  private readonly words = new Uint32Array(this.bytes.buffer);
  private used = 0;

  constructor(private readonly device: GPUDevice) {
    const { UNIFORM, STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    this.buffer = device.createBuffer({ size: CAPACITY, usage: UNIFORM | STORAGE | COPY_SRC | COPY_DST });
    this.binding = { buffer: this.buffer };
  }

  /** Whether another command might not fit. */
  get full(): boolean {
    return this.used > CAPACITY - HEADROOM;
  }

  /** Gives the byte offset of a copy of `data`, which lasts until the next submit. */
  add(data: Uint8Array | Uint32Array, alignment = 4): number {
    const offset = roundUp(this.used, alignment);
    this.used = offset + roundUp(data.byteLength, 4);
    if (data instanceof Uint8Array) this.bytes.set(data, offset);
    else this.words.set(data, offset / 4);
    return offset;
  }

  upload(): void {
    if (this.used > 0) this.device.queue.writeBuffer(this.buffer, 0, this.bytes.buffer, 0, this.used);
    this.used = 0;
  }
}
