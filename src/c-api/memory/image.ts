// Images.

import type { DeviceImage, ImageFormat } from "../../index.js";
import { CL } from "../constants.js";
import { ApiContext } from "../context.js";
import { hex, invalid, refuse } from "../errors.js";
import type { Triple } from "../heap.js";
import { checkSameContext } from "../objects.js";
import { answer, type Question } from "../queries.js";
import type { Session } from "../session.js";
import { Box, gather, inHost, readRegion } from "./boxes.js";
import { ApiBuffer } from "./buffer.js";
import { checkFlags, checkHostPointer, inheritFlags } from "./flags.js";
import { isImageType, pixelBytesOf, readFormat, wordsOfFormat } from "./image-formats.js";
import { MemoryObject, type MemorySettings, readMemoryProperties } from "./memory-object.js";

/** The fields of `cl_image_desc`. */
type Descriptor = [
  type: number,
  width: number,
  height: number,
  depth: number,
  layers: number,
  rowPitch: number,
  slicePitch: number,
  mipLevels: number,
  samples: number,
  buffer: number,
];

type Extent = Pick<ImageFormat, "width" | "height" | "depth" | "layers">;

/** A box of pixels. Layers count as the dimension after the last. */
export interface Region {
  readonly origin: Triple;
  readonly size: Triple;
}

const hasSlices = (type: number): boolean =>
  [CL.MEM_OBJECT_IMAGE3D, CL.MEM_OBJECT_IMAGE2D_ARRAY, CL.MEM_OBJECT_IMAGE1D_ARRAY].includes(type);

/** How an image's pixels lie in the program's memory. */
export class PixelLayout {
  constructor(
    readonly type: number,
    readonly pixelBytes: number,
    readonly size: Triple,
  ) {}

  /** The box that holds `size` pixels at these pitches, or undefined if they are too small. A pitch of 0 is tight. */
  box([width, height, depth]: Triple, givenRowPitch = 0, givenSlicePitch = 0): Box | undefined {
    const size: Triple = [width * this.pixelBytes, height, depth];
    const rowPitch = givenRowPitch || size[0];
    if (rowPitch < size[0]) return undefined;
    if (!hasSlices(this.type)) return new Box(0, size, rowPitch);
    // Each layer of a 1D array is one row, and OpenCL calls the step between them the slice pitch.
    const isRowPerLayer = this.type === CL.MEM_OBJECT_IMAGE1D_ARRAY;
    const least = isRowPerLayer ? rowPitch : rowPitch * height;
    const slicePitch = givenSlicePitch || least;
    if (slicePitch < least) return undefined;
    return isRowPerLayer ? new Box(0, size, slicePitch) : new Box(0, size, rowPitch, slicePitch);
  }

  /** What OpenCL calls a box's slice pitch, which is 0 for an image without slices or layers. */
  slicePitchOf(box: Box): number {
    if (!hasSlices(this.type)) return 0;
    return this.type === CL.MEM_OBJECT_IMAGE1D_ARRAY ? box.rowPitch : box.slicePitch;
  }
}

export class ApiImage extends MemoryObject {
  static override readonly noun = "image";

  readonly type: number;

  /** `whole` is the layout of all its pixels: in the program's own copy if there is one, and otherwise tight. */
  constructor(
    session: Session,
    owner: ApiContext | ApiBuffer,
    settings: MemorySettings,
    readonly pixels: DeviceImage,
    readonly layout: PixelLayout,
    readonly whole: Box,
    readonly rowPitch: number,
  ) {
    super(session, owner, settings);
    this.type = layout.type;
  }

  region(originPointer: number, sizePointer: number): Region {
    const { heap } = this.session;
    const [origin, size] = [heap.triple(originPointer), readRegion(heap, sizePointer)];
    const extent = this.layout.size;
    if (extent.every((length, axis) => origin[axis] + size[axis] <= length)) return { origin, size };
    return invalid(`${size.join(" x ")} pixels at (${origin.join(", ")}) do not fit in ${extent.join(" x ")}.`);
  }

  protected override destroy(): void {
    super.destroy();
    this.pixels.release();
  }
}

function extentOf([type, width, height, depth, layers]: Descriptor): Extent {
  if (type === CL.MEM_OBJECT_IMAGE1D_ARRAY) return { width, layers };
  if (type === CL.MEM_OBJECT_IMAGE2D) return { width, height };
  if (type === CL.MEM_OBJECT_IMAGE2D_ARRAY) return { width, height, layers };
  return type === CL.MEM_OBJECT_IMAGE3D ? { width, height, depth } : { width };
}

const badDescriptor = (problem: string): never => refuse("CL_INVALID_IMAGE_DESCRIPTOR", problem);

/** The buffer whose memory the image is to be, if any. */
function backingBuffer(session: Session, context: ApiContext, descriptor: Descriptor): ApiBuffer | undefined {
  const [type, , , , , , , mipLevels, samples, handle] = descriptor;
  if (!isImageType(type)) badDescriptor(`${hex(type)} is no image type.`);
  if (mipLevels !== 0 || samples !== 0) badDescriptor("num_mip_levels and num_samples must be 0.");
  if (type === CL.MEM_OBJECT_IMAGE1D_BUFFER) {
    const buffer = session.objects.get(ApiBuffer, handle, "CL_INVALID_IMAGE_DESCRIPTOR");
    checkSameContext(context, buffer);
    return buffer;
  }
  if (handle === 0) return undefined;
  const isOptional = type === CL.MEM_OBJECT_IMAGE2D && session.objects.find(handle) instanceof MemoryObject;
  return refuse(
    isOptional ? "CL_INVALID_OPERATION" : "CL_INVALID_IMAGE_DESCRIPTOR",
    "Only a CL_MEM_OBJECT_IMAGE1D_BUFFER can share another object's memory. Use clEnqueueCopyBufferToImage.",
  );
}

