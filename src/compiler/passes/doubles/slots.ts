// The array in which a draft keeps values between the trips of a call loop. In variables, they would cost a driver time
// for each variable in each step.

import { read, write } from "../../ir/arrays.js";
import { type Builder, u32 } from "../../ir/builder.js";
import type { Storage, Value } from "../../ir/nodes.js";
import { laneOf, type Type, typeOf, U32 } from "../../ir/types.js";

/** A slot holds any value, as words. */
export const WORDS = typeOf("u32", 4);
/** It is never handed out, and is safe to read. */
export const NO_SLOT = 0;

export function toWords(b: Builder, value: Value): Value {
  const words = b.lanes(value).map((lane) => (lane.type.kind === "bool" ? b.convert(lane, U32) : b.bitcast(lane, U32)));
  return b.construct(Array.from({ length: WORDS.lanes }, (_, lane) => words[lane] ?? u32(0)));
}

export function fromWords(b: Builder, words: Value, type: Type): Value {
  const asLane = (word: Value): Value =>
    type.kind === "bool" ? b.compare("ne", word, 0) : b.bitcast(word, laneOf(type));
  return b.construct(Array.from({ length: type.lanes }, (_, lane) => asLane(b.extract(words, lane))));
}

/** A function's loops share one array, which grows as they are made. */
export class Slots {
  private readonly array = {
    name: "slots",
    kind: "function",
    element: WORDS,
    length: NO_SLOT + 1,
    atomic: false,
    writable: true,
  } satisfies Storage;
  private readonly free: number[] = [];

  take(): number {
    return this.free.pop() ?? this.array.length++;
  }

  giveBack(slot: number): void {
    this.free.push(slot);
  }

  read(b: Builder, slot: Value): Value {
    return read(b, this.array, slot);
  }

  write(b: Builder, slot: Value, words: Value): void {
    write(b, this.array, slot, words);
  }
}
