// The image built-ins. WebGPU's samplers have no border and cannot filter every format, so sampling is done in code.
//
// What remains are `image` instructions, which `passes/images.ts` replaces once the formats are known:
// `size` [image, axis], `order`, `type`, `load` [image, inside, ...coordinates] and `store` [image, texel, ...coordinates].

import { imageKind, SAMPLER_BITS } from "../image-formats.js";
import { type Builder, constant, TRUE, u32 } from "../ir/builder.js";
import type { BuiltinCall, Value } from "../ir/nodes.js";
import { F32, I32, type Type, typeOf, U32, VOID } from "../ir/types.js";
import { libraryFunction } from "./library.js";

const ADDRESSING_MASK = 14;

/** Halves travel as floats. */
const texelType = (type: Type): Type => (type.kind === "f16" ? typeOf("f32", 4) : type);

class ImageCall {
  readonly axes: number;
  readonly layered: boolean;

  constructor(
    private readonly b: Builder,
    private readonly call: BuiltinCall,
    private readonly image: Value,
  ) {
    ({ axes: this.axes, layered: this.layered } = imageKind(call.signature.split(",")[0]));
  }

  operate(fn: string, type: Type, ...args: Value[]): Value {
    return this.b.emit({ op: "image", type, args: [this.image, ...args], fn, at: this.call.at });
  }

  size(axis: number): Value {
    return this.operate("size", I32, u32(axis));
  }

  /** The lanes of a coordinate that mean something, the layer being the last. */
  coordinates(coordinate: Value): Value[] {
    return this.b.lanes(coordinate).slice(0, this.axes + Number(this.layered));
  }

  sample(type: Type, sampler: Value, coordinate: Value): Value {
    const { b, axes } = this;
    const given = this.coordinates(coordinate);
    const sizes = given.map((_, axis) => this.size(axis));
    const isFloat = coordinate.type.kind === "f32";
    const onAxis = (name: string, value: Value, axis: number, bits = sampler): Value =>
      b.call(libraryFunction(name), [value, sizes[axis], bits], this.call.at);
    const toIndex = (fn: string, value: Value): Value => (isFloat ? b.convert(b.intrinsic(fn, [value]), I32) : value);

    const positions = given
      .slice(0, axes)
      .map((value, axis) => (isFloat ? onAxis("__texel_position", value, axis) : value));
    const toEdge = u32(SAMPLER_BITS.addressing.CLAMP_TO_EDGE);
    const layer = given.slice(axes).map((value) => onAxis("__texel_index", toIndex("round", value), axes, toEdge));
    const hasBorder = b.compare("eq", b.binary("and", sampler, ADDRESSING_MASK), SAMPLER_BITS.addressing.CLAMP);
    const load = (indices: readonly Value[]): Value => {
      const inside = indices
        .map((index, axis) => b.compare("lt", b.convert(index, U32), b.convert(sizes[axis], U32)))
        .reduce((all, each) => b.binary("and", all, each));
      return this.operate("load", type, b.binary("or", b.not(hasBorder), inside), ...indices, ...layer);
    };

    const nearest = (): Value => load(positions.map((at, axis) => onAxis("__texel_index", toIndex("floor", at), axis)));
    const linear = (): Value => {
      const taps = positions.map((at, axis) => {
        const centred = b.binary("sub", at, 0.5);
        const below = b.intrinsic("floor", [centred]);
        const indices = [0, 1].map((step) =>
          onAxis("__texel_index", b.binary("add", b.convert(below, I32), step), axis),
        );
        const fraction = b.binary("sub", centred, below);
        return { indices, weights: [b.binary("sub", constant(F32, 1), fraction), fraction] };
      });
      const blend = (chosen: readonly Value[]): Value => {
        if (chosen.length === axes) return load(chosen);
        const { indices, weights } = taps[chosen.length];
        const [low, high] = indices.map((index, i) =>
          b.binary("mul", b.splat(weights[i], 4), blend([...chosen, index])),
        );
        return b.binary("add", low, high);
      };
      return blend([]);
    };

    if (!isFloat || type.kind !== "f32") return nearest();
    const isLinear = b.compare("ne", b.binary("and", sampler, SAMPLER_BITS.filter.LINEAR), 0);
    if (isLinear.op === "const") return isLinear.value ? linear() : nearest();
    const texel = { name: "texel", type };
    b.if(
      isLinear,
      () => b.set(texel, linear()),
      () => b.set(texel, nearest()),
    );
    return b.get(texel);
  }
}

export function expandImageBuiltin(b: Builder, call: BuiltinCall, [image, ...args]: readonly Value[]): Value {
  const site = new ImageCall(b, call, image);
  if (call.fn.startsWith("write_image")) {
    const [coordinate, texel] = args;
    return site.operate("store", VOID, b.convert(texel, texelType(texel.type)), ...site.coordinates(coordinate));
  }
  if (call.fn.startsWith("read_image")) {
    const type = texelType(call.type);
    const texel =
      args.length === 1
        ? site.operate("load", type, TRUE, ...site.coordinates(args[0]))
        : site.sample(type, args[0], args[1]);
    return b.convert(texel, call.type);
  }
  switch (call.fn) {
    case "get_image_channel_order":
      return site.operate("order", I32);
    case "get_image_channel_data_type":
      return site.operate("type", I32);
    case "get_image_array_size":
      return b.convert(site.size(site.axes), call.type);
    case "get_image_dim":
      return b.construct([site.size(0), site.size(1), ...(site.axes === 3 ? [site.size(2), constant(I32, 0)] : [])]);
    default:
      return site.size(["get_image_width", "get_image_height", "get_image_depth"].indexOf(call.fn));
  }
}
