// Converts between the colours that a kernel reads and writes, and the pixels that a texture or a buffer holds.

import { isNan } from "../../builtins/relational.js";
import { ABSENT, type PixelFormat } from "../../image-formats.js";
import { type Builder, constant } from "../../ir/builder.js";
import type { Value } from "../../ir/nodes.js";
import { F32, isFloat, typeOf } from "../../ir/types.js";
import type { Quirks } from "../../target.js";

/** The least power of two that overflows a `half`. */
const PAST_HALF = 65536;
const ALPHA = 3;

/** What lies outside the image, and what stands for the channels that an order lacks. */
export const borderOf = ({ texel, reads }: PixelFormat): Value[] =>
  [0, 0, 0, Number(reads[ALPHA] === ABSENT)].map((lane) => constant(typeOf(texel), lane));

const clamped = (b: Builder, value: Value, least: number, greatest: number): Value =>
  b.intrinsic("clamp", [value, b.constant(value.type, least), b.constant(value.type, greatest)]);

const power = (b: Builder, base: Value, exponent: number): Value => b.intrinsic("pow", [base, constant(F32, exponent)]);

function fromSrgb(b: Builder, level: Value): Value {
  const curved = power(b, b.binary("mul", b.binary("add", level, 0.055), 1 / 1.055), 2.4);
  const linear = b.select(b.compare("le", level, 0.04045), b.binary("mul", level, 1 / 12.92), curved);
  return b.select(b.compare("lt", level, 1), linear, constant(F32, 1));
}

function toSrgb(b: Builder, given: Value): Value {
  const linear = clamped(b, b.select(isNan(b, given), constant(F32, 0), given), 0, 1);
  const curved = b.binary("sub", b.binary("mul", power(b, linear, 1 / 2.4), 1.055), 0.055);
  return b.select(b.compare("lt", linear, 0.0031308), b.binary("mul", linear, 12.92), curved);
}

/** Scales, saturates and rounds. NaN becomes 0. */
function toLevel(b: Builder, fraction: Value, least: number, greatest: number): Value {
  const number = b.select(isNan(b, fraction), constant(F32, 0), fraction);
  const scaled = b.intrinsic("round", [clamped(b, b.binary("mul", number, greatest), least, greatest)]);
  return b.convert(scaled, typeOf(least < 0 ? "i32" : "u32"));
}

export class Texels {
  constructor(
    readonly format: PixelFormat,
    private readonly quirks: Quirks,
  ) {}

  fromTexture(b: Builder, texel: Value): Value {
    const { holdsColours, channels, values, srgb, sampled } = this.format;
    if (holdsColours && !srgb && sampled === this.format.texel) return texel;
    const lanes = b.lanes(texel);
    return this.decode(b, holdsColours ? channels.map((lane) => lanes[lane]) : lanes.slice(0, values));
  }

  fromBuffer(b: Builder, pixel: Value): Value {
    const wide = typeOf(`${this.format.stored[0] as "f" | "i" | "u"}32`);
    return this.decode(
      b,
      b.lanes(pixel).map((value) => b.convert(value, wide)),
    );
  }

  /** A format that a shader can store has its channels in the texture's order. */
  forTexture(b: Builder, colour: Value): Value {
    const { sampled, stored } = this.format;
    const values = sampled === "f32" ? this.channelsOf(b, colour) : this.encode(b, colour);
    const texel = b.construct([0, 1, 2, 3].map((lane) => values[lane] ?? constant(typeOf(sampled), 0)));
    // WGSL leaves overflow to the device.
    if (stored !== "f16" || !this.quirks.halfOverflowIsNan) return texel;
    return b.select(isNan(b, texel), texel, clamped(b, texel, -PAST_HALF, PAST_HALF));
  }

  forBuffer(b: Builder, colour: Value): Value {
    return b.construct(this.encode(b, colour).map((value) => b.convert(value, typeOf(this.format.stored))));
  }

  /** From a pixel's values, in 32 bits each, to a colour. A texture may have made fractions of them already. */
  private decode(b: Builder, values: readonly Value[]): Value {
    const { reads, srgb } = this.format;
    const channels = isFloat(values[0].type) ? values : this.normalise(b, values);
    const border = borderOf(this.format);
    const lanes = reads.map((channel, lane) => (channel === ABSENT ? border[lane] : channels[channel]));
    return b.construct(lanes.map((value, lane) => (srgb && lane !== ALPHA ? fromSrgb(b, value) : value)));
  }

  private normalise(b: Builder, levels: readonly Value[]): readonly Value[] {
    const { range: [least, most] = [0, 0], normalized, fields } = this.format;
    if (!normalized) return levels;
    // The product is exactly 1 at the greatest value, which a device's division need not be.
    const fraction = (level: Value, greatest: number): Value => b.binary("mul", b.convert(level, F32), 1 / greatest);
    if (fields) {
      return fields.map(({ shift, greatest }) =>
        fraction(b.binary("and", b.binary("shr", levels[0], shift), greatest), greatest),
      );
    }
    const fractions = levels.map((level) => fraction(level, most));
    return least < 0 ? fractions.map((each) => b.intrinsic("max", [each, constant(F32, -1)])) : fractions;
  }

  private channelsOf(b: Builder, colour: Value): Value[] {
    const { channels, srgb } = this.format;
    return channels.map((lane) => {
      const value = b.extract(colour, lane);
      return srgb && lane !== ALPHA ? toSrgb(b, value) : value;
    });
  }

  /** From a colour to a pixel's values, in 32 bits each and within the stored kind's range. */
  private encode(b: Builder, colour: Value): Value[] {
    const { range, normalized, fields } = this.format;
    const channels = this.channelsOf(b, colour);
    if (fields) {
      const parts = fields.map(({ shift, greatest }, channel) =>
        b.binary("shl", toLevel(b, channels[channel], 0, greatest), shift),
      );
      return [parts.reduce((all, part) => b.binary("or", all, part))];
    }
    if (!range || range[1] > 0xffff) return channels;
    return channels.map((value) => (normalized ? toLevel(b, value, ...range) : clamped(b, value, ...range)));
  }
}
