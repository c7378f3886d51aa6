// Changes part of a word, while other work-items may be changing its other parts.

import { read, update, write } from "../../ir/arrays.js";
import { type Builder, u32 } from "../../ir/builder.js";
import type { Storage, Value } from "../../ir/nodes.js";
import { U32 } from "../../ir/types.js";
import type { Target } from "../../target.js";

/** Whether the lanes of a subgroup pass their narrow stores to each other, to make whole words. */
export const joinsLanes = ({ hot, capabilities, tuning }: Target): boolean =>
  !!hot && capabilities.subgroups && tuning.joinsNarrowStores;

export interface WordPart {
  /** The word, and the bit in it at which the part starts. */
  readonly index: Value;
  readonly shift: Value;
  readonly bytes: number;
  /** In the low end of a word, with zeros above. */
  readonly value: Value;
}

export const lowBytes = (count: number): number => (count >= 4 ? 0xffffffff : 2 ** (8 * count) - 1);

/** `others` has the word's other bits set, and `bits` is the part in its place. */
export const masksOf = (b: Builder, { shift, bytes, value }: WordPart): { others: Value; bits: Value } => ({
  others: b.not(b.binary("shl", u32(lowBytes(bytes)), shift)),
  bits: b.binary("shl", value, shift),
});

export function storePart(b: Builder, storage: Storage, part: WordPart): void {
  const { index } = part;
  const { others, bits } = masksOf(b, part);
  if (storage.atomic) {
    // Neither step passes through a third value when two items store the same one.
    update(b, storage, "and", index, b.binary("or", others, bits));
    update(b, storage, "or", index, bits);
  } else {
    write(b, storage, index, b.binary("or", b.binary("and", b.bitcast(read(b, storage, index), U32), others), bits));
  }
}
