// Reading, writing, copying and filling buffers. A plain range is a box of one row.

import type { Placement } from "../../index.js";
import { CL } from "../constants.js";
import { invalid, refuse } from "../errors.js";
import type { Triple } from "../heap.js";
import { ApiQueue, enqueue, enqueueAndWait, type Ordering } from "../queue.js";
import type { Command } from "../scheduling/command.js";
import type { Session } from "../session.js";
import { Box, gather, inHost, readRegion, runOf, scatter } from "./boxes.js";
import { ApiBuffer } from "./buffer.js";
import { checkHostAccess } from "./flags.js";
import { operand } from "./memory-object.js";

const LARGEST_PATTERN = 128;
/** Up to this size, a second copy costs less than the checks that avoid it. */
const SMALL_READ = 4096;

const placement = ({ start, rowPitch, slicePitch }: Box): Placement => ({ origin: start, rowPitch, slicePitch });

export function readCommand({ gpu, heap }: Session, type: number, buffer: ApiBuffer, from: Box, to: Box): Command {
  const rect = { size: from.size, source: placement(from) };
  return {
    type,
    uses: [buffer],
    fills: to,
    read(direct) {
      if (!direct || !to.isTight || to.byteLength <= SMALL_READ) {
        const packed = from.isTight
          ? gpu.queue.readBuffer(buffer.bytes, from.start, from.byteLength)
          : gpu.queue.readBufferRect(buffer.bytes, rect);
        return packed.then((bytes) => () => scatter(heap, to, bytes));
      }
      const into = (): Uint8Array => heap.bytes(to.start, to.byteLength);
      return gpu.queue.readBufferRect(buffer.bytes, rect, into).then(() => undefined);
    },
  };
}

export function writeCommand({ gpu, heap }: Session, type: number, buffer: ApiBuffer, from: Box, to: Box): Command {
  return {
    type,
    uses: [buffer],
    takes: from,
    issue() {
      const packed = gather(heap, from);
      if (to.isTight) gpu.queue.writeBuffer(buffer.bytes, packed, to.start);
      else gpu.queue.writeBufferRect(buffer.bytes, packed, { size: to.size, destination: placement(to) });
    },
  };
}

function copyCommand(
  { gpu }: Session,
  type: number,
  [source, destination]: readonly ApiBuffer[],
  [from, to]: readonly Box[],
): Command {
  source.checkHolds(from);
  destination.checkHolds(to);
  if (source.whole === destination.whole && from.movedBy(source.offset).overlaps(to.movedBy(destination.offset))) {
    refuse("CL_MEM_COPY_OVERLAP", "The source and the destination overlap.");
  }
  const rect = { size: from.size, source: placement(from), destination: placement(to) };
  const issue = (): void => {
    if (!from.isTight || !to.isTight) gpu.queue.copyBufferRect(source.bytes, destination.bytes, rect);
    else source.withPart(from, (part) => destination.withPart(to, (target) => gpu.queue.copyBuffer(part, target)));
  };
  return { type, uses: [source, destination], issue };
}

/** One side of a rectangular transfer. A pitch of 0 asks for tight packing. */
function readBox(session: Session, origin: number, size: Triple, givenRowPitch: number, givenSlicePitch: number): Box {
  const rowPitch = givenRowPitch || size[0];
  const slicePitch = givenSlicePitch || rowPitch * size[1];
  if (rowPitch < size[0]) invalid(`A row pitch of ${rowPitch} is less than the region's width, ${size[0]}.`);
  if (slicePitch < rowPitch * size[1] || slicePitch % rowPitch !== 0) {
    invalid(`A slice pitch of ${slicePitch} is not ${size[1]} or more whole rows of ${rowPitch} bytes.`);
  }
  const [x, y, z] = session.heap.triple(origin);
  return new Box(x + y * rowPitch + z * slicePitch, size, rowPitch, slicePitch);
}

function rangeTransfer(type: number, action: "read" | "write") {
  return (
    session: Session,
    queueHandle: number,
    handle: number,
    blocking: number,
    offset: number,
    byteLength: number,
    pointer: number,
    ...ordering: Ordering
  ): Promise<number> | undefined => {
    const queue = session.objects.get(ApiQueue, queueHandle);
    const buffer = operand(session, queue, ApiBuffer, handle);
    const inBuffer = buffer.range(offset, byteLength);
    const host = inHost(session.heap, pointer, runOf(0, byteLength));
    return enqueueAndWait(session, queue, transfer(session, type, action, buffer, inBuffer, host), ordering, blocking);
  };
}

