// Replaces `image` instructions with texture calls, or with loads and stores for an image whose pixels are in a buffer.
//
// Each instruction's image must be one of the kernel's parameters.

import { CLError, refusal } from "../../errors.js";
import { type ImageKind, imageKind, type PixelFormat, pixelFormat, ROW_ALIGNMENT } from "../../image-formats.js";
import { addressOf, type Builder, constant } from "../../ir/builder.js";
import type { Func, InstrOf, Texture, Value } from "../../ir/nodes.js";
import { mapWithProcedures, withProcedures } from "../../ir/procedures.js";
import { rewrite, type Visitor } from "../../ir/rewrite.js";
import { I32, type Type, typeOf, U32, VOID } from "../../ir/types.js";
import { contains, walk } from "../../ir/walk.js";
import type { ImageShape, LaunchShape } from "../../launch.js";
import { entry } from "../../maps.js";
import type { ArgumentInfo, KernelInfo } from "../../program.js";
import type { Target } from "../../target.js";
import { bindImageArguments } from "../calls/image-arguments.js";
import { borderOf, Texels } from "./texels.js";

const SUFFIXES: Readonly<Record<string, string>> = { f32: "f", i32: "i", u32: "ui" };

/** An image argument of one launch. */
interface BoundImage {
  size(b: Builder, axis: number): Value;
  load(b: Builder, coordinates: readonly Value[]): Value;
  store(b: Builder, colour: Value, coordinates: readonly Value[]): void;
}

class TextureImage implements BoundImage {
  private readonly kind: ImageKind;
  private readonly texture: Texture;

  constructor(
    { name, type, readOnly }: ArgumentInfo,
    index: number,
    private readonly texels: Texels,
  ) {
    const { sampled, gpuFormat } = texels.format;
    this.kind = imageKind(type);
    const wgslType = readOnly
      ? `texture_${this.kind.texture}<${sampled}>`
      : `texture_storage_${this.kind.texture}<${gpuFormat}, write>`;
    this.texture = { name, argument: index, wgslType };
  }

  size(b: Builder, axis: number): Value {
    const { texture } = this.kind;
    if (texture === "2d_array" && axis === 2) return this.call(b, "textureNumLayers", U32, []);
    return b.extract(this.call(b, "textureDimensions", typeOf("u32", texture === "3d" ? 3 : 2), []), axis);
  }

  load(b: Builder, coordinates: readonly Value[]): Value {
    const type = typeOf(this.texels.format.sampled, 4);
    const texel = this.call(b, "textureLoad", type, [...this.address(b, coordinates), constant(I32, 0)]);
    return this.texels.fromTexture(b, texel);
  }

  store(b: Builder, colour: Value, coordinates: readonly Value[]): void {
    this.call(b, "textureStore", VOID, [...this.address(b, coordinates), this.texels.forTexture(b, colour)]);
  }

  private address(b: Builder, coordinates: readonly Value[]): Value[] {
    const [x, y = constant(I32, 0), z] = coordinates;
    return this.kind.texture === "3d" ? [b.construct([x, y, z])] : [b.construct([x, y]), ...coordinates.slice(2)];
  }

  private call(b: Builder, fn: string, type: Type, args: readonly Value[]): Value {
    return b.emit({ op: "texture", type, args, texture: this.texture, fn });
  }
}

/** A view of the user's buffer, or the padded copy that the runtime makes of a texture for one launch. */
class BufferedImage implements BoundImage {
  private readonly pixels: Value;

  constructor(
    private readonly name: string,
    private readonly index: number,
    private readonly isView: boolean,
    private readonly texels: Texels,
  ) {
    this.pixels = addressOf({ name, space: "global", size: 0, align: 16, argument: index });
  }

  size(b: Builder, axis: number): Value {
    const { name, index } = this;
    if (!this.isView) {
      return b.paramWord(
        { kind: "imageSize", index, dimension: axis },
        `${name}_${["width", "height", "depth"][axis]}`,
      );
    }
    return b.binary("div", b.paramWord({ kind: "bufferSize", index }, `${name}_bytes`), this.texels.format.pixelBytes);
  }

  /** What lies outside the image is read too, and the caller puts the border in its place. */
  load(b: Builder, coordinates: readonly Value[]): Value {
    const { stored, values, pixelBytes } = this.texels.format;
    return this.texels.fromBuffer(b, b.load(typeOf(stored, values), this.pointerTo(b, coordinates), pixelBytes));
  }

