// The queue's image commands. Pixels pass through a scratch buffer, whose rows are padded as WebGPU demands.

import { CLError } from "../../compiler/errors.js";
import type { Triple } from "../../compiler/program.js";
import { checkAwaited, checkSettings } from "../../compiler/usage.js";
import type { DeviceBuffer, DeviceImage, ImageFormat, ImageRegion, Size, TypedArray } from "../api/memory.js";
import { BufferView, checkBuffer } from "../buffers/buffer.js";
import { bytesOf, checkObject, checkSize, describe, invalid, isTypedArray, typeOfArray } from "../checks.js";
import type { Allocation } from "../engine/allocation.js";
import { copyRows, type Layout, tightLayout, volumeOf } from "../engine/boxes.js";
import type { Engine } from "../engine/engine.js";
import type { Detour } from "../engine/mover.js";
import { judgeUpload, uploadPixels } from "../engine/upload.js";
import { COPY_REGION, IMAGE, REGION } from "../forms.js";
import { arrayTypeOf, holdsChannels, pixelOf, takesPictures } from "./formats.js";
import { checkImage, Image, paddedLayout } from "./image.js";

type Pixels = TypedArray | GPUCopyExternalImageSource;

/** A checked box of an image's pixels. */
class Region {
  readonly origin: Triple;
  readonly size: Triple;
  /** The size with its width in bytes. */
  readonly box: Triple;
  readonly byteLength: number;
  readonly padded: Layout & { byteLength: number };
  readonly place: GPUTexelCopyTextureInfo;

  constructor(
    readonly image: Image,
    readonly command: string,
    region: ImageRegion = {},
  ) {
    const { origin = 0, size } = checkSettings(
      region,
      `${command}: the region`,
      command === "copyImage" ? COPY_REGION : REGION,
    );
    const start = checkSize(origin, 0, `${command}: the origin`);
    this.origin = start;
    const rest = image.size.map((extent, axis) => Math.max(extent - start[axis], 0));
    this.size = checkSize(size ?? rest, 1, `${command}: the size`);
    if (this.size.some((extent, axis) => start[axis] + extent > image.size[axis])) {
      throw invalid(
        `${command}: ${this.size.join(" x ")} pixels at (${start.join(", ")}) do not fit in an image of ` +
          `${image.size.join(" x ")}. Check the origin and size.`,
      );
    }
    this.box = [this.size[0] * image.format.pixelBytes, this.size[1], this.size[2]];
    this.byteLength = volumeOf(this.box);
    this.padded = paddedLayout(image.format, this.size);
    this.place = { texture: image.memory.texture, origin: start };
  }

  scratch({ mover }: Engine): Allocation {
    return mover.scratch(this.padded.byteLength);
  }

  copyTo({ buffer, core }: Allocation): void {
    core.batch.encode().copyTextureToBuffer(this.place, this.inBuffer(buffer), this.size);
    core.batch.commit();
  }

  copyFrom({ buffer, core }: Allocation): void {
    core.batch.encode().copyBufferToTexture(this.inBuffer(buffer), this.place, this.size);
    core.batch.commit();
  }

  /** Checks that a buffer can hold the region, and gives its layout there. */
  layoutIn(view: BufferView): Layout {
    if (view.byteLength >= this.byteLength) return tightLayout(this.box, view.byteOffset);
    throw invalid(
      `${this.command}: the pixels take ${this.byteLength} bytes, and the buffer has ${view.byteLength}. Use a larger one.`,
    );
  }

  private inBuffer(buffer: GPUBuffer): GPUTexelCopyBufferInfo {
    return { buffer, bytesPerRow: this.padded.rowPitch, rowsPerImage: this.size[1] };
  }
}

/** The whole image goes to its shadow and back, so pixels that the kernel skips are kept. */
export function writeDetour(image: Image): Detour {
  const region = new Region(image, "enqueueKernel");
  const shadow = image.memory.shadow();
  return { enter: () => region.copyTo(shadow), leave: () => region.copyFrom(shadow) };
}

export function createImage(engine: Engine, format: ImageFormat, data: Pixels | undefined): Image {
  engine.checkOpen();
  // OpenCL's image descriptor has such a field, and ignoring it would leave the image blank.
  if (data instanceof BufferView || (format && Object.hasOwn(format, "buffer"))) {
    throw invalid("createImage: an image cannot share a buffer's memory. Fill it with copyBufferToImage.");
  }
  const image = new Image(engine, checkSettings(format, "createImage: the format", IMAGE));
  try {
    if (data !== undefined) upload(engine, new Region(image, "createImage"), data);
  } catch (error) {
    image.release();
    throw error;
  }
  return image;
}

export function writeImage(engine: Engine, image: DeviceImage, data: Pixels, region?: ImageRegion): void {
  const checked = new Region(checkImage(engine, image, "writeImage"), "writeImage", region);
  // The queue's own writes would overtake commands that are not yet submitted.
  engine.batch.submit();
  upload(engine, checked, data);
}

