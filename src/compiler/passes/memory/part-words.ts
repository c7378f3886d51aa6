// Changes part of a word, while other work-items may be changing its other parts.

import { read, update, write } from "../../ir/arrays.js";
import { type Builder, TRUE, u32 } from "../../ir/builder.js";
import type { Storage, Value } from "../../ir/nodes.js";
import { typeOf, U32 } from "../../ir/types.js";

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
const masksOf = (b: Builder, { shift, bytes, value }: WordPart): { others: Value; bits: Value } => ({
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

/** Masks of the active lanes among the 32 that this one is with, and of this one. */
export function activeLanes(b: Builder): { active: Value; ownBit: Value } {
  const lane = b.input("subgroup_invocation_id");
  const ballot = b.intrinsic("subgroupBallot", [TRUE], typeOf("u32", 4));
  return { active: b.extract(ballot, b.binary("shr", lane, 5)), ownBit: b.binary("shl", u32(1), lane) };
}

/** No part of any buffer has this address. */
const NOWHERE = 0xfffffff0;

/**
 * The same for one or two bytes, but where neighbours in a subgroup fill a whole word between them, they store that.
 * Each of them stores the word, so its own later accesses stay in order.
 */
export function storePartTogether(b: Builder, storage: Storage, part: WordPart): void {
  const { index, shift, bytes, value } = part;
  const lane = b.input("subgroup_invocation_id");
  const { active, ownBit } = activeLanes(b);
  // The word's index, with the part's place in the top bits that no index reaches.
  const own = b.binary("add", b.convert(index, U32), b.binary("shl", shift, 27));
  let word = b.binary("shl", value, shift);
  let isWhole: Value = TRUE;
  for (let distance = 1; distance * bytes < 4; distance *= 2) {
    const bit = 8 * bytes * distance;
    // If lanes and addresses rise together, the other half of the word is in the lane below or the lane above.
    const isUpper = b.compare("ne", b.binary("and", shift, bit), 0);
    const partner = b.select(isUpper, b.binary("sub", lane, distance), b.binary("add", lane, distance));
    const partnerBit = b.select(isUpper, b.binary("shr", ownBit, distance), b.binary("shl", ownBit, distance));
    const from = (held: Value): Value => b.intrinsic("subgroupShuffle", [held, partner]);
    const isActive = b.compare("ne", b.binary("and", active, partnerBit), 0);
    const fits = b.compare("eq", from(b.select(isWhole, own, NOWHERE)), b.binary("xor", own, bit << 27));
    isWhole = b.binary("and", isWhole, b.binary("and", isActive, fits));
    word = b.binary("or", word, from(word));
  }
  // Branches of one access each, which a driver can predicate, are faster than one `if` with an `else`.
  const { others, bits } = masksOf(b, part);
  b.if(isWhole, () => write(b, storage, index, word));
  b.if(b.not(isWhole), () => update(b, storage, "and", index, b.binary("or", others, bits)));
  b.if(b.not(isWhole), () => update(b, storage, "or", index, bits));
}
