// Buffers and sub-buffers.

import type { DeviceBuffer } from "../../index.js";
import { CL } from "../constants.js";
import { ApiContext } from "../context.js";
import { hex, invalid, refuse } from "../errors.js";
import { ALIGNMENT } from "../heap.js";
import { NO_PROPERTIES } from "../properties.js";
import type { Session } from "../session.js";
import { type Box, runOf } from "./boxes.js";
import { checkFlags, checkHostPointer, inheritFlags } from "./flags.js";
import { MemoryObject, type MemorySettings, readMemoryProperties } from "./memory-object.js";

export class ApiBuffer extends MemoryObject {
  static override readonly noun = "buffer";

  readonly type = CL.MEM_OBJECT_BUFFER;
  private allocatedCopy = 0;

  constructor(
    session: Session,
    owner: ApiContext | ApiBuffer,
    settings: MemorySettings,
    readonly bytes: DeviceBuffer<Uint8Array>,
  ) {
    super(session, owner, settings);
  }

  /** The buffer that owns the memory. */
  get whole(): ApiBuffer {
    return this.parent instanceof ApiBuffer ? this.parent : this;
  }

  /** The place in the heap that all its mappings use, or 0 if each gets one of its own. */
  hostCopy(): number {
    if (!(this.flags & CL.MEM_ALLOC_HOST_PTR)) return this.settings.hostPointer;
    const { whole } = this;
    whole.allocatedCopy ||= this.session.heap.allocate(whole.byteLength);
    return whole.allocatedCopy + this.offset;
  }

  checkHolds(box: Box): Box {
    if (box.end <= this.byteLength) return box;
    return invalid(`Bytes ${box.start} to ${box.end} do not fit in a buffer of ${this.byteLength}.`);
  }

  range(offset: number, byteLength: number): Box {
    return this.checkHolds(runOf(offset, byteLength));
  }

  /** Lends `use` a view of some of its bytes. */
  withPart({ start, end }: Box, use: (part: DeviceBuffer<Uint8Array>) => void): void {
    const part = this.bytes.subBuffer(start, end - start);
    try {
      use(part);
    } finally {
      part.release();
    }
  }

  protected override destroy(): void {
    super.destroy();
    this.bytes.release();
    this.session.heap.free(this.allocatedCopy);
  }
}

export function clCreateBufferWithProperties(
  session: Session,
  handle: number,
  list: number,
  flags: number,
  byteLength: number,
  pointer: number,
): number {
  const context = session.objects.get(ApiContext, handle);
  const { gpu, heap } = session;
  const properties = readMemoryProperties(session, list);
  checkFlags(flags);
  const { maxBufferBytes } = gpu.info.limits;
  if (byteLength === 0 || byteLength > maxBufferBytes) {
    refuse(
      "CL_INVALID_BUFFER_SIZE",
      `The size is ${byteLength}. On this device it must be from 1 to ${maxBufferBytes}.`,
    );
  }
  checkHostPointer(flags, pointer);
  // The access flags are not passed on. Drivers run a kernel that only might break them, and the runtime would not.
  const bytes = pointer ? gpu.createBuffer(heap.bytes(pointer, byteLength)) : gpu.createBuffer(Uint8Array, byteLength);
  const hostPointer = flags & CL.MEM_USE_HOST_PTR ? pointer : 0;
  return new ApiBuffer(session, context, { flags, byteLength, hostPointer, properties }, bytes).handle;
}

export function clCreateBuffer(
  session: Session,
  context: number,
  flags: number,
  byteLength: number,
  pointer: number,
): number {
  return clCreateBufferWithProperties(session, context, 0, flags, byteLength, pointer);
}

export function clCreateSubBuffer(
  session: Session,
  handle: number,
  ownFlags: number,
  createType: number,
  region: number,
): number {
  const parent = session.objects.get(ApiBuffer, handle);
  if (parent.whole !== parent) refuse("CL_INVALID_MEM_OBJECT", "A sub-buffer cannot be divided. Divide its parent.");
  const flags = inheritFlags(ownFlags, parent.flags);
  if (createType !== CL.BUFFER_CREATE_TYPE_REGION) invalid(`${hex(createType)} is not CL_BUFFER_CREATE_TYPE_REGION.`);
  const [offset, byteLength] = session.heap.words(region, 2);
  parent.range(offset, byteLength);
  if (byteLength === 0) refuse("CL_INVALID_BUFFER_SIZE", "The region's size is 0.");
  if (offset % ALIGNMENT !== 0) {
    refuse("CL_MISALIGNED_SUB_BUFFER_OFFSET", `The region's origin, ${offset}, is not a multiple of ${ALIGNMENT}.`);
  }
  const hostPointer = parent.settings.hostPointer && parent.settings.hostPointer + offset;
  const settings = { flags, byteLength, hostPointer, properties: NO_PROPERTIES, offset };
  return new ApiBuffer(session, parent, settings, parent.bytes.subBuffer(offset, byteLength)).handle;
}