function upload(engine: Engine, region: Region, data: Pixels): void {
  const { image, command, origin, size, byteLength } = region;
  if (!isTypedArray(data)) {
    uploadPicture(engine, region, data);
    return;
  }
  const type = arrayTypeOf(image.format);
  if (data.byteLength !== byteLength || !holdsChannels(typeOfArray(data), image.format)) {
    const wanted = `${type.name} of ${byteLength / type.BYTES_PER_ELEMENT}`;
    throw invalid(`${command}: the data is ${describe(data)}. Pass a ${wanted}, or its bytes.`);
  }
  if (byteLength === 0) return;
  const bytes = bytesOf(data);
  engine.faults.guard(() => uploadPixels(engine, image.memory.texture, origin, size, bytes), judgeUpload);
  engine.stats.bytesUploaded += byteLength;
}

function uploadPicture(
  engine: Engine,
  { image, command, place, size, byteLength }: Region,
  source: GPUCopyExternalImageSource,
): void {
  checkObject(checkAwaited(source, `${command}: the data`), `${command}: the data`);
  if (!takesPictures(image.format) || image.kind === "image3d_t" || size[2] > 1) {
    const message = `${command}: a picture fills one 2D layer of type UNORM_INT8, HALF_FLOAT or FLOAT. Use such an image, or a typed array.`;
    throw new CLError("CL_IMAGE_FORMAT_MISMATCH", message);
  }
  try {
    engine.faults.guard(() => engine.device.queue.copyExternalImageToTexture({ source }, place, size), judgeUpload);
  } catch (cause) {
    throw invalid(
      `${command}: ${cause}. Pass a typed array, or a picture of at least ${size[0]} x ${size[1]} pixels.`,
      { cause },
    );
  }
  engine.stats.bytesUploaded += byteLength;
}

export async function readImage(engine: Engine, image: DeviceImage, where?: ImageRegion): Promise<TypedArray> {
  const region = new Region(checkImage(engine, image, "readImage"), "readImage", where);
  const { box, byteLength, padded } = region;
  const type = arrayTypeOf(region.image.format);
  const scratch = region.scratch(engine);
  if (byteLength > 0) region.copyTo(scratch);
  engine.stats.bytesDownloaded += byteLength;
  return engine.mover.read(scratch, 0, padded.byteLength, (rows) => {
    const pixels = new Uint8Array(byteLength);
    copyRows(rows, padded, pixels, tightLayout(box), box);
    return new type(pixels.buffer);
  });
}

export function copyImage(
  engine: Engine,
  source: DeviceImage,
  destination: DeviceImage,
  where?: ImageRegion & { to?: Size },
): void {
  const from = new Region(checkImage(engine, source, "copyImage", "source"), "copyImage", where);
  const target = checkImage(engine, destination, "copyImage", "destination");
  if (from.image.format.id !== target.format.id) {
    const message = `copyImage: the source is ${source.order} ${source.type} and the destination ${target.order} ${target.type}. Convert with a kernel.`;
    throw new CLError("CL_IMAGE_FORMAT_MISMATCH", message);
  }
  const to = new Region(target, "copyImage", { origin: where?.to, size: from.size });
  if (from.byteLength === 0) return;
  if (from.image !== target && from.image.kind === target.kind) {
    engine.batch.encode().copyTextureToTexture(from.place, to.place, from.size);
    engine.batch.commit();
  } else {
    const scratch = from.scratch(engine);
    from.copyTo(scratch);
    to.copyFrom(scratch);
  }
}

export function fillImage(engine: Engine, image: DeviceImage, color: readonly number[], where?: ImageRegion): void {
  const region = new Region(checkImage(engine, image, "fillImage"), "fillImage", where);
  const pixel = pixelOf(region.image.format, color);
  if (region.byteLength === 0) return;
  const scratch = region.scratch(engine);
  engine.mover.fill(scratch, 0, region.padded.byteLength, pixel);
  region.copyFrom(scratch);
}

export function copyImageToBuffer(
  engine: Engine,
  source: DeviceImage,
  destination: DeviceBuffer,
  where?: ImageRegion,
): void {
  const command = "copyImageToBuffer";
  const region = new Region(checkImage(engine, source, command), command, where);
  const view = checkBuffer(engine, destination, `${command}: the buffer`);
  const layout = region.layoutIn(view);
  if (region.byteLength === 0) return;
  const scratch = region.scratch(engine);
  region.copyTo(scratch);
  engine.mover.copyBox(scratch, region.padded, view.memory, layout, region.box);
}

export function copyBufferToImage(
  engine: Engine,
  source: DeviceBuffer,
  destination: DeviceImage,
  where?: ImageRegion,
): void {
  const command = "copyBufferToImage";
  const region = new Region(checkImage(engine, destination, command), command, where);
  const view = checkBuffer(engine, source, `${command}: the buffer`);
  const layout = region.layoutIn(view);
  if (region.byteLength === 0) return;
  const scratch = region.scratch(engine);
  engine.mover.copyBox(view.memory, layout, scratch, region.padded, region.box);
  region.copyFrom(scratch);
}
