// Image formats, and the conversion between a picture's pixels and a buffer's elements.

import type { ChannelOrder, ChannelType } from "cleat";
import {
  type Column,
  type Data,
  type ElementType,
  isFloat,
  readValue,
  SCALARS,
  type Scalar,
  viewOf,
  writeValue,
} from "./elements.js";

export const CHANNEL_ORDERS: readonly ChannelOrder[] = ["RGBA", "RG", "R", "BGRA"];

/** What each channel type stores, and the stored value that shows as full brightness. */
export const CHANNEL_TYPES = {
  FLOAT: ["f32", 1],
  HALF_FLOAT: ["f16", 1],
  UNORM_INT8: ["u8", 255],
  UNORM_INT16: ["u16", 65535],
  SNORM_INT8: ["i8", 127],
  SNORM_INT16: ["i16", 32767],
  UNSIGNED_INT8: ["u8", 255],
  UNSIGNED_INT16: ["u16", 255],
  UNSIGNED_INT32: ["u32", 255],
  SIGNED_INT8: ["i8", 127],
  SIGNED_INT16: ["i16", 255],
  SIGNED_INT32: ["i32", 255],
} as const satisfies { [type in ChannelType]?: readonly [stored: Scalar, white: number] };

/** The types with a whole number of bytes for each channel. */
export type PlainChannelType = keyof typeof CHANNEL_TYPES;

export function pixelType(order: ChannelOrder, type: PlainChannelType): ElementType {
  const [scalar, white] = CHANNEL_TYPES[type];
  const { size } = SCALARS[scalar];
  const channels = [...order.toLowerCase()];
  const columns = [..."rgba"]
    .filter((name) => channels.includes(name))
    .map((name) => ({ name, scalar, offset: size * channels.indexOf(name) }));
  return { name: `${order} ${type}`, size: size * channels.length, columns, white };
}

const whiteOf = ({ white }: ElementType, { scalar }: Column): number =>
  white ?? (isFloat(scalar) ? 1 : scalar === "i8" ? 127 : 255);

const isColour = ({ columns, layout }: ElementType): boolean =>
  columns.length > 2 && columns.length <= 4 && (!layout || layout.kind === "vector");

/** An element of one number takes the pixel's brightness, and a wider one its channels. */
export function fromPicture({ data, width, height }: ImageData, element: ElementType): Data {
  const { columns, size } = element;
  if (columns.length > 4) throw new Error(`A pixel has four channels, which cannot fill a ${element.name}.`);
  const bytes = new Uint8Array(width * height * size);
  const view = viewOf(bytes);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const channels = data.subarray(4 * pixel, 4 * pixel + 4);
    const grey = (299 * channels[0] + 587 * channels[1] + 114 * channels[2]) / 1000;
    for (const [channel, column] of columns.entries()) {
      const level = ((columns.length > 1 ? channels[channel] : grey) * whiteOf(element, column)) / 255;
      writeValue(view, pixel * size, column, isFloat(column.scalar) ? level : Math.round(level));
    }
  }
  return { bytes, size: [width, height] };
}

/** The least and the greatest of the finite values. With none, the first is the greater. */
export function finiteRange(values: Iterable<number>): [least: number, greatest: number] {
  let [least, greatest] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    least = Math.min(least, value);
    greatest = Math.max(greatest, value);
  }
  return [least, greatest];
}

export function columnValues(bytes: Uint8Array, { size }: ElementType, column: Column): Float64Array {
  const view = viewOf(bytes);
  return new Float64Array(bytes.length / size).map((_, index) => Number(readValue(view, index * size, column)));
}

/** From the least value to the greatest. */
const RAMP = [
  [13, 18, 36],
  [217, 71, 15],
  [255, 245, 204],
];
const NOT_FINITE = [255, 0, 255];

function rampColour(level: number): number[] {
  if (!Number.isFinite(level)) return NOT_FINITE;
  const [from, to] = RAMP.slice(level < 0.5 ? 0 : 1);
  const past = level < 0.5 ? 2 * level : 2 * level - 1;
  return from.map((channel, at) => channel + past * (to[at] - channel));
}

/** Three or four lanes are a colour. Otherwise the first column picks from a ramp, whose range is given too. */
export function toPicture(
  bytes: Uint8Array,
  element: ElementType,
  width: number,
): { picture: ImageData; range?: [number, number] } {
  const length = bytes.length / element.size;
  const picture = new ImageData(width, Math.ceil(length / width));
  const { data } = picture;
  data.fill(255, 0, 4 * length);
  if (isColour(element)) {
    // Kernels often leave alpha at zero, which would hide the picture.
    for (const [channel, column] of element.columns.slice(0, 3).entries()) {
      const scale = 255 / whiteOf(element, column);
      for (const [at, value] of columnValues(bytes, element, column).entries()) data[4 * at + channel] = value * scale;
    }
    return { picture };
  }
  const values = columnValues(bytes, element, element.columns[0]);
  const [least, greatest] = finiteRange(values);
  for (const [at, value] of values.entries()) data.set(rampColour((value - least) / (greatest - least || 1)), 4 * at);
  return { picture, range: [least, greatest] };
}
