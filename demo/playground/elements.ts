// The element types that the playground can make buffers of, and what it can fill them with.

import type { TypedArray, TypedArrayConstructor } from "cleat";
import { seeded } from "../random.js";

type ArrayType = TypedArrayConstructor & (new (length: number) => TypedArray);

const ARRAYS: Readonly<Record<string, ArrayType>> = {
  uchar: Uint8Array,
  char: Int8Array,
  ushort: Uint16Array,
  short: Int16Array,
  uint: Uint32Array,
  int: Int32Array,
  ulong: BigUint64Array,
  long: BigInt64Array,
  float: Float32Array,
  double: Float64Array,
};

export const SCALARS: readonly string[] = Object.keys(ARRAYS);

export interface ElementType {
  readonly scalar: string;
  readonly array: ArrayType;
  readonly lanes: number;
  /** A vector of three takes the room of four. */
  readonly stride: number;
  readonly isFloat: boolean;
}

/** Takes a type as a signature spells it, such as `float4*`. */
export function elementType(type: string): ElementType | undefined {
  const [, scalar, width] = /^([a-z]+)(\d*)\*?$/.exec(type) ?? [];
  if (!SCALARS.includes(scalar)) return undefined;
  const lanes = Number(width || 1);
  return {
    scalar,
    array: ARRAYS[scalar],
    lanes,
    stride: lanes === 3 ? 4 : lanes,
    isFloat: /float|double/.test(scalar),
  };
}

export const FILLS = ["zeros", "index", "random", "wave"] as const;

/** Random and wave values are within ±1 for floats, and from 0 to 100 for integers. */
export function filled({ array, stride, isFloat }: ElementType, length: number, fill: string): TypedArray {
  const data = new array(length * stride);
  const random = seeded(1234567);
  const store = data instanceof BigInt64Array || data instanceof BigUint64Array ? BigInt : Number;
  for (let i = 0; fill !== "zeros" && i < data.length; i++) {
    const level = fill === "random" ? 2 * random() - 1 : Math.sin((4 * Math.PI * i) / data.length);
    data[i] = store(fill === "index" ? i : isFloat ? level : Math.round(50 + 50 * level));
  }
  return data;
}

/** RGBA floats: a chequer over a gradient. */
export function testPattern(width: number, height: number): Float32Array {
  const pixels = new Float32Array(4 * width * height);
  for (let i = 0; i < width * height; i++) {
    const [x, y] = [i % width, Math.floor(i / width)];
    const across = x / width;
    const coloured = [0.9 - 0.85 * across, 0.3 + 0.25 * across, 0.05 + 0.55 * across, 1];
    pixels.set(((x >> 5) + (y >> 5)) % 2 ? coloured : [0.97, 0.95, 0.9, 1], 4 * i);
  }
  return pixels;
}
