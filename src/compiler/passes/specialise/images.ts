// Replaces `image` instructions with texture calls, or with stores to a buffer for an image that is written through one.
//
// In: a fully inlined kernel, so that each instruction's image is a parameter. Out: no `image` instructions.

import { CLError } from "../../errors.js";
import { type ImageKind, imageKind, type PixelFormat, pixelFormat, ROW_ALIGNMENT } from "../../image-formats.js";
import { addressOf, type Builder, constant } from "../../ir/builder.js";
import type { Func, InstrOf, Texture, Value } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { F32, I32, type Type, typeOf, U32, VOID } from "../../ir/types.js";
import { contains } from "../../ir/walk.js";
import type { ImageShape, LaunchShape } from "../../launch.js";
import { entry } from "../../maps.js";
import type { ArgumentInfo, KernelInfo } from "../../program.js";

const SUFFIXES: Readonly<Record<string, string>> = { f32: "f", i32: "i", u32: "ui" };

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
    const { pixels, format } = this;
    if (!pixels) {
      const value = format.sampled === "f32" ? texel : this.toIntegers(b, texel);
      this.call(b, "textureStore", VOID, [...this.address(b, coordinates), value]);
      return;
    }
    const { channels, pixelBytes, stored, range } = format;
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
    const limit = (value: Value): Value =>
      b.intrinsic("clamp", [value, b.constant(value.type, least), b.constant(value.type, greatest)]);
    if (!normalized) return greatest > 0xffff ? texel : limit(texel);
    const magnitude = b.binary("and", b.bitcast(texel, typeOf("u32", 4)), 0x7fffffff);
    const number = b.select(b.compare("gt", magnitude, 0x7f800000), b.constant(texel.type, 0), texel);
    const scaled = b.intrinsic("round", [limit(b.binary("mul", number, b.splat(constant(F32, greatest), 4)))]);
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

export function lowerImages(func: Func, kernel: KernelInfo, launch: LaunchShape): Func {
  if (!contains(func.body, ({ op }) => op === "image")) return func;
  const images = new Map<number, BoundImage>();

  function where({ at }: InstrOf<"image">): string {
    return `${at ? `${at.file}:${at.line}:${at.column}: ` : ""}kernel '${kernel.name}'`;
  }

  function imageOf(instr: InstrOf<"image">, value: Value): BoundImage {
    if (value.op !== "param") {
      const message = `${where(instr)}: an image cannot be chosen at run time. Branch around the calls instead.`;
      throw new CLError("CL_BUILD_PROGRAM_FAILURE", message);
    }
    const { index } = value;
    return entry(images, index, () => new BoundImage(kernel.args[index], index, launch.args[index] as ImageShape));
  }

  function checkAccess(
    instr: InstrOf<"image">,
    { format, info, shape }: BoundImage,
    verb: string,
    { kind }: Type,
  ): void {
    const subject = `${where(instr)}: ${verb}_image${SUFFIXES[kind]} cannot ${verb} '${info.name}'`;
    if ((verb === "read") !== info.readOnly) {
      const access = info.readOnly ? "read-only" : "also writable";
      const message = `${subject}, which is ${access}. Pass one image to read from and another to write to.`;
      throw new CLError("CL_BUILD_PROGRAM_FAILURE", message);
    }
    if (kind === format.texel) return;
    throw new CLError(
      "CL_IMAGE_FORMAT_MISMATCH",
      `${subject}, whose channel type is ${shape.channelType}. Call ${verb}_image${SUFFIXES[format.texel]}, ` +
        "or pass an image of another type.",
    );
  }

  return rewrite(func, (b, instr, [subject, first, ...coordinates]) => {
    if (instr.op !== "image") return undefined;
    const image = imageOf(instr, subject);
    switch (instr.fn) {
      case "order":
        return constant(I32, image.format.orderCode);
      case "type":
        return constant(I32, image.format.typeCode);
      case "size":
        return b.convert(image.size(b, Number((first as InstrOf<"const">).value)), I32);
      case "load":
        checkAccess(instr, image, "read", instr.type);
        return image.load(b, first, coordinates);
      default:
        checkAccess(instr, image, "write", first.type);
        image.store(b, first, coordinates);
        return null;
    }
  });
}
