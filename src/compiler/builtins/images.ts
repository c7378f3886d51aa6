// The image built-ins. WebGPU's samplers have no border and cannot filter every format, so sampling is done in code.
//
// What remains are `image` instructions, which `passes/specialise/images.ts` replaces once the formats are known:
// `size` [image, axis], `order`, `type`, `load` [image, inside, ...coordinates] and
// `store` [image, texel, ...coordinates].

import { type ImageKind, imageKind, SAMPLER_BITS } from "../image-formats.js";
import { type Builder, constant, u32 } from "../ir/builder.js";
import type { Value } from "../ir/nodes.js";
import { F32, I32, isFloat, type Type, typeOf, U32, VOID } from "../ir/types.js";
import { libraryFunction } from "./library.js";
import type { Expander, Expanders, Site } from "./site.js";

const ADDRESSING_MASK = 14;
const { NONE, CLAMP, CLAMP_TO_EDGE } = SAMPLER_BITS.addressing;

const hasAddressing = (b: Builder, sampler: Value, mode: number): Value =>
  b.compare("eq", b.binary("and", sampler, ADDRESSING_MASK), mode);

const kindOf = ({ signature }: Site): ImageKind => imageKind(signature.split(",")[0]);

const operate = ({ b, at }: Site, fn: string, type: Type, ...args: Value[]): Value =>
  b.emit({ op: "image", type, args, fn, at });

const sizeOf = (site: Site, image: Value, axis: number): Value => operate(site, "size", I32, image, u32(axis));

/** Halves travel as floats. */
const texelType = (type: Type): Type => (type.kind === "f16" ? typeOf("f32", 4) : type);

/** The lanes of a coordinate that mean something, the layer being the last. */
function coordinatesOf(site: Site, coordinate: Value): Value[] {
  const { axes, layered } = kindOf(site);
  return site.b.lanes(coordinate).slice(0, axes + Number(layered));
}

/** One read through a sampler. */
class Sample {
  private readonly type: Type;
  private readonly sizes: readonly Value[];
  /** In texels, for each axis that the sampler acts on. */
  private readonly positions: readonly Value[];
  /** The layer's index, or nothing for an image that is no array. */
  private readonly layer: readonly Value[];

  constructor(
    private readonly site: Site,
    private readonly image: Value,
    private readonly sampler: Value,
    coordinate: Value,
  ) {
    const { axes } = kindOf(site);
    const given = coordinatesOf(site, coordinate);
    const toEdge = u32(CLAMP_TO_EDGE);
    this.type = texelType(site.type);
    this.sizes = given.map((_, axis) => sizeOf(site, image, axis));
    this.positions = given
      .slice(0, axes)
      .map((value, axis) => (isFloat(value.type) ? this.onAxis("__texel_position", value, axis) : value));
    this.layer = given
      .slice(axes)
      .map((value) => this.onAxis("__texel_index", this.whole("round", value), axes, toEdge));
  }

  read(): Value {
    const { b } = this.site;
    if (!isFloat(this.positions[0].type) || !isFloat(this.type)) return this.nearest();
    const isLinear = b.compare("ne", b.binary("and", this.sampler, SAMPLER_BITS.filter.LINEAR), 0);
    if (isLinear.op === "const") return isLinear.value ? this.linear() : this.nearest();
    const texel = { name: "texel", type: this.type };
    b.if(
      isLinear,
      () => b.set(texel, this.linear()),
      () => b.set(texel, this.nearest()),
    );
    return b.get(texel);
  }

  private nearest(): Value {
    return this.load(this.positions.map((at, axis) => this.onAxis("__texel_index", this.whole("floor", at), axis)));
  }

  private linear(): Value {
    const { b } = this.site;
    const taps = this.positions.map((at, axis) => {
      const centred = b.binary("sub", at, 0.5);
      const below = b.intrinsic("floor", [centred]);
      const first = b.convert(below, I32);
      const indices = [first, b.binary("add", first, 1)].map((index) => this.onAxis("__texel_index", index, axis));
      const fraction = b.binary("sub", centred, below);
      return { indices, weights: [b.binary("sub", constant(F32, 1), fraction), fraction] };
    });
    const blend = (chosen: readonly Value[]): Value => {
      if (chosen.length === taps.length) return this.load(chosen);
      const { indices, weights } = taps[chosen.length];
      const [low, high] = indices.map((index, i) => b.binary("mul", b.splat(weights[i], 4), blend([...chosen, index])));
      return b.binary("add", low, high);
    };
    return blend([]);
  }

  private load(indices: readonly Value[]): Value {
    const { b } = this.site;
    const noBorder = b.not(hasAddressing(b, this.sampler, CLAMP));
    const inside = indices
      .map((index, axis) => b.compare("lt", b.convert(index, U32), b.convert(this.sizes[axis], U32)))
      .reduce((all, each) => b.binary("and", all, each));
    const isTexel = b.binary("or", noBorder, inside);
    return operate(this.site, "load", this.type, this.image, isTexel, ...indices, ...this.layer);
  }

  /** Rounds a coordinate with this WGSL function, unless it is an integer already. */
  private whole(fn: string, value: Value): Value {
    const { b } = this.site;
    return isFloat(value.type) ? b.convert(b.intrinsic(fn, [value]), I32) : value;
  }

  private onAxis(helper: string, value: Value, axis: number, sampler = this.sampler): Value {
    return this.site.b.call(libraryFunction(helper), [value, this.sizes[axis], sampler], this.site.at);
  }
}

/** With integer coordinates, NVIDIA's driver gives the border wherever the specification defines no result. */
function samplerFor({ b }: Site, coordinate: Value, sampler: Value): Value {
  if (isFloat(coordinate.type)) return sampler;
  return b.select(hasAddressing(b, sampler, CLAMP_TO_EDGE), u32(CLAMP_TO_EDGE), CLAMP);
}

const read: Expander = (site, image, ...args) => {
  const [sampler, coordinate] = args.length === 1 ? [u32(NONE), ...args] : args;
  return site.b.convert(new Sample(site, image, samplerFor(site, coordinate, sampler), coordinate).read(), site.type);
};

const write: Expander = (site, image, coordinate, texel) =>
  operate(site, "store", VOID, image, site.b.convert(texel, texelType(texel.type)), ...coordinatesOf(site, coordinate));

export const IMAGES: Expanders = {
  read_imagef: read,
  read_imageh: read,
  read_imagei: read,
  read_imageui: read,
  write_imagef: write,
  write_imageh: write,
  write_imagei: write,
  write_imageui: write,
  get_image_channel_order: (site, image) => operate(site, "order", I32, image),
  get_image_channel_data_type: (site, image) => operate(site, "type", I32, image),
  get_image_width: (site, image) => sizeOf(site, image, 0),
  get_image_height: (site, image) => sizeOf(site, image, 1),
  get_image_depth: (site, image) => sizeOf(site, image, 2),
  get_image_array_size: (site, image) => site.b.convert(sizeOf(site, image, kindOf(site).axes), U32),
  get_image_dim(site, image) {
    const { axes } = kindOf(site);
    const lane = (axis: number): Value => (axis < axes ? sizeOf(site, image, axis) : constant(I32, 0));
    return site.b.construct([0, 1, 2, 3].slice(0, site.type.lanes).map(lane));
  },
};
