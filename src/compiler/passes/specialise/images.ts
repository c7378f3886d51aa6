// Replaces `image` instructions with texture calls, or with stores to a buffer for an image that is written through one.
//
// In: a fully inlined kernel, so that each instruction's image is a parameter. Out: no `image` instructions.

import { isNan } from "../../builtins/relational.js";
import { CLError, refusal } from "../../errors.js";
import { type ImageKind, imageKind, type PixelFormat, pixelFormat, ROW_ALIGNMENT } from "../../image-formats.js";
import { addressOf, type Builder, constant } from "../../ir/builder.js";
import type { Func, InstrOf, Texture, Value } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { I32, type Type, typeOf, U32, VOID } from "../../ir/types.js";
import { contains } from "../../ir/walk.js";
import type { ImageShape, LaunchShape } from "../../launch.js";
import { entry } from "../../maps.js";
import type { ArgumentInfo, KernelInfo } from "../../program.js";
import type { Target } from "../../target.js";

/** The least power of two that overflows a `half`. */
const PAST_HALF = 65536;
const SUFFIXES: Readonly<Record<string, string>> = { f32: "f", i32: "i", u32: "ui" };

const clamped = (b: Builder, value: Value, least: number, greatest: number): Value =>
  b.intrinsic("clamp", [value, b.constant(value.type, least), b.constant(value.type, greatest)]);

class BoundImage {
  readonly format: PixelFormat;
  private readonly kind: ImageKind;
  private readonly texture: Texture;
  /** Set when writes go through a buffer. */
  private readonly pixels: Value | undefined;

  constructor(
    readonly info: ArgumentInfo,
    private readonly index: number,
    readonly shape: ImageShape,
    private readonly target: Target,
  ) {
    const { name, readOnly } = info;
    this.format = pixelFormat(shape.order, shape.channelType);
    this.kind = imageKind(info.type);
    const wgslType = readOnly
      ? `texture_${this.kind.texture}<${this.format.sampled}>`
      : `texture_storage_${this.kind.texture}<${this.format.gpuFormat}, write>`;
    this.texture = { name, argument: index, wgslType };
    const throughBuffer = !readOnly && (shape.throughBuffer || !this.format.storable);
    this.pixels = throughBuffer ? addressOf({ name, space: "global", size: 0, align: 16, argument: index }) : undefined;
  }

  size(b: Builder, axis: number): Value {
    if (this.pixels) {
      const word = { kind: "imageSize", index: this.index, dimension: axis } as const;
      return b.paramWord(word, `${this.info.name}_${["width", "height", "depth"][axis]}`);
    }
    const { texture } = this.kind;
    if (texture === "2d_array" && axis === 2) return this.call(b, "textureNumLayers", U32, []);
    return b.extract(this.call(b, "textureDimensions", typeOf("u32", texture === "3d" ? 3 : 2), []), axis);
  }

  load(b: Builder, inside: Value, coordinates: readonly Value[]): Value {
    const { sampled, texel, channels, range } = this.format;
    const type = typeOf(texel, 4);
    const raw = this.call(b, "textureLoad", typeOf(sampled, 4), [...this.address(b, coordinates), constant(I32, 0)]);
    // Missing channels read as 0, and a missing alpha as 1.
    const blank = [0, 0, 0, Number(channels.length < 4)].map((lane) => constant(typeOf(texel), lane));
    let value = raw;
    if (sampled !== texel && range) {
      // The product is exactly 1 at the greatest value, which a device's division need not be.
      const scaled = b.binary("mul", b.convert(raw, type), 1 / range[1]);
      const lanes = b.lanes(b.intrinsic("max", [scaled, b.constant(type, -1)]));
      value = b.construct(lanes.map((lane, i) => (i < channels.length ? lane : blank[i])));
    }
    return b.select(inside, value, b.construct(blank));
  }

  store(b: Builder, texel: Value, coordinates: readonly Value[]): void {
    if (this.pixels) this.storeInBuffer(b, this.pixels, texel, coordinates);
    else this.call(b, "textureStore", VOID, [...this.address(b, coordinates), this.forTexture(b, texel)]);
  }

  private forTexture(b: Builder, texel: Value): Value {
    const { sampled, stored } = this.format;
    if (sampled !== "f32") return this.toIntegers(b, texel);
    // WGSL leaves overflow to the device, and SwiftShader makes NaN of anything larger than this.
    if (stored !== "f16" || !this.target.quirks.halfOverflowIsNan) return texel;
    return b.select(isNan(b, texel), texel, clamped(b, texel, -PAST_HALF, PAST_HALF));
  }

