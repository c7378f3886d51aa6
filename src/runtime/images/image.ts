// Images, which are textures.

import { CLError } from "../../compiler/errors.js";
import {
  CHANNEL_ORDERS,
  CHANNEL_TYPES,
  imageKind,
  type PixelFormat,
  pixelFormat,
  ROW_ALIGNMENT,
} from "../../compiler/image-formats.js";
import type { Triple } from "../../compiler/program.js";
import { roundUp } from "../../compiler/sizes.js";
import type { ChannelOrder, ChannelType, DeviceImage, ImageFormat } from "../api/memory.js";
import { checkChoice, checkObject, describe, isCount } from "../checks.js";
import { Allocation, Handle, Memory } from "../engine/allocation.js";
import { type Layout, tightLayout, volumeOf } from "../engine/boxes.js";
import { isCompatibilityMode } from "../engine/device.js";
import type { Engine } from "../engine/engine.js";

/** How a box of pixels lies in a buffer that WebGPU can copy to or from a texture. */
export function paddedLayout(
  { pixelBytes }: PixelFormat,
  [width, height, depth]: Triple,
): Layout & { byteLength: number } {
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
  const types = order === "BGRA" ? ["UNORM_INT8"] : Object.keys(CHANNEL_TYPES);
  const format = pixelFormat(order, checkChoice(type, types, `createImage: the type, with ${order},`, code));
  // In compatibility mode, a shader cannot write a texture of two channels.
  return order === "RG" && isCompatibilityMode(device) ? { ...format, storable: false } : format;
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

export class Image extends Handle<TextureMemory> implements DeviceImage {
  readonly order: ChannelOrder;
  readonly type: ChannelType;
  readonly width: number;
  readonly height: number | undefined;
  readonly depth: number | undefined;
  readonly layers: number | undefined;
  readonly byteLength: number;
  readonly format: PixelFormat;
  /** Such as `image2d_t`. */
  readonly kind: string;
  readonly size: Triple;

  constructor(engine: Engine, description: ImageFormat) {
    const format = checkPixelFormat(engine, checkObject(description, "createImage: the format"));
    const [kind, size] = checkExtent(engine, description, format);
    super(new TextureMemory(engine, format, kind, size));
    ({ order: this.order, type: this.type, width: this.width } = description);
    ({ height: this.height, depth: this.depth, layers: this.layers } = description);
    this.byteLength = volumeOf(size) * format.pixelBytes;
    this.format = format;
    this.kind = kind;
    this.size = size;
  }

  get [Symbol.toStringTag](): string {
    return "GPU image";
  }

  get gpuTexture(): GPUTexture {
    this.check(this.memory.core, "The image");
    return this.memory.texture;
  }
}

/** The image behind a user's handle, ready for a command that is not a launch. */
export function checkImage(engine: Engine, image: DeviceImage, command: string, role = "image"): Image {
  engine.checkOutsideLoop(command);
  const what = `${command}: the ${role}`;
  if (!(image instanceof Image)) {
    throw new CLError("CL_INVALID_MEM_OBJECT", `${what} is ${describe(image)}. Pass an image from createImage.`);
  }
  image.check(engine, what);
  image.memory.use();
  return image;
}
