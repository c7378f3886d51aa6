// What the algorithms share: launching, scratch memory that is kept between calls, and release.

import {
  CLError,
  type Context,
  type DeviceBuffer,
  type Kernel,
  type KernelArg,
  type Releasable,
  type TypedArray,
  type TypedArrayConstructor,
} from "../index.js";

/** Every device allows this many items in a work-group, unless it is in compatibility mode. */
export const GROUP_ITEMS = 256;

export function checkGroupItems({ info }: Context, caller: string): void {
  if (info.limits.maxWorkGroupSize >= GROUP_ITEMS) return;
  throw new CLError(
    "CL_INVALID_WORK_GROUP_SIZE",
    `${caller} needs work-groups of ${GROUP_ITEMS} items, and this device allows ${info.limits.maxWorkGroupSize}. ` +
      "Request the device with higher maxComputeInvocationsPerWorkgroup and maxComputeWorkgroupSizeX limits.",
  );
}

/** A buffer that grows on demand, and forgets its contents when it does. */
export class Scratch<T extends TypedArray> {
  private buffer: DeviceBuffer<T> | undefined;

  constructor(
    private readonly context: Context,
    private readonly type: TypedArrayConstructor<T>,
  ) {}

  /** A buffer of at least this length. */
  reserve(length: number): DeviceBuffer<T> {
    if (this.buffer && this.buffer.length >= length) return this.buffer;
    const most = Math.floor(this.context.info.limits.maxBufferBytes / this.type.BYTES_PER_ELEMENT);
    // Room to spare, so that slowly growing inputs do not allocate at every call.
    const roomy = Math.min(Math.ceil(1.25 * (this.buffer?.length ?? 0)), most);
    const buffer = this.context.createBuffer(this.type, Math.max(length, roomy, 1));
    this.free();
    this.buffer = buffer;
    return buffer;
  }

  free(): void {
    this.buffer?.release();
    this.buffer = undefined;
  }
}

/** Collects the pipelines' builds while a rehearsal runs. */
let preparing: Promise<void>[] | undefined;

/** Builds the pipelines that `calls` would launch, off the main thread, and launches none of them. */
export async function rehearse(calls: () => void): Promise<void> {
  const builds: Promise<void>[] = [];
  preparing = builds;
  try {
    calls();
  } finally {
    preparing = undefined;
  }
  await Promise.all(builds);
}

export abstract class Algorithm implements Releasable {
  protected released = false;
  private readonly owned: { free(): void }[] = [];

  constructor(protected readonly context: Context) {}

  /** Gives up the scratch memory. The next call allocates it again. */
  free(): void {
    for (const each of this.owned) each.free();
  }

  release(): void {
    this.released = true;
    this.free();
  }

  [Symbol.dispose](): void {
    this.release();
  }

  /** Frees `helper` whenever this is freed. */
  protected own<T extends { free(): void }>(helper: T): T {
    this.owned.push(helper);
    return helper;
  }

  protected scratch<T extends TypedArray>(type: TypedArrayConstructor<T>): Scratch<T> {
    return this.own(new Scratch(this.context, type));
  }

  /** Runs the body of a public method. */
  protected call<T>(name: string, body: () => T): T {
    if (this.released) {
      const message = `${name}: this object has been released. Release it only after its last use is enqueued.`;
      throw new CLError("CL_INVALID_MEM_OBJECT", message);
    }
    try {
      return body();
    } catch (error) {
      // Scratch memory that could not be allocated would otherwise fail every later call too.
      if (error instanceof CLError && error.code === "CL_MEM_OBJECT_ALLOCATION_FAILURE") this.free();
      throw error;
    }
  }

  protected launchGroups(kernel: Kernel, groups: number, args: KernelArg[], items = GROUP_ITEMS): void {
    kernel.setArgs(...args);
    const range = { global: groups * items, local: items };
    if (preparing) preparing.push(kernel.prepare(range));
    else this.context.queue.enqueueKernel(kernel, range);
  }

  /** For a kernel that ignores the work-items past `count`. */
  protected launchItems(kernel: Kernel, count: number, args: KernelArg[], items = GROUP_ITEMS): void {
    this.launchGroups(kernel, Math.ceil(count / items), args, items);
  }
}
