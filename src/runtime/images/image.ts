// Images. Most are textures, and one kind is a view of a buffer.

import { CLError } from "../../compiler/errors.js";
import {
  CHANNEL_ORDERS,
  imageKind,
  type PixelFormat,
  pixelFormat,
  ROW_ALIGNMENT,
  typesOf,
} from "../../compiler/image-formats.js";
import type { Triple } from "../../compiler/program.js";
import { roundUp } from "../../compiler/sizes.js";
import type { ChannelOrder, ChannelType, DeviceBuffer, DeviceImage, ImageFormat } from "../api/memory.js";
import { BufferView, checkBuffer } from "../buffers/buffer.js";
import { checkChoice, describe, isCount } from "../checks.js";
import { Allocation, Handle, Memory } from "../engine/allocation.js";
import { type BoxLayout, tightLayout, volumeOf } from "../engine/boxes.js";
import { isCompatibilityMode } from "../engine/device.js";
import type { Engine } from "../engine/engine.js";

/** How a box of pixels lies in a buffer that WebGPU can copy to or from a texture. */
export function paddedLayout(
  { pixelBytes }: PixelFormat,
  [width, height, depth]: Triple,
): BoxLayout & { byteLength: number } {
  const size: Triple = [roundUp(width * pixelBytes, ROW_ALIGNMENT), height, depth];
  return { ...tightLayout(size), byteLength: volumeOf(size) };
}

class TextureMemory extends Memory {
  readonly texture: GPUTexture;
  readonly binding: GPUTextureView;
  private readonly paddedBytes: number;
  private buffer: Allocation | undefined;

  constructor(engine: Engine, format: PixelFormat, kind: string, size: Triple) {
    super(engine);
    const { COPY_SRC, COPY_DST, TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT } = GPUTextureUsage;
    const dimension = imageKind(kind).texture.replace("_", "-") as GPUTextureViewDimension;
    // Pictures are uploaded by drawing. Dawn also clears a drawable texture on the GPU, and any other from the host.
    const drawable = dimension !== "3d";
    const descriptor: GPUTextureDescriptor = {
      size: [...size],
      dimension: dimension === "3d" ? "3d" : "2d",
      textureBindingViewDimension: dimension,
      format: format.gpuFormat as GPUTextureFormat,
      usage:
        COPY_SRC |
        COPY_DST |
        TEXTURE_BINDING |
        (format.storable ? STORAGE_BINDING : 0) |
        (drawable ? RENDER_ATTACHMENT : 0),
    };
    const byteLength = volumeOf(size) * format.pixelBytes;
    const created = this.allocate(byteLength, () => {
      const texture = engine.device.createTexture(descriptor);
      return { texture, view: texture.createView({ dimension }), destroy: () => texture.destroy() };
    });
    this.texture = created.texture;
    this.binding = created.view;
    this.paddedBytes = paddedLayout(format, size).byteLength;
    this.count(byteLength);
  }

  /** The buffer that kernels write when they cannot write the texture. It holds nothing between launches. */
  shadow(): Allocation {
    if (!this.buffer?.live) this.buffer = new Allocation(this.core, this.paddedBytes);
    this.buffer.use();
    return this.buffer;
  }

  override free(): void {
    this.buffer?.free();
    super.free();
  }
}

function checkPixelFormat({ device }: Engine, { order, type }: ImageFormat): PixelFormat {
  const code = "CL_IMAGE_FORMAT_NOT_SUPPORTED";
  checkChoice(order, Object.keys(CHANNEL_ORDERS), "createImage: the order", code);
  if (!typesOf(order).includes(type)) {
    const orders = Object.keys(CHANNEL_ORDERS).filter((other) => typesOf(other).includes(type));
    const otherwise = orders.length > 0 ? ` ${type} goes with the orders ${orders.join(", ")}.` : "";
    const message = `createImage: the type is ${describe(type)}. With ${order}, use one of ${typesOf(order).join(", ")}.`;
    throw new CLError(code, message + otherwise);
  }
  const format = pixelFormat(order, type);
  // In compatibility mode, a shader cannot write a texture of two channels.
  return format.values === 2 && isCompatibilityMode(device) ? { ...format, storable: false } : format;
}

