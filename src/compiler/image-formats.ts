// Image formats and kinds, as both the compiler and the runtime see them.

import { laneBytes, type ScalarKind, typeOf } from "./ir/types.js";

/** A sampler is these bits, as the `CLK_*` macros give them. */
export const SAMPLER_BITS = {
  normalizedCoords: 1,
  addressing: { NONE: 0, CLAMP_TO_EDGE: 2, CLAMP: 4, REPEAT: 6, MIRRORED_REPEAT: 8 },
  filter: { NEAREST: 0x10, LINEAR: 0x20 },
} as const;

/** Each order's `CLK_*` value, and which of red, green, blue and alpha its channels hold. */
export const CHANNEL_ORDERS: Readonly<Record<string, readonly [code: number, channels: readonly number[]]>> = {
  R: [0x10b0, [0]],
  RG: [0x10b2, [0, 1]],
  RGBA: [0x10b5, [0, 1, 2, 3]],
  BGRA: [0x10b6, [2, 1, 0, 3]],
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
  SIGNED_INT8: [0x10d7, "i8", "8sint"],
  SIGNED_INT16: [0x10d8, "i16", "16sint"],
  SIGNED_INT32: [0x10d9, "i32", "32sint"],
  UNSIGNED_INT8: [0x10da, "u8", "8uint"],
  UNSIGNED_INT16: [0x10db, "u16", "16uint"],
  UNSIGNED_INT32: [0x10dc, "u32", "32uint"],
  HALF_FLOAT: [0x10dd, "f16", "16float"],
  FLOAT: [0x10de, "f32", "32float"],
};

/** WebGPU copies between textures and buffers in rows of a multiple of this many bytes. */
export const ROW_ALIGNMENT = 256;

type TexelKind = "f32" | "i32" | "u32";

export interface PixelFormat {
  /** Different for each format. */
  readonly id: number;
  readonly orderCode: number;
  readonly typeCode: number;
  readonly channels: readonly number[];
  readonly stored: ScalarKind;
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
  /** Whether core WebGPU can write it from a shader. */
  readonly storable: boolean;
}

export function pixelFormat(order: string, channelType: string): PixelFormat {
  const [orderCode, channels] = CHANNEL_ORDERS[order];
  const [typeCode, stored, ending] = CHANNEL_TYPES[channelType];
  const bytes = laneBytes(typeOf(stored));
  const least = stored[0] === "i" ? -(2 ** (8 * bytes - 1)) : 0;
  const normalized = channelType.includes("NORM");
  const sampled = ending.endsWith("sint") ? "i32" : ending.endsWith("uint") ? "u32" : "f32";
  return {
    id: 256 * (orderCode & 255) + (typeCode & 255),
    orderCode,
    typeCode,
    channels,
    stored,
    pixelBytes: bytes * channels.length,
    range: stored[0] === "f" ? undefined : [least, least + 2 ** (8 * bytes) - 1],
    normalized,
    texel: normalized ? "f32" : sampled,
    sampled,
    gpuFormat: order.toLowerCase() + ending,
    storable: order === "RGBA" || bytes === 4,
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
