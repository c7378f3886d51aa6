// The host's side of image formats: array types, colours as pixels, and binding layouts.

import type { PixelFormat } from "../../compiler/image-formats.js";
import { writeScalar } from "../../compiler/ir/scalars.js";
import { laneBytes, typeOf } from "../../compiler/ir/types.js";
import type { TypedArrayConstructor } from "../api/memory.js";
import { bytesOf, describe, invalid, isFloatArray, isList } from "../checks.js";
import type { Slot } from "../engine/pipeline.js";

const ARRAYS: Readonly<Record<string, TypedArrayConstructor>> = {
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  f16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  f32: Float32Array,
};
const ACCESSES: Readonly<Record<string, GPUStorageTextureAccess>> = {
  read: "read-only",
  write: "write-only",
  read_write: "read-write",
};
const SAMPLE_TYPES: Readonly<Record<string, GPUTextureSampleType>> = {
  f32: "unfilterable-float",
  i32: "sint",
  u32: "uint",
};

export const arrayTypeOf = ({ stored }: PixelFormat): TypedArrayConstructor => ARRAYS[stored];

/** Whether an array of this type holds the format's channels, or their bytes. Halves may be given as their bits. */
export function holdsChannels(given: TypedArrayConstructor, { stored }: PixelFormat): boolean {
  if (given === Uint8Array) return true;
  if (given.BYTES_PER_ELEMENT !== ARRAYS[stored].BYTES_PER_ELEMENT) return false;
  return stored === "f16" || isFloatArray(given) === (stored === "f32");
}

/** Whether WebGPU can upload a picture to this format, and draw it. */
export const suitsPictures = ({ sampled, holdsColours }: PixelFormat): boolean => sampled === "f32" && holdsColours;

export const PICTURE_FORMATS = "in the order R, RG, RGBA or BGRA, of type UNORM_INT8, HALF_FLOAT or FLOAT";

/** The layout entry for a WGSL type such as `texture_2d<f32>` or `texture_storage_3d<rgba8unorm, write>`. */
export function textureSlot(wgslType: string): Slot {
  const [, storage, dimension, format, access] = /^texture_(storage_)?(\w+)<(\w+)(?:, *(\w+))?/.exec(
    wgslType,
  ) as RegExpExecArray;
  const viewDimension = dimension.replace("_", "-") as GPUTextureViewDimension;
  return storage
    ? { storageTexture: { format: format as GPUTextureFormat, viewDimension, access: ACCESSES[access] } }
    : { texture: { sampleType: SAMPLE_TYPES[format], viewDimension } };
}

function roundToEven(value: number): number {
  return Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

const toLevel = (value: number, least: number, greatest: number): number =>
  Math.min(Math.max(roundToEven(value), least), greatest) || 0;

const toSrgb = (linear: number): number => (linear < 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);

/** One pixel's bytes, converted as `write_image` would. */
export function pixelOf(format: PixelFormat, color: readonly number[]): Uint8Array {
  const { channels, stored, range, normalized, fields, srgb } = format;
  if (!isList(color) || channels.some((lane) => typeof color[lane] !== "number")) {
    throw invalid(`fillImage: the colour is ${describe(color)}. Pass numbers for red, green, blue and alpha.`);
  }
  let values = channels.map((lane) => (srgb && lane < 3 ? toSrgb(color[lane]) : color[lane]));
  if (fields) {
    const parts = fields.map(({ shift, greatest }, at) => toLevel(values[at] * greatest, 0, greatest) << shift);
    values = [parts.reduce((all, part) => all | part)];
  } else if (range) {
    values = values.map((value) => toLevel(normalized ? value * range[1] : value, ...range));
  }
  const type = typeOf(stored);
  const view = new DataView(new ArrayBuffer(format.pixelBytes));
  for (const [index, value] of values.entries()) writeScalar(view, index * laneBytes(type), type, value);
  return bytesOf(view);
}
