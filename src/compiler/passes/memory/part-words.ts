// Changes part of a word, while other work-items may be changing its other parts.

import { read, update, write } from "../../ir/arrays.js";
import { type Builder, TRUE, u32 } from "../../ir/builder.js";
import type { Storage, Value } from "../../ir/nodes.js";
import { BOOL, typeOf, U32 } from "../../ir/types.js";

export interface Part {
  /** The word, and the bit in it at which the part starts. */
  readonly index: Value;
  readonly shift: Value;
  readonly bytes: number;
  /** In the low end of a word, with zeros above. */
  readonly value: Value;
}

export const lowBytes = (count: number): number => (count >= 4 ? 0xffffffff : 2 ** (8 * count) - 1);

export function storePart(b: Builder, storage: Storage, { index, shift, bytes, value }: Part): void {
  const others = b.not(b.binary("shl", u32(lowBytes(bytes)), shift));
  const bits = b.binary("shl", value, shift);
  if (storage.atomic) {
    // Neither step passes through a third value when two items store the same one.
    update(b, storage, "and", index, b.binary("or", others, bits));
    update(b, storage, "or", index, bits);
  } else {
    write(b, storage, index, b.binary("or", b.binary("and", b.bitcast(read(b, storage, index), U32), others), bits));
  }
}

/**
 * The same for one or two bytes, but where neighbours in a subgroup fill whole words between them, they store those.
 * Each of them stores its word, so its own later accesses stay in order.
 */
export function storePartTogether(b: Builder, storage: Storage, part: Part): void {
  const { index, shift, bytes, value } = part;
  const address = b.binary("add", b.binary("shl", b.convert(index, U32), 2), b.binary("shr", shift, 3));
  const from = (held: Value, distance: number): Value => b.intrinsic("subgroupShuffleXor", [held, u32(distance)]);
  const ballot = b.intrinsic("countOneBits", [b.intrinsic("subgroupBallot", [TRUE], typeOf("u32", 4))]);
  const present = b.lanes(ballot).reduce((sum, count) => b.binary("add", sum, count));
  const misfits = [b.compare("ne", present, b.input("subgroup_size"))];
  let word = b.binary("shl", value, shift);
  for (let distance = 1; distance * bytes < 4; distance *= 2) {
    misfits.push(b.compare("ne", b.binary("xor", from(address, distance), address), distance * bytes));
    word = b.binary("or", word, from(word, distance));
  }
  b.if(
    b.intrinsic("subgroupAny", [b.any(misfits)], BOOL),
    () => storePart(b, storage, part),
    () => write(b, storage, index, word),
  );
}
