// Reading, writing, copying and filling images.

import { CL } from "../constants.js";
import { invalid, refuse } from "../errors.js";
import { ApiQueue, enqueue, enqueueAndWait, type Ordering } from "../queue.js";
import type { Command } from "../scheduling/command.js";
import type { Session } from "../session.js";
import { type Box, gather, inHost, scatter } from "./boxes.js";
import { ApiBuffer } from "./buffer.js";
import { checkHostAccess } from "./flags.js";
import { ApiImage, type Region } from "./image.js";
import { operand } from "./memory-object.js";

export function readImageCommand(
  { gpu, heap }: Session,
  type: number,
  image: ApiImage,
  from: Region,
  to: Box,
): Command {
  const read: Command["read"] = async () => {
    const { buffer, byteOffset, byteLength } = await gpu.queue.readImage(image.pixels, from);
    return () => scatter(heap, to, new Uint8Array(buffer, byteOffset, byteLength));
  };
  return { type, uses: [image], fills: to, read };
}

export function writeImageCommand(
  { gpu, heap }: Session,
  type: number,
  image: ApiImage,
  from: Box,
  to: Region,
): Command {
  return { type, uses: [image], takes: from, issue: () => gpu.queue.writeImage(image.pixels, gather(heap, from), to) };
}

function hostTransfer(action: "read" | "write") {
  return (
    session: Session,
    queueHandle: number,
    handle: number,
    blocking: number,
    origin: number,
    size: number,
    rowPitch: number,
    slicePitch: number,
    pointer: number,
    ...ordering: Ordering
  ): Promise<number> | undefined => {
    const queue = session.objects.get(ApiQueue, queueHandle);
    const image = operand(session, queue, ApiImage, handle);
    const region = image.region(origin, size);
    const box = image.layout.box(region.size, rowPitch, slicePitch) ?? invalid("A pitch is too small for the region.");
    const host = inHost(session.heap, pointer, box);
    checkHostAccess(image.flags, action);
    const command =
      action === "read"
        ? readImageCommand(session, CL.COMMAND_READ_IMAGE, image, region, host)
        : writeImageCommand(session, CL.COMMAND_WRITE_IMAGE, image, host, region);
    return enqueueAndWait(session, queue, command, ordering, blocking);
  };
}

export const clEnqueueReadImage = hostTransfer("read");
export const clEnqueueWriteImage = hostTransfer("write");

export function clEnqueueCopyImage(
  session: Session,
  queueHandle: number,
  sourceHandle: number,
  destinationHandle: number,
  sourceOrigin: number,
  destinationOrigin: number,
  size: number,
  ...ordering: Ordering
): void {
  const queue = session.objects.get(ApiQueue, queueHandle);
  const source = operand(session, queue, ApiImage, sourceHandle);
  const destination = operand(session, queue, ApiImage, destinationHandle);
  if (source.pixels.order !== destination.pixels.order || source.pixels.type !== destination.pixels.type) {
    refuse("CL_IMAGE_FORMAT_MISMATCH", "The two images have different formats. Convert with a kernel.");
  }
  const from = source.region(sourceOrigin, size);
  const to = destination.region(destinationOrigin, size).origin;
  if (source === destination && from.size.every((length, axis) => Math.abs(from.origin[axis] - to[axis]) < length)) {
    refuse("CL_MEM_COPY_OVERLAP", "The source and the destination overlap.");
  }
  const issue = () => session.gpu.queue.copyImage(source.pixels, destination.pixels, { ...from, to });
  enqueue(session, queue, { type: CL.COMMAND_COPY_IMAGE, uses: [source, destination], issue }, ordering);
}

export function clEnqueueFillImage(
  session: Session,
  queueHandle: number,
  handle: number,
  colorPointer: number,
  origin: number,
  size: number,
  ...ordering: Ordering
): void {
  const queue = session.objects.get(ApiQueue, queueHandle);
  const image = operand(session, queue, ApiImage, handle);
  const { type } = image.pixels;
  const integers = type.startsWith("SIGNED") ? Int32Array : Uint32Array;
  const lanes = type.includes("SIGNED") ? integers : Float32Array;
  const color = [...new lanes(session.heap.bytes(colorPointer, 16).slice().buffer)];
  const region = image.region(origin, size);
  const issue = () => session.gpu.queue.fillImage(image.pixels, color, region);
  enqueue(session, queue, { type: CL.COMMAND_FILL_IMAGE, uses: [image], issue }, ordering);
}

interface BufferCopy {
  readonly image: number;
  readonly origin: number;
  readonly size: number;
  readonly buffer: number;
  readonly offset: number;
}

function copyWithBuffer(session: Session, handle: number, type: number, copy: BufferCopy, ordering: Ordering): void {
  const queue = session.objects.get(ApiQueue, handle);
  const image = operand(session, queue, ApiImage, copy.image);
  const buffer = operand(session, queue, ApiBuffer, copy.buffer);
  if (image.parent === buffer) refuse("CL_INVALID_MEM_OBJECT", "The image is that buffer's own memory.");
  const region = image.region(copy.origin, copy.size);
  const range = buffer.range(copy.offset, (image.layout.box(region.size) as Box).byteLength);
  const issue = (): void =>
    buffer.withPart(range, (part) => {
      if (type === CL.COMMAND_COPY_IMAGE_TO_BUFFER) session.gpu.queue.copyImageToBuffer(image.pixels, part, region);
      else session.gpu.queue.copyBufferToImage(part, image.pixels, region);
    });
  enqueue(session, queue, { type, uses: [image, buffer], issue }, ordering);
}

export function clEnqueueCopyImageToBuffer(
  session: Session,
  queue: number,
  image: number,
  buffer: number,
  origin: number,
  size: number,
  offset: number,
  ...ordering: Ordering
): void {
  copyWithBuffer(session, queue, CL.COMMAND_COPY_IMAGE_TO_BUFFER, { image, origin, size, buffer, offset }, ordering);
}

export function clEnqueueCopyBufferToImage(
  session: Session,
  queue: number,
  buffer: number,
  image: number,
  offset: number,
  origin: number,
  size: number,
  ...ordering: Ordering
): void {
  copyWithBuffer(session, queue, CL.COMMAND_COPY_BUFFER_TO_IMAGE, { image, origin, size, buffer, offset }, ordering);
}