/** Gives the kind's name in OpenCL C, and the size with layers as the dimension after the last. */
function checkExtent(
  engine: Engine,
  { width, height, depth, layers }: ImageFormat,
  format: PixelFormat,
): [string, Triple] {
  const refuse = (problem: string): never => {
    throw new CLError("CL_INVALID_IMAGE_SIZE", `createImage: ${problem}`);
  };
  if (depth !== undefined && (height === undefined || layers !== undefined)) {
    refuse("a depth needs a height, and rules out layers. Give width, height and depth for a 3D image.");
  }
  const { maxImage2DSize, maxImage3DSize, maxImageLayers, maxBufferBytes } = engine.info.limits;
  const given = Object.entries({ width, height, depth, layers }).filter(
    ([name, value]) => name === "width" || value !== undefined,
  );
  const [x, y = 1, z = 1] = given.map(([name, value]) => {
    const most = name === "layers" ? maxImageLayers : depth === undefined ? maxImage2DSize : maxImage3DSize;
    if (isCount(value) && value >= 1 && value <= most) return value;
    return refuse(`${name} is ${describe(value)}. On this device it must be a whole number from 1 to ${most}.`);
  });
  const { byteLength } = paddedLayout(format, [x, y, z]);
  if (byteLength > maxBufferBytes)
    refuse(`${byteLength} bytes is over this device's limit of ${maxBufferBytes}. Use tiles.`);
  return [layers === undefined ? `image${given.length}d_t` : `image${given.length - 1}d_array_t`, [x, y, z]];
}

abstract class ImageBase<M extends Memory> extends Handle<M> implements DeviceImage {
  readonly order: ChannelOrder;
  readonly type: ChannelType;
  readonly width: number;
  readonly height: number | undefined;
  readonly depth: number | undefined;
  readonly layers: number | undefined;
  readonly buffer: DeviceBuffer | undefined;
  readonly byteLength: number;

  constructor(
    memory: M,
    description: ImageFormat,
    readonly format: PixelFormat,
    /** Such as `image2d_t`. */
    readonly kind: string,
    readonly size: Triple,
  ) {
    super(memory);
    ({ order: this.order, type: this.type, width: this.width, buffer: this.buffer } = description);
    ({ height: this.height, depth: this.depth, layers: this.layers } = description);
    this.byteLength = volumeOf(size) * format.pixelBytes;
  }

  get [Symbol.toStringTag](): string {
    return "GPU image";
  }

  abstract get gpuTexture(): GPUTexture;
}

export class Image extends ImageBase<TextureMemory> {
  constructor(engine: Engine, description: ImageFormat) {
    const format = checkPixelFormat(engine, description);
    const [kind, size] = checkExtent(engine, description, format);
    super(new TextureMemory(engine, format, kind, size), description, format, kind, size);
  }

  get gpuTexture(): GPUTexture {
    this.check(this.memory.core, "The image");
    return this.memory.texture;
  }
}

/** The bytes of an image that is made on a buffer. A launch binds it like any other view. */
export class PixelView extends BufferView {
  constructor(
    { memory, byteOffset, flags }: BufferView,
    readonly image: BufferImage,
  ) {
    super(memory, Uint8Array, byteOffset, image.byteLength, flags);
  }
}

export class BufferImage extends ImageBase<Allocation> {
  readonly view: PixelView;

  constructor(engine: Engine, description: ImageFormat) {
    const { width, height, depth, layers, buffer } = description;
    const format = checkPixelFormat(engine, description);
    const view = checkBuffer(engine, buffer as DeviceBuffer, "createImage: the buffer");
    if ([height, depth, layers].some((extent) => extent !== undefined)) {
      const message = "createImage: an image on a buffer has only a width. Fill any other with copyBufferToImage.";
      throw new CLError("CL_INVALID_IMAGE_SIZE", message);
    }
    const most = Math.floor(view.byteLength / format.pixelBytes);
    if (!isCount(width) || width < 1 || width > most) {
      const message = `createImage: width is ${describe(width)}. It must be a whole number from 1 to the ${most} pixels that the buffer holds.`;
      throw new CLError("CL_INVALID_IMAGE_SIZE", message);
    }
    super(view.memory, description, format, "image1d_buffer_t", [width, 1, 1]);
    this.view = new PixelView(view, this);
  }

  get gpuTexture(): never {
    throw new CLError("CL_INVALID_OPERATION", "An image that is made on a buffer has no texture. Use its buffer.");
  }

  override release(): void {
    this.view.release();
    super.release();
  }
}

export type AnyImage = Image | BufferImage;

export const isImage = (value: unknown): value is AnyImage => value instanceof ImageBase;

/** The image behind a user's handle, ready for a command that is not a launch. */
export function checkImage(engine: Engine, image: DeviceImage, command: string, role = "image"): AnyImage {
  engine.checkOutsideLoop(command);
  const what = `${command}: the ${role}`;
  if (!isImage(image)) {
    throw new CLError("CL_INVALID_MEM_OBJECT", `${what} is ${describe(image)}. Pass an image from createImage.`);
  }
  image.check(engine, what);
  image.memory.use();
  return image;
}
