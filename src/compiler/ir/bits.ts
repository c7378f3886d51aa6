// Values as memory sees them: their words, little-endian, and a pointer's distance in bytes.

import type { Builder } from "./builder.js";
import type { Value } from "./nodes.js";
import { laneBits, laneOf, type Type, typeOf, U32, unsignedOf } from "./types.js";

export const WORD_PAIR = typeOf("u32", 2);

/** The `u32` words that hold a value. Bits past its end are zero. */
export function toWords(b: Builder, value: Value): Value[] {
  const bits = laneBits(value.type);
  const lanes = b.lanes(value);
  if (bits === 64) return lanes.flatMap((lane) => b.lanes(b.bitcast(lane, WORD_PAIR)));
  if (bits === 32) return lanes.map((lane) => b.bitcast(lane, U32));
  const words: Value[] = [];
  for (const [index, lane] of lanes.entries()) {
    const shift = (index * bits) % 32;
    const part = b.binary("shl", b.convert(b.bitcast(lane, unsignedOf(lane.type)), U32), shift);
    words.push(shift ? b.binary("or", words.pop() as Value, part) : part);
  }
  return words;
}

/** The value that starts at the first of these `u32` words. Bits past its end are ignored. */
export function fromWords(b: Builder, words: readonly Value[], type: Type): Value {
  const lane = laneOf(type);
  const bits = laneBits(type);
  const laneAt = (index: number): Value => {
    if (bits === 64) return b.construct(words.slice(2 * index, 2 * index + 2));
    const word = b.binary("shr", words[(index * bits) >> 5], (index * bits) % 32);
    return b.convert(word, unsignedOf(lane));
  };
  return b.construct(Array.from({ length: type.lanes }, (_, index) => b.bitcast(laneAt(index), lane)));
}

/** How far `offset`s have moved a pointer from its base, as a `u32`. */
export function bytesFromBase(b: Builder, pointer: Value): Value {
  if (pointer.op !== "offset") return b.constant(U32, 0);
  const [inner, index] = pointer.args;
  return b.binary("add", bytesFromBase(b, inner), b.binary("mul", b.convert(index, U32), pointer.stride));
}
