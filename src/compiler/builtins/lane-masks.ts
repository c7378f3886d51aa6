// Sets of a sub-group's work-items, or lanes, as bits. Lane 0 is the lowest bit of the first word.

import { type Builder, u32 } from "../ir/builder.js";
import type { Value } from "../ir/nodes.js";

/** Up to four `u32` words. Those that are missing are zero. */
export type Mask = readonly Value[];

export const WORD_LANES = 32;
export const MASK_WORDS = 4;

export const wordsFor = (lanes: number): number => Math.ceil(lanes / WORD_LANES);

export function lanesBelow(b: Builder, end: Value): Mask {
  const partial = b.binary("sub", b.binary("shl", u32(1), end), 1);
  return Array.from({ length: MASK_WORDS }, (_, word) => {
    const start = word * WORD_LANES;
    const some = start ? b.select(b.compare("gt", end, start), partial, 0) : partial;
    return b.select(b.compare("lt", end, start + WORD_LANES), some, -1);
  });
}

export const intersect = (b: Builder, first: Mask, second: Mask): Mask =>
  first.map((word, index) => b.binary("and", word, second[index]));

export const hasAny = (b: Builder, mask: Mask): Value =>
  b.compare(
    "ne",
    mask.reduce((all, word) => b.binary("or", all, word)),
    0,
  );

export const countLanes = (b: Builder, mask: Mask): Value =>
  mask.map((word) => b.intrinsic("countOneBits", [word])).reduce((sum, count) => b.binary("add", sum, count));

/** The lane that `fn` finds in the last of these words that is not empty. */
function findLane(b: Builder, mask: Mask, order: readonly number[], fn: string): Value {
  const lanes = mask.map((word, index) => b.binary("add", b.intrinsic(fn, [word]), index * WORD_LANES));
  return order.reduce((found, index) => b.select(b.compare("ne", mask[index], 0), lanes[index], found), lanes[0]);
}

export const lowestLane = (b: Builder, mask: Mask): Value =>
  findLane(b, mask, [...mask.keys()].reverse(), "firstTrailingBit");
export const highestLane = (b: Builder, mask: Mask): Value => findLane(b, mask, [...mask.keys()], "firstLeadingBit");

/** The `count` lanes from `start` on, renumbered from 0. `count` is a power of two that divides `start`. */
export function sliceLanes(b: Builder, wordAt: (index: Value) => Value, start: Value, count: number): Mask {
  const first = b.binary("div", start, WORD_LANES);
  if (count < WORD_LANES) return [b.binary("and", b.binary("shr", wordAt(first), start), 2 ** count - 1)];
  return Array.from({ length: wordsFor(count) }, (_, word) => wordAt(b.binary("add", first, word)));
}
