// Mapping. The GPU cannot share the program's memory, so a map reads a copy into the heap and an unmap writes it back.

import { CL, ERRORS, nameIn } from "../constants.js";
import { type ErrorName, hex, invalid, refuse } from "../errors.js";
import { ApiQueue, enqueue, enqueueAndWait, type Ordering } from "../queue.js";
import type { Command } from "../scheduling/command.js";
import type { Session } from "../session.js";
import { Box } from "./boxes.js";
import { ApiBuffer } from "./buffer.js";
import { readCommand, writeCommand } from "./buffer-commands.js";
import { checkHostAccess } from "./flags.js";
import { ApiImage } from "./image.js";
import { readImageCommand, writeImageCommand } from "./image-commands.js";
import { MemoryObject, operand } from "./memory-object.js";

interface MapRequest {
  readonly type: number;
  readonly object: MemoryObject;
  readonly flags: number;
  /** The region's place in the object's lasting copy in the heap, or at 0 if there is none. */
  readonly box: Box;
  readonly hasHostCopy: boolean;
  read(type: number, to: Box): Command;
  write(type: number, from: Box): Command;
}

const WRITES = CL.MAP_WRITE | CL.MAP_WRITE_INVALIDATE_REGION;

function checkMapFlags({ flags, object }: MapRequest): void {
  if (flags > (CL.MAP_READ | CL.MAP_WRITE) && flags !== CL.MAP_WRITE_INVALIDATE_REGION) {
    invalid(`The map flags, ${hex(flags)}, have unknown bits or contradict one another.`);
  }
  if (flags & CL.MAP_READ) checkHostAccess(object.flags, "read");
  if (flags & WRITES) checkHostAccess(object.flags, "write");
}

function map(
  session: Session,
  queue: ApiQueue,
  request: MapRequest,
  ordering: Ordering,
  blocking: number,
): number | Promise<number> {
  checkMapFlags(request);
  const { type, object, flags } = request;
  const allocated = request.hasHostCopy ? 0 : session.heap.allocate(request.box.byteLength);
  const host = request.box.movedBy(allocated);
  const dispose = (): void => session.heap.free(allocated);
  const command = flags === CL.MAP_WRITE_INVALIDATE_REGION ? { type } : request.read(type, host);
  let status: Promise<number> | undefined;
  try {
    status = enqueueAndWait(session, queue, command, ordering, blocking);
  } catch (error) {
    dispose();
    throw error;
  }
  // Even with nothing to write, the unmap takes the memory: it must not free what a read has still to fill.
  const write = flags === CL.MAP_READ ? { takes: host } : request.write(type, host);
  const mapping = { pointer: host.start, unmap: { ...write, type: CL.COMMAND_UNMAP_MEM_OBJECT, dispose } };
  object.mappings.push(mapping);
  if (!status) return host.start;
  return status.then((code) => {
    if (code === CL.SUCCESS) return host.start;
    object.mappings.splice(object.mappings.indexOf(mapping), 1);
    dispose();
    return refuse(nameIn(ERRORS, code) as ErrorName, "The region could not be mapped.");
  });
}

export function clEnqueueMapBuffer(
  session: Session,
  queueHandle: number,
  handle: number,
  blocking: number,
  flags: number,
  offset: number,
  byteLength: number,
  waitCount: number,
  waitList: number,
  eventResult: number,
): number | Promise<number> {
  const queue = session.objects.get(ApiQueue, queueHandle);
  const buffer = operand(session, queue, ApiBuffer, handle);
  const range = buffer.range(offset, byteLength);
  if (byteLength === 0) invalid("The size is 0.");
  const hostCopy = buffer.hostCopy();
  const request: MapRequest = {
    type: CL.COMMAND_MAP_BUFFER,
    object: buffer,
    flags,
    box: range.movedBy(hostCopy || -offset),
    hasHostCopy: hostCopy !== 0,
    read: (type, to) => readCommand(session, type, buffer, range, to),
    write: (type, from) => writeCommand(session, type, buffer, from, range),
  };
  return map(session, queue, request, [waitCount, waitList, eventResult], blocking);
}

export function clEnqueueMapImage(
  session: Session,
  queueHandle: number,
  handle: number,
  blocking: number,
  flags: number,
  originPointer: number,
  sizePointer: number,
  rowPitchResult: number,
  slicePitchResult: number,
  waitCount: number,
  waitList: number,
  eventResult: number,
): number | Promise<number> {
  const queue = session.objects.get(ApiQueue, queueHandle);
  const image = operand(session, queue, ApiImage, handle);
  const { layout, whole } = image;
  const { hostPointer } = image.settings;
  const region = image.region(originPointer, sizePointer);
  const [x, y, z] = region.origin;
  const tight = layout.box(region.size) as Box;
  const start = hostPointer + x * layout.pixelBytes + y * whole.rowPitch + z * whole.slicePitch;
  const box = hostPointer ? new Box(start, tight.size, whole.rowPitch, whole.slicePitch) : tight;
  const slicePitch = layout.slicePitchOf(box);
  if (rowPitchResult === 0 || (slicePitch !== 0 && slicePitchResult === 0)) invalid("The place for a pitch is NULL.");
  session.heap.setWord(rowPitchResult, hostPointer ? image.rowPitch : box.rowPitch);
  session.heap.setWord(slicePitchResult, slicePitch);
  const request: MapRequest = {
    type: CL.COMMAND_MAP_IMAGE,
    object: image,
    flags,
    box,
    hasHostCopy: hostPointer !== 0,
    read: (type, to) => readImageCommand(session, type, image, region, to),
    write: (type, from) => writeImageCommand(session, type, image, from, region),
  };
  return map(session, queue, request, [waitCount, waitList, eventResult], blocking);
}

export function clEnqueueUnmapMemObject(
  session: Session,
  queueHandle: number,
  handle: number,
  pointer: number,
  ...ordering: Ordering
): void {
  const queue = session.objects.get(ApiQueue, queueHandle);
  const { mappings } = operand(session, queue, MemoryObject, handle);
  const index = mappings.findIndex((mapping) => mapping.pointer === pointer);
  if (index < 0) invalid(`${hex(pointer)} is not a pointer that this object has mapped.`);
  enqueue(session, queue, mappings[index].unmap, ordering);
  mappings.splice(index, 1);
}
