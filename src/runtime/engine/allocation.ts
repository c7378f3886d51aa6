// GPU memory, and the handles that keep it alive.

import { CLError } from "../../compiler/errors.js";
import { roundUp } from "../../compiler/sizes.js";
import type { Core, Destroyable } from "./core.js";
import { newResourceId, type Resource } from "./resource.js";
import { uploadBytes } from "./upload.js";

/** A buffer's or a texture's memory. It is freed when its last handle is released or collected. */
export abstract class Memory implements Resource {
  readonly id = newResourceId();
  abstract readonly binding: GPUBindingResource;
  handles = 0;
  unconfirmed = true;
  /** False once it is freed, or known to have failed. The runtime then replaces memory of its own. */
  live = true;
  private used = false;
  private failure: CLError | undefined;
  private object: Destroyable | undefined;
  private countedBytes = 0;

  constructor(readonly core: Core) {}

  protected allocate<T extends Destroyable>(byteLength: number, create: () => T): T {
    const { core } = this;
    const object = core.faults.guard(create, (error) => {
      this.unconfirmed = false;
      if (!error) return undefined;
      this.failure = new CLError(
        "CL_MEM_OBJECT_ALLOCATION_FAILURE",
        `The GPU is out of memory: it could not allocate ${byteLength} bytes. Commands enqueued since their first ` +
          "use may not have run. Release buffers and images that are no longer needed, and create this one again.",
        { cause: error },
      );
      this.free();
      return this.failure;
    });
    this.object = core.own(object);
    return object;
  }

  /** Includes it in `stats.liveBytes`. */
  count(byteLength: number): void {
    this.countedBytes = byteLength;
    this.core.stats.liveBytes += byteLength;
  }

  /** Call before encoding a use. One invalid command spoils its batch, so earlier commands go ahead without it. */
  use(): void {
    if (this.failure) throw this.failure;
    if (this.unconfirmed && !this.used) this.core.batch.submit();
    this.used = true;
  }

  dropHandle(): void {
    if (--this.handles === 0) this.free();
  }

  free(): void {
    this.live = false;
    if (this.object) this.core.discard(this.object);
    if (!this.core.released) this.core.stats.liveBytes -= this.countedBytes;
    this.countedBytes = 0;
  }
}

export class Allocation extends Memory {
  readonly buffer: GPUBuffer;
  readonly binding: GPUBufferBinding;
  /** The bytes that a binding covers. */
  readonly size: number;
  readonly usage: number;

  /** Takes a number of bytes to allocate, with their first contents, or a user's buffer to borrow. */
  constructor(core: Core, source: number | GPUBuffer, contents?: Uint8Array) {
    super(core);
    if (typeof source === "number") {
      const { STORAGE, COPY_SRC, COPY_DST, VERTEX, INDEX, INDIRECT, UNIFORM } = GPUBufferUsage;
      this.usage = STORAGE | COPY_SRC | COPY_DST | VERTEX | INDEX | INDIRECT | UNIFORM;
      // Whole 16-byte units let a shader use wide accesses up to the end.
      this.size = Math.min(roundUp(Math.max(source, 1), 16), core.info.limits.maxBufferBytes);
      this.buffer = this.allocate(source, () => this.create(contents));
    } else {
      this.usage = source.usage;
      this.size = source.size;
      this.buffer = source;
    }
    this.binding = { buffer: this.buffer };
  }

  private create(contents: Uint8Array | undefined): GPUBuffer {
    const buffer = this.core.device.createBuffer({ size: this.size, usage: this.usage });
    if (contents) uploadBytes(this.core, buffer, 0, contents);
    return buffer;
  }
}

const forgotten = new FinalizationRegistry<Memory>((memory) => memory.dropHandle());

/** What buffers and images have in common. */
export abstract class Handle<M extends Memory> {
  released = false;

  constructor(readonly memory: M) {
    memory.handles++;
    forgotten.register(this, memory, this);
  }

  abstract get [Symbol.toStringTag](): string;

  /** `what` names this handle in the error. */
  check(core: Core, what: string): void {
    core.checkOpen();
    if (this.memory.core !== core) {
      const message = `${what} belongs to another context. Create it in this one, or copy its data through the host.`;
      throw new CLError("CL_INVALID_CONTEXT", message);
    }
    if (this.released) {
      const message = `${what} has been released. Release it only after its last use is enqueued.`;
      throw new CLError("CL_INVALID_MEM_OBJECT", message);
    }
  }

  release(): void {
    if (this.released) return;
    this.released = true;
    forgotten.unregister(this);
    this.memory.core.epoch++;
    this.memory.dropHandle();
  }

  [Symbol.dispose](): void {
    this.release();
  }
}