  private storeInBuffer(b: Builder, pixels: Value, texel: Value, coordinates: readonly Value[]): void {
    const { channels, pixelBytes, stored, range } = this.format;
    const value = range ? this.toIntegers(b, texel) : texel;
    const pixel = b.construct(channels.map((channel) => b.convert(b.extract(value, channel), typeOf(stored))));
    const at = coordinates.map((each) => b.convert(each, U32));
    const sizes = at.map((_, axis) => this.size(b, axis));
    const inside = at.map((each, axis) => b.compare("lt", each, sizes[axis])).reduce((x, y) => b.binary("and", x, y));
    const rowUnit = ROW_ALIGNMENT / pixelBytes;
    sizes[0] = b.binary("and", b.binary("add", sizes[0], rowUnit - 1), -rowUnit);
    const index = at.reduceRight((outer, each, axis) => b.binary("add", b.binary("mul", outer, sizes[axis]), each));
    b.if(inside, () => b.store(b.offset(pixels, index, pixelBytes), pixel, pixelBytes));
  }

  /** Scales and rounds a normalized value, and saturates any value to the channel's range. NaN becomes 0. */
  private toIntegers(b: Builder, texel: Value): Value {
    const { range: [least, greatest] = [0, 0], normalized } = this.format;
    if (!normalized) return greatest > 0xffff ? texel : clamped(b, texel, least, greatest);
    const number = b.select(isNan(b, texel), b.constant(texel.type, 0), texel);
    const scaled = b.intrinsic("round", [clamped(b, b.binary("mul", number, greatest), least, greatest)]);
    return b.convert(scaled, typeOf(least < 0 ? "i32" : "u32", 4));
  }

  private address(b: Builder, coordinates: readonly Value[]): Value[] {
    const [x, y = constant(I32, 0), z] = coordinates;
    return this.kind.texture === "3d" ? [b.construct([x, y, z])] : [b.construct([x, y]), ...coordinates.slice(2)];
  }

  private call(b: Builder, fn: string, type: Type, args: readonly Value[]): Value {
    return b.emit({ op: "texture", type, args, texture: this.texture, fn });
  }
}

/** Throws unless the image allows this read or write of a texel. */
function checkAccess(kernel: KernelInfo, { at, fn }: InstrOf<"image">, image: BoundImage, texel: Type): void {
  const { format, info, shape } = image;
  const verb = fn === "load" ? "read" : "write";
  const subject = `kernel '${kernel.name}': ${verb}_image${SUFFIXES[texel.kind]} cannot ${verb} '${info.name}'`;
  if ((verb === "read") !== info.readOnly) {
    const access = info.readOnly ? "read-only" : "also writable";
    throw refusal(at, `${subject}, which is ${access}. Pass one image to read from and another to write to.`);
  }
  if (texel.kind === format.texel) return;
  throw new CLError(
    "CL_IMAGE_FORMAT_MISMATCH",
    `${at ? `${at.file}:${at.line}:${at.column}: ` : ""}${subject}, whose channel type is ${shape.channelType}. ` +
      `Call ${verb}_image${SUFFIXES[format.texel]}, or pass an image of another type.`,
  );
}

export function lowerImages(func: Func, kernel: KernelInfo, launch: LaunchShape, target: Target): Func {
  if (!contains(func.body, ({ op }) => op === "image")) return func;
  const images = new Map<number, BoundImage>();
  const imageAt = (index: number): BoundImage =>
    entry(images, index, () => new BoundImage(kernel.args[index], index, launch.args[index] as ImageShape, target));

  return rewrite(func, (b, instr, [subject, first, ...coordinates]) => {
    if (instr.op !== "image") return undefined;
    if (subject.op !== "param") {
      const advice = "an image cannot be chosen at run time. Branch around the calls instead.";
      throw refusal(instr.at, `kernel '${kernel.name}': ${advice}`);
    }
    const image = imageAt(subject.index);
    switch (instr.fn) {
      case "order":
        return constant(I32, image.format.orderCode);
      case "type":
        return constant(I32, image.format.typeCode);
      case "size":
        return b.convert(image.size(b, Number((first as InstrOf<"const">).value)), I32);
      case "load":
        checkAccess(kernel, instr, image, instr.type);
        return image.load(b, first, coordinates);
      default:
        checkAccess(kernel, instr, image, first.type);
        image.store(b, first, coordinates);
        return null;
    }
  });
}
