// Image formats and kinds, as both the compiler and the runtime see them.

import { laneBytes, type ScalarKind, typeOf } from "./ir/types.js";

/** A sampler is these bits, as the `CLK_*` macros give them. */
export const SAMPLER_BITS = {
  normalizedCoords: 1,
  addressing: { NONE: 0, CLAMP_TO_EDGE: 2, CLAMP: 4, REPEAT: 6, MIRRORED_REPEAT: 8 },
  filter: { NEAREST: 0x10, LINEAR: 0x20 },
} as const;

interface ChannelOrder {
  /** Its `CLK_*` value. */
  readonly code: number;
  /** Which of red, green, blue and alpha each channel holds. */
  readonly channels: readonly number[];
  /** The channel that red, green, blue and alpha are each read from, where that does not follow from `channels`. */
  readonly reads?: readonly number[];
  /** The types that it may have. By default they are all but the packed ones. */
  readonly types?: RegExp;
}

const BYTES = /INT8$/;
const FRACTIONS = /NORM_INT(8|16)$|FLOAT$/;
const PACKED = /565|555|101010/;
/** In `reads`: the order has no such channel, so it is 0, or 1 for alpha. */
export const ABSENT = -1;

export const CHANNEL_ORDERS: Readonly<Record<string, ChannelOrder>> = {
  R: { code: 0x10b0, channels: [0] },
  A: { code: 0x10b1, channels: [3] },
  RG: { code: 0x10b2, channels: [0, 1] },
  RA: { code: 0x10b3, channels: [0, 3] },
  RGB: { code: 0x10b4, channels: [0, 1, 2], types: PACKED },
  RGBA: { code: 0x10b5, channels: [0, 1, 2, 3] },
  BGRA: { code: 0x10b6, channels: [2, 1, 0, 3], types: BYTES },
  ARGB: { code: 0x10b7, channels: [3, 0, 1, 2], types: BYTES },
  INTENSITY: { code: 0x10b8, channels: [0], reads: [0, 0, 0, 0], types: FRACTIONS },
  LUMINANCE: { code: 0x10b9, channels: [0], reads: [0, 0, 0, ABSENT], types: FRACTIONS },
  sRGBA: { code: 0x10c1, channels: [0, 1, 2, 3], types: /^UNORM_INT8$/ },
  sBGRA: { code: 0x10c2, channels: [2, 1, 0, 3], types: /^UNORM_INT8$/ },
  ABGR: { code: 0x10c3, channels: [3, 2, 1, 0], types: BYTES },
};

/**
 * Each type's `CLK_*` value, what it stores, and the WebGPU format's ending. Core WebGPU has no 16-bit norms, and its
 * signed 8-bit norm never stores -128, so those are integer textures.
 */
export const CHANNEL_TYPES: Readonly<Record<string, readonly [code: number, stored: ScalarKind, ending: string]>> = {
  SNORM_INT8: [0x10d0, "i8", "8sint"],
  SNORM_INT16: [0x10d1, "i16", "16sint"],
  UNORM_INT8: [0x10d2, "u8", "8unorm"],
  UNORM_INT16: [0x10d3, "u16", "16uint"],
  UNORM_SHORT_565: [0x10d4, "u16", "16uint"],
  UNORM_SHORT_555: [0x10d5, "u16", "16uint"],
  UNORM_INT_101010: [0x10d6, "u32", "32uint"],
  SIGNED_INT8: [0x10d7, "i8", "8sint"],
  SIGNED_INT16: [0x10d8, "i16", "16sint"],
  SIGNED_INT32: [0x10d9, "i32", "32sint"],
  UNSIGNED_INT8: [0x10da, "u8", "8uint"],
  UNSIGNED_INT16: [0x10db, "u16", "16uint"],
  UNSIGNED_INT32: [0x10dc, "u32", "32uint"],
  HALF_FLOAT: [0x10dd, "f16", "16float"],
  FLOAT: [0x10de, "f32", "32float"],
};

/** The bits of red, green and blue in a packed type. Blue is lowest. */
const PACKED_BITS: Readonly<Record<string, readonly number[]>> = {
  UNORM_SHORT_565: [5, 6, 5],
  UNORM_SHORT_555: [5, 5, 5],
  UNORM_INT_101010: [10, 10, 10],
};

