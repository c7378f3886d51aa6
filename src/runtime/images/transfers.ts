// The queue's image commands. Pixels pass through a scratch buffer, whose rows are padded as WebGPU demands.

import { CLError } from "../../compiler/errors.js";
import { checkAwaited, checkSettings } from "../../compiler/usage.js";
import type { DeviceBuffer, DeviceImage, ImageFormat, ImageRegion, Size, TypedArray } from "../api/memory.js";
import { BufferView, checkBuffer } from "../buffers/buffer.js";
import { checkHostAccess, writeBuffer } from "../buffers/transfers.js";
import { bytesOf, checkObject, describe, invalid, isTypedArray, typeOfArray } from "../checks.js";
import { copyRows, tightLayout } from "../engine/boxes.js";
import type { Engine } from "../engine/engine.js";
import type { Detour } from "../engine/mover.js";
import { judgeUpload, uploadPixels } from "../engine/upload.js";
import { IMAGE } from "../forms.js";
import { arrayTypeOf, holdsChannels, PICTURE_FORMATS, pixelOf, suitsPictures } from "./formats.js";
import { type AnyImage, BufferImage, checkImage, Image } from "./image.js";
import { Region } from "./region.js";

type Pixels = TypedArray | GPUCopyExternalImageSource;

/** The whole image goes to its shadow and back, so pixels that the kernel skips are kept. */
export function writeDetour(image: Image): Detour {
  const region = new Region(image, "enqueueKernel");
  const shadow = image.memory.shadow();
  return { enter: () => region.copyTextureTo(shadow), leave: () => region.copyTextureFrom(shadow) };
}

export function createImage(engine: Engine, given: ImageFormat, data: Pixels | undefined): AnyImage {
  engine.checkOpen();
  const format = checkSettings(given, "createImage: the format", IMAGE);
  if (data instanceof BufferView) {
    const remedy = "Name it as 'buffer' in the format to share its memory, or fill the image with copyBufferToImage.";
    throw invalid(`createImage: the data is a buffer. ${remedy}`);
  }
  const image = format.buffer === undefined ? new Image(engine, format) : new BufferImage(engine, format);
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
  if (image instanceof BufferImage) {
    writeBuffer(engine, image.view, bytes, origin[0] * image.format.pixelBytes, command);
    return;
  }
  engine.faults.guard(() => uploadPixels(engine, image.memory.texture, origin, size, bytes), judgeUpload);
  engine.stats.bytesUploaded += byteLength;
}

function uploadPicture(engine: Engine, region: Region, source: GPUCopyExternalImageSource): void {
  const { image, command, size, byteLength } = region;
  checkObject(checkAwaited(source, `${command}: the data`), `${command}: the data`);
  if (!suitsPictures(image.format) || image.kind === "image3d_t" || image.buffer || size[2] > 1) {
    const message = `${command}: a picture fills one 2D layer ${PICTURE_FORMATS}. Use such an image, or a typed array.`;
    throw new CLError("CL_IMAGE_FORMAT_MISMATCH", message);
  }
  try {
    engine.faults.guard(
      () => engine.device.queue.copyExternalImageToTexture({ source }, region.place, size),
      judgeUpload,
    );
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
  if (region.image instanceof BufferImage) checkHostAccess(engine, region.image.view, "readImage", "read-only");
  const scratch = region.scratch(engine);
  if (byteLength > 0) region.copyTo(engine, scratch);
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
  if (from.image !== target && from.image.kind === target.kind && target instanceof Image) {
    engine.batch.encode().copyTextureToTexture(from.place, to.place, from.size);
    engine.batch.commit();
  } else {
    const scratch = from.scratch(engine);
    from.copyTo(engine, scratch);
    to.copyFrom(engine, scratch);
  }
}

export function fillImage(engine: Engine, image: DeviceImage, color: readonly number[], where?: ImageRegion): void {
  const region = new Region(checkImage(engine, image, "fillImage"), "fillImage", where);
  const pixel = pixelOf(region.image.format, color);
  if (region.byteLength === 0) return;
  const scratch = region.scratch(engine);
  engine.mover.fill(scratch, 0, region.padded.byteLength, pixel);
  region.copyFrom(engine, scratch);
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
  region.copyTo(engine, scratch);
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
  region.copyFrom(engine, scratch);
}
