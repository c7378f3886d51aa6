// Lets neighbouring lanes of a subgroup join their narrow stores into whole words, which need no atomics.

import { update, write } from "../../ir/arrays.js";
import { type Builder, TRUE, u32 } from "../../ir/builder.js";
import type { Storage, Value } from "../../ir/nodes.js";
import { typeOf, U32 } from "../../ir/types.js";
import { masksOf, type WordPart } from "./part-words.js";
import type { Stretch } from "./straddling.js";

/** Masks of the active lanes that meet `condition`, among the 32 that this one is with, and of this one. */
export function activeLanes(b: Builder, condition: Value = TRUE): { active: Value; ownBit: Value } {
  const lane = b.input("subgroup_invocation_id");
  const ballot = b.intrinsic("subgroupBallot", [condition], typeOf("u32", 4));
  return { active: b.extract(ballot, b.binary("shr", lane, 5)), ownBit: b.binary("shl", u32(1), lane) };
}

/** No part of any buffer has this address. */
const NOWHERE = 0xfffffff0;

/**
 * Stores one or two bytes of a word. Where neighbours in a subgroup fill a whole word between them, they store that.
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

/** Adds the last bytes of the lane before and the first of the lane after, if they are stored right beside these. */
export function withNeighbours(b: Builder, own: Stretch, address: Value, bytes: number): Stretch {
  const { active, ownBit } = activeLanes(b);
  function from(side: "Up" | "Down", word: Value, mask: number): { bits: Value; mask: Value } {
    const shuffled = (held: Value): Value => b.intrinsic(`subgroupShuffle${side}`, [held, u32(1)]);
    const isActive = b.compare("ne", b.binary("and", active, b.binary(side === "Up" ? "shr" : "shl", ownBit, 1)), 0);
    const isBeside = b.compare("eq", shuffled(address), b.binary(side === "Up" ? "sub" : "add", address, bytes));
    const kept = b.select(b.binary("and", isActive, isBeside), u32(mask), 0);
    return { bits: b.binary("and", shuffled(word), kept), mask: kept };
  }
  const [last, spare] = [1 + (bytes >> 2), 8 * (bytes % 4)];
  const split = (word: Value): Value[] => [
    b.binary("shl", word, spare),
    spare ? b.binary("shr", word, 32 - spare) : u32(0),
  ];
  const lastFour = spare
    ? b.binary("or", b.binary("shl", own.bits[last], 32 - spare), b.binary("shr", own.bits[last - 1], spare))
    : own.bits[last - 1];
  const before = from("Up", lastFour, 0xffffff00);
  const after = from("Down", own.bits[1], 0x00ffffff);
  const extended = (parts: readonly Value[], head: Value, tail: readonly Value[]): Value[] =>
    parts.map((part, at) => (at ? b.binary("or", part, tail[at - last] ?? u32(0)) : head));
  return {
    bits: extended(own.bits, before.bits, split(after.bits)),
    masks: extended(own.masks, before.mask, split(after.mask)),
  };
}