function rectTransfer(type: number, action: "read" | "write") {
  return (
    session: Session,
    queueHandle: number,
    handle: number,
    blocking: number,
    bufferOrigin: number,
    hostOrigin: number,
    region: number,
    bufferRowPitch: number,
    bufferSlicePitch: number,
    hostRowPitch: number,
    hostSlicePitch: number,
    pointer: number,
    ...ordering: Ordering
  ): Promise<number> | undefined => {
    const queue = session.objects.get(ApiQueue, queueHandle);
    const buffer = operand(session, queue, ApiBuffer, handle);
    const size = readRegion(session.heap, region);
    const inBuffer = buffer.checkHolds(readBox(session, bufferOrigin, size, bufferRowPitch, bufferSlicePitch));
    const host = inHost(session.heap, pointer, readBox(session, hostOrigin, size, hostRowPitch, hostSlicePitch));
    return enqueueAndWait(session, queue, transfer(session, type, action, buffer, inBuffer, host), ordering, blocking);
  };
}

function transfer(
  session: Session,
  type: number,
  action: "read" | "write",
  buffer: ApiBuffer,
  inBuffer: Box,
  host: Box,
): Command {
  checkHostAccess(buffer.flags, action);
  if (host.byteLength === 0) return { type };
  return action === "read"
    ? readCommand(session, type, buffer, inBuffer, host)
    : writeCommand(session, type, buffer, host, inBuffer);
}

export const clEnqueueReadBuffer = rangeTransfer(CL.COMMAND_READ_BUFFER, "read");
export const clEnqueueWriteBuffer = rangeTransfer(CL.COMMAND_WRITE_BUFFER, "write");
export const clEnqueueReadBufferRect = rectTransfer(CL.COMMAND_READ_BUFFER_RECT, "read");
export const clEnqueueWriteBufferRect = rectTransfer(CL.COMMAND_WRITE_BUFFER_RECT, "write");

export function clEnqueueCopyBuffer(
  session: Session,
  queueHandle: number,
  source: number,
  destination: number,
  sourceOffset: number,
  destinationOffset: number,
  byteLength: number,
  ...ordering: Ordering
): void {
  const queue = session.objects.get(ApiQueue, queueHandle);
  const buffers = [source, destination].map((handle) => operand(session, queue, ApiBuffer, handle));
  const boxes = [runOf(sourceOffset, byteLength), runOf(destinationOffset, byteLength)];
  if (byteLength === 0) invalid("The size is 0.");
  enqueue(session, queue, copyCommand(session, CL.COMMAND_COPY_BUFFER, buffers, boxes), ordering);
}

export function clEnqueueCopyBufferRect(
  session: Session,
  queueHandle: number,
  source: number,
  destination: number,
  sourceOrigin: number,
  destinationOrigin: number,
  region: number,
  sourceRowPitch: number,
  sourceSlicePitch: number,
  destinationRowPitch: number,
  destinationSlicePitch: number,
  ...ordering: Ordering
): void {
  const queue = session.objects.get(ApiQueue, queueHandle);
  const buffers = [source, destination].map((handle) => operand(session, queue, ApiBuffer, handle));
  const size = readRegion(session.heap, region);
  const from = readBox(session, sourceOrigin, size, sourceRowPitch, sourceSlicePitch);
  const to = readBox(session, destinationOrigin, size, destinationRowPitch, destinationSlicePitch);
  if (source === destination && from.rowPitch !== to.rowPitch && from.slicePitch !== to.slicePitch) {
    invalid("A copy within one buffer needs the same pitches on both sides.");
  }
  enqueue(session, queue, copyCommand(session, CL.COMMAND_COPY_BUFFER_RECT, buffers, [from, to]), ordering);
}

export function clEnqueueFillBuffer(
  session: Session,
  queueHandle: number,
  handle: number,
  patternPointer: number,
  patternBytes: number,
  offset: number,
  byteLength: number,
  ...ordering: Ordering
): void {
  const queue = session.objects.get(ApiQueue, queueHandle);
  const buffer = operand(session, queue, ApiBuffer, handle);
  const range = buffer.range(offset, byteLength);
  if (LARGEST_PATTERN % patternBytes !== 0) invalid(`The pattern has ${patternBytes} bytes. Use 1, 2, 4, ... or 128.`);
  if (offset % patternBytes !== 0 || byteLength % patternBytes !== 0) {
    invalid(`The offset, ${offset}, and the size, ${byteLength}, must be multiples of the pattern's size.`);
  }
  const pattern = session.heap.bytes(patternPointer, patternBytes).slice();
  const issue = (): void => buffer.withPart(range, (part) => session.gpu.queue.fillBuffer(part, pattern));
  enqueue(session, queue, { type: CL.COMMAND_FILL_BUFFER, uses: [buffer], issue }, ordering);
}