export function typesOf(order: string): string[] {
  const { types } = CHANNEL_ORDERS[order];
  return Object.keys(CHANNEL_TYPES).filter((type) => (types ? types.test(type) : !PACKED.test(type)));
}

/** WebGPU copies between textures and buffers in rows of a multiple of this many bytes. */
export const ROW_ALIGNMENT = 256;

type TexelKind = "f32" | "i32" | "u32";

export interface PixelFormat {
  /** Different for each format. */
  readonly id: number;
  readonly orderCode: number;
  readonly typeCode: number;
  readonly channels: readonly number[];
  /** The channel that red, green, blue and alpha are each read from, or `ABSENT`. */
  readonly reads: readonly number[];
  /** A pixel is this many values of the kind `stored`: one for each channel, or one in all if it has `fields`. */
  readonly values: number;
  readonly stored: ScalarKind;
  /** Where each channel of a packed type lies. */
  readonly fields?: readonly { readonly shift: number; readonly greatest: number }[];
  /** Whether red, green and blue are stored on the sRGB curve. */
  readonly srgb: boolean;
  readonly pixelBytes: number;
  /** The least and greatest stored values, for integers. */
  readonly range?: readonly [number, number];
  /** Whether the greatest stored integer stands for 1.0. */
  readonly normalized: boolean;
  /** What `read_image` gives. */
  readonly texel: TexelKind;
  /** What the texture gives. */
  readonly sampled: TexelKind;
  readonly gpuFormat: string;
  /** Whether the texture's lanes are red, green, blue and alpha. Otherwise they are the stored values, in order. */
  readonly holdsColours: boolean;
  /** Whether core WebGPU can write it from a shader. */
  readonly storable: boolean;
}

export function pixelFormat(order: string, channelType: string): PixelFormat {
  const { code: orderCode, channels, reads } = CHANNEL_ORDERS[order];
  const [typeCode, stored, ending] = CHANNEL_TYPES[channelType];
  const bytes = laneBytes(typeOf(stored));
  const least = stored[0] === "i" ? -(2 ** (8 * bytes - 1)) : 0;
  const normalized = channelType.includes("NORM");
  const sampled = ending.endsWith("sint") ? "i32" : ending.endsWith("uint") ? "u32" : "f32";
  const fields = PACKED_BITS[channelType]?.map((bits, channel, all) => ({
    shift: all.slice(channel + 1).reduce((sum, lower) => sum + lower, 0),
    greatest: 2 ** bits - 1,
  }));
  const values = fields ? 1 : channels.length;
  const isBgra = order.endsWith("BGRA") && channelType === "UNORM_INT8";
  return {
    id: 256 * (orderCode & 255) + (typeCode & 255),
    orderCode,
    typeCode,
    channels,
    reads: reads ?? [0, 1, 2, 3].map((lane) => channels.indexOf(lane)),
    values,
    stored,
    fields,
    srgb: order.startsWith("s"),
    pixelBytes: bytes * values,
    range: stored[0] === "f" ? undefined : [least, least + 2 ** (8 * bytes) - 1],
    normalized,
    texel: normalized ? "f32" : sampled,
    sampled,
    gpuFormat: (isBgra ? "bgra" : "rgba".slice(0, values)) + ending,
    holdsColours: isBgra || (!fields && !reads && channels.every((lane, channel) => lane === channel)),
    storable: (values === 4 && !isBgra) || bytes === 4,
  };
}

export interface ImageKind {
  /** The coordinates that a sampler acts on. */
  readonly axes: number;
  /** Whether one more coordinate picks a layer. */
  readonly layered: boolean;
  /** A 1D image is a texture of one row, and an array of them has a row for each. */
  readonly texture: "2d" | "2d_array" | "3d";
}

/** Takes a type's name, such as `image2d_array_t`. */
export function imageKind(name: string): ImageKind {
  const axes = Number(name["image".length]);
  const layered = name.includes("array");
  return { axes, layered, texture: axes === 3 ? "3d" : axes === 2 && layered ? "2d_array" : "2d" };
}
