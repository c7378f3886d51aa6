// Brings bytes back from the GPU, through a small pool of mappable buffers.

import { CLError } from "../../compiler/errors.js";
import { roundUp } from "../../compiler/sizes.js";
import type { Core } from "./core.js";
import type { Verdict } from "./faults.js";

const SMALLEST_POOLED = 2 ** 12;
const LARGEST_POOLED = 2 ** 22;
const MOST_POOLED = 8;
const LARGEST_KEPT = 2 ** 28;

const judgeAllocation: Verdict = (error) =>
  error &&
  new CLError(
    "CL_MEM_OBJECT_ALLOCATION_FAILURE",
    "The GPU is out of memory for the buffer that a read goes through. Read less at a time.",
    { cause: error },
  );

export type Copy = (encoder: GPUCommandEncoder, destination: GPUBuffer) => void;

export class Readback {
  private readonly pool: GPUBuffer[] = [];
  /** One buffer too large for the pool is kept, once two such reads in a row have had the same size. */
  private kept: GPUBuffer | undefined;
  private lastLargeSize = 0;
  /** The last small buffer stays mapped until the next wait for the GPU, which hides the time to unmap it. */
  private spent: GPUBuffer | undefined;

  constructor(private readonly core: Pick<Core, "device" | "batch" | "faults" | "own" | "discard" | "drain">) {
    // Even `finish()` needs a small one, and another may be `spent`.
    this.pool.push(this.create(SMALLEST_POOLED), this.create(SMALLEST_POOLED));
  }

  /**
   * `copy` encodes the filling of a buffer. Once the batch has run, `take` sees its bytes, which it may not keep.
   * The result only counts if the batch was valid, so callers check for faults too.
   */
  read<T>(byteLength: number, copy: Copy, take: (bytes: ArrayBuffer) => T): Promise<T> {
    const { batch } = this.core;
    const size = roundUp(byteLength, 4);
    const buffer = this.acquire(size);
    copy(batch.encode(), buffer);
    return new Promise((resolve) => batch.afterSubmit(() => resolve(this.map(buffer, size, take))));
  }

  /** Rejects if the device is lost. Of WebGPU's calls, only a mapping is sure to say so. */
  checkDevice(): Promise<void> {
    return this.map(this.acquire(4), 4, () => {});
  }

  private async map<T>(buffer: GPUBuffer, size: number, take: (bytes: ArrayBuffer) => T): Promise<T> {
    const { core } = this;
    let result: T;
    try {
      const mapped = buffer.mapAsync(GPUMapMode.READ, 0, size);
      if (this.spent) this.returnToPool(this.spent);
      this.spent = undefined;
      await mapped;
      result = take(buffer.getMappedRange(0, size));
    } catch (cause) {
      core.discard(buffer);
      // If the cause is a lost device, Firefox says so only once the queue is empty.
      await core.drain();
      const message = `Reading ${size} bytes from the GPU failed (${cause}). Read less at a time.`;
      throw new CLError(cause instanceof RangeError ? "CL_OUT_OF_HOST_MEMORY" : "CL_MAP_FAILURE", message, { cause });
    }
    if (buffer.size > LARGEST_POOLED) await this.keepOrDiscard(buffer);
    else if (buffer.size > SMALLEST_POOLED || this.spent) this.returnToPool(buffer);
    else this.spent = buffer;
    return result;
  }

  private acquire(byteLength: number): GPUBuffer {
    const { pool, kept } = this;
    if (kept?.size === byteLength) {
      this.kept = undefined;
      return kept;
    }
    if (byteLength > LARGEST_POOLED) {
      // A large allocation may fail, and must not take the commands before it along.
      this.core.batch.submit();
      return this.create(byteLength);
    }
    const size = 2 ** Math.ceil(Math.log2(Math.max(byteLength, SMALLEST_POOLED)));
    const index = pool.findIndex((buffer) => buffer.size === size);
    return index >= 0 ? pool.splice(index, 1)[0] : this.create(size);
  }

  private create(size: number): GPUBuffer {
    const { core } = this;
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    return core.own(core.faults.guard(() => core.device.createBuffer({ size, usage }), judgeAllocation));
  }

  private returnToPool(buffer: GPUBuffer): void {
    const { core, pool } = this;
    buffer.unmap();
    if (pool.push(buffer) > MOST_POOLED) core.discard(pool.shift() as GPUBuffer);
  }

  private async keepOrDiscard(buffer: GPUBuffer): Promise<void> {
    const { core } = this;
    const { size } = buffer;
    buffer.unmap();
    const keep = size === this.lastLargeSize && size <= LARGEST_KEPT;
    const spare = keep ? this.kept : buffer;
    if (keep) this.kept = buffer;
    this.lastLargeSize = size;
    if (!spare) return;
    core.discard(spare);
    // Freeing it takes tens of milliseconds, which would otherwise stall the user's next launches.
    await core.drain();
  }
}