function createImage(
  session: Session,
  contextHandle: number,
  propertyList: number,
  ownFlags: number,
  formatPointer: number,
  describe: () => Descriptor,
  pointer: number,
): number {
  const context = session.objects.get(ApiContext, contextHandle);
  const { gpu, heap } = session;
  const properties = readMemoryProperties(session, propertyList);
  checkFlags(ownFlags, CL.MEM_KERNEL_READ_AND_WRITE);
  const format = readFormat(session, formatPointer);
  const descriptor = describe();
  const [type, , , , , rowPitch, slicePitch] = descriptor;
  const buffer = backingBuffer(session, context, descriptor);
  const flags = buffer ? inheritFlags(ownFlags, buffer.flags) : ownFlags;
  checkHostPointer(ownFlags, pointer);

  const extent = extentOf(descriptor);
  const [width, height = 1, depth = 1] = Object.values(extent);
  if (width * height * depth === 0) refuse("CL_INVALID_IMAGE_SIZE", "One of the image's sizes is 0.");
  const layout = new PixelLayout(type, pixelBytesOf(format), [width, height, depth]);
  const given = layout.box(layout.size, rowPitch, slicePitch);
  if (!pointer && !buffer && (rowPitch || (slicePitch && hasSlices(type)))) {
    badDescriptor("Without a host pointer, the pitches must be 0.");
  }
  if (!given || rowPitch % layout.pixelBytes !== 0) return badDescriptor("The pitches do not fit the image's size.");
  if (buffer && given.byteLength > buffer.byteLength) {
    refuse(
      "CL_INVALID_IMAGE_SIZE",
      `The image takes ${given.byteLength} bytes, and its buffer has ${buffer.byteLength}.`,
    );
  }

  const data = pointer ? gather(heap, inHost(heap, pointer, given)) : undefined;
  const pixels = gpu.createImage({ ...format, ...extent, ...(buffer && { buffer: buffer.bytes }) }, data);
  const hostPointer = flags & CL.MEM_USE_HOST_PTR ? (buffer?.settings.hostPointer ?? pointer) : 0;
  const whole = hostPointer ? given : new Box(0, given.size);
  const settings = { flags, byteLength: whole.slicePitch * depth, hostPointer, properties };
  const reportedPitch = (hostPointer && rowPitch) || given.size[0];
  return new ApiImage(session, buffer ?? context, settings, pixels, layout, whole, reportedPitch).handle;
}

export function clCreateImageWithProperties(
  session: Session,
  context: number,
  properties: number,
  flags: number,
  format: number,
  descriptor: number,
  pointer: number,
): number {
  const describe = (): Descriptor =>
    descriptor ? (session.heap.words(descriptor, 10) as Descriptor) : badDescriptor("The image descriptor is NULL.");
  return createImage(session, context, properties, flags, format, describe, pointer);
}

export function clCreateImage(
  session: Session,
  context: number,
  flags: number,
  format: number,
  descriptor: number,
  pointer: number,
): number {
  return clCreateImageWithProperties(session, context, 0, flags, format, descriptor, pointer);
}

export function clCreateImage2D(
  session: Session,
  context: number,
  flags: number,
  format: number,
  width: number,
  height: number,
  rowPitch: number,
  pointer: number,
): number {
  const describe = (): Descriptor => [CL.MEM_OBJECT_IMAGE2D, width, height, 1, 1, rowPitch, 0, 0, 0, 0];
  return withOldErrors(() => createImage(session, context, 0, flags, format, describe, pointer));
}

export function clCreateImage3D(
  session: Session,
  context: number,
  flags: number,
  format: number,
  width: number,
  height: number,
  depth: number,
  rowPitch: number,
  slicePitch: number,
  pointer: number,
): number {
  const describe = (): Descriptor => [CL.MEM_OBJECT_IMAGE3D, width, height, depth, 1, rowPitch, slicePitch, 0, 0, 0];
  return withOldErrors(() => createImage(session, context, 0, flags, format, describe, pointer));
}

/** OpenCL 1.1's calls have no descriptor, and blame the size for a wrong pitch. */
function withOldErrors(create: () => number): number {
  try {
    return create();
  } catch (error) {
    const { code, message } = error as { code?: string; message: string };
    if (code === "CL_INVALID_IMAGE_DESCRIPTOR") refuse("CL_INVALID_IMAGE_SIZE", message);
    throw error;
  }
}

export function clGetImageInfo(session: Session, handle: number, ...question: Question): void {
  const { pixels, layout, whole, rowPitch, parentBuffer } = session.objects.get(ApiImage, handle);
  answer(session.heap, question, {
    IMAGE_FORMAT: wordsOfFormat(pixels),
    IMAGE_ELEMENT_SIZE: layout.pixelBytes,
    IMAGE_ROW_PITCH: rowPitch,
    IMAGE_SLICE_PITCH: layout.slicePitchOf(whole),
    IMAGE_WIDTH: pixels.width,
    IMAGE_HEIGHT: pixels.height ?? 0,
    IMAGE_DEPTH: pixels.depth ?? 0,
    IMAGE_ARRAY_SIZE: pixels.layers ?? 0,
    IMAGE_BUFFER: parentBuffer?.handle ?? 0,
    IMAGE_NUM_MIP_LEVELS: 0,
    IMAGE_NUM_SAMPLES: 0,
  });
}