  store(b: Builder, colour: Value, coordinates: readonly Value[]): void {
    const pixel = this.texels.forBuffer(b, colour);
    const inside = coordinates
      .map((each, axis) => b.compare("lt", b.convert(each, U32), this.size(b, axis)))
      .reduce((all, each) => b.binary("and", all, each));
    b.if(inside, () => b.store(this.pointerTo(b, coordinates), pixel, this.texels.format.pixelBytes));
  }

  private pointerTo(b: Builder, coordinates: readonly Value[]): Value {
    const { pixelBytes } = this.texels.format;
    const rowUnit = ROW_ALIGNMENT / pixelBytes;
    const pitch = (axis: number): Value =>
      axis > 0 ? this.size(b, axis) : b.binary("and", b.binary("add", this.size(b, 0), rowUnit - 1), -rowUnit);
    const index = coordinates
      .map((each) => b.convert(each, U32))
      .reduceRight((outer, each, axis) => b.binary("add", b.binary("mul", outer, pitch(axis)), each));
    return b.offset(this.pixels, index, pixelBytes);
  }
}

/** Throws unless the image allows this read or write of a texel. */
function checkAccess(
  kernel: KernelInfo,
  { at, fn }: InstrOf<"image">,
  info: ArgumentInfo,
  shape: ImageShape,
  texel: Type,
): void {
  const format = pixelFormat(shape.order, shape.channelType);
  const verb = fn === "load" ? "read" : "write";
  const subject = `kernel '${kernel.name}': ${verb}_image${SUFFIXES[texel.kind]} cannot ${verb} '${info.name}'`;
  if (verb === "write" && info.readOnly) {
    throw refusal(at, `${subject}, which is read-only. Declare it write_only or read_write.`);
  }
  if (texel.kind === format.texel) return;
  throw new CLError(
    "CL_IMAGE_FORMAT_MISMATCH",
    `${at ? `${at.file}:${at.line}:${at.column}: ` : ""}${subject}, whose channel type is ${shape.channelType}. ` +
      `Call ${verb}_image${SUFFIXES[format.texel]}, or pass an image of another type.`,
  );
}

export function lowerImages(start: Func, kernel: KernelInfo, launch: LaunchShape, target: Target): Func {
  const root = bindImageArguments(start, target);
  const read = new Set<number>();
  walk(
    withProcedures(root).flatMap(({ body }) => body),
    (instr) => {
      if (instr.op === "image" && instr.fn === "load" && instr.args[0].op === "param") read.add(instr.args[0].index);
    },
  );
  const bind = (index: number, shape: ImageShape, format: PixelFormat): BoundImage => {
    const info = kernel.args[index];
    const texels = new Texels(format, target.quirks);
    // WebGPU can both read and write a texture in only three formats, so such an image is copied too.
    const isCopied = !info.readOnly && (shape.throughBuffer || !format.storable || read.has(index));
    return shape.view || isCopied
      ? new BufferedImage(info.name, index, shape.view !== undefined, texels)
      : new TextureImage(info, index, texels);
  };
  const images = new Map<number, BoundImage>();

  const lower: Visitor = (b, instr, [subject, first, ...coordinates]) => {
    if (instr.op !== "image") return undefined;
    if (subject.op !== "param") {
      const advice = "an image cannot be chosen at run time. Branch around the calls instead.";
      throw refusal(instr.at, `kernel '${kernel.name}': ${advice}`);
    }
    const { index } = subject;
    const shape = launch.args[index] as ImageShape;
    const format = pixelFormat(shape.order, shape.channelType);
    const image = entry(images, index, () => bind(index, shape, format));
    switch (instr.fn) {
      case "order":
        return constant(I32, format.orderCode);
      case "type":
        return constant(I32, format.typeCode);
      case "size":
        return b.convert(image.size(b, Number((first as InstrOf<"const">).value)), I32);
      case "load":
        checkAccess(kernel, instr, kernel.args[index], shape, instr.type);
        return b.select(first, image.load(b, coordinates), b.construct(borderOf(format)));
      default:
        checkAccess(kernel, instr, kernel.args[index], shape, first.type);
        image.store(b, first, coordinates);
        return null;
    }
  };
  return mapWithProcedures(root, (func) =>
    contains(func.body, ({ op }) => op === "image") ? rewrite(func, lower) : func,
  );
}
