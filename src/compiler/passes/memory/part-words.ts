// Changes part of a word, while other work-items may be changing its other parts.

import { read, update, write } from "../../ir/arrays.js";
import { type Builder, TRUE, u32 } from "../../ir/builder.js";
import type { Storage, Value } from "../../ir/nodes.js";
import { typeOf, U32 } from "../../ir/types.js";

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
export function storePartTogether(b: Builder, storage: Storage, part: Part): void {
  const { index, shift, bytes, value } = part;
  const lane = b.input("subgroup_invocation_id");
  const active = b.extract(b.intrinsic("subgroupBallot", [TRUE], typeOf("u32", 4)), b.binary("shr", lane, 5));
  const place = b.binary("shr", shift, Math.log2(8 * bytes));
  const own = b.binary("add", b.binary("mul", b.convert(index, U32), 4 / bytes), place);
  let word = b.binary("shl", value, shift);
  let isWhole: Value = TRUE;
  for (let distance = 1; distance * bytes < 4; distance *= 2) {
    // The lane that holds the word's other half, if lanes and addresses rise together.
    const partner = b.binary("add", lane, b.binary("sub", b.binary("xor", place, distance), place));
    const from = (held: Value): Value => b.intrinsic("subgroupShuffle", [held, partner]);
    const isNear = b.compare("lt", b.binary("xor", partner, lane), 32);
    const isActive = b.compare("ne", b.binary("and", b.binary("shr", active, partner), 1), 0);
    const fits = b.compare("eq", from(b.select(isWhole, own, NOWHERE)), b.binary("xor", own, distance));
    isWhole = [isNear, isActive, fits].reduce((all, each) => b.binary("and", all, each), isWhole);
    word = b.binary("or", word, from(word));
  }
  b.if(
    isWhole,
    () => write(b, storage, index, word),
    () => storePart(b, storage, part),
  );
}
