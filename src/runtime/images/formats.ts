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

/** Whether WebGPU can upload a picture to this format. */
export const takesPictures = ({ gpuFormat }: PixelFormat): boolean => /unorm|float/.test(gpuFormat);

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

/** One pixel's bytes, converted as `write_image` would. */
export function pixelOf(
  { channels, stored, range, normalized, pixelBytes }: PixelFormat,
  color: readonly number[],
): Uint8Array {
  if (!isList(color) || channels.some((channel) => typeof color[channel] !== "number")) {
    throw invalid(`fillImage: the colour is ${describe(color)}. Pass numbers for red, green, blue and alpha.`);
  }
  const type = typeOf(stored);
  const view = new DataView(new ArrayBuffer(pixelBytes));
  for (const [index, channel] of channels.entries()) {
    let value = color[channel];
    if (range) value = Math.min(Math.max(roundToEven(normalized ? value * range[1] : value), range[0]), range[1]);
    writeScalar(view, index * laneBytes(type), type, value);
  }
  return bytesOf(view);
}
