// Stores three bytes or more at an unknown place in a word, as for a pixel of an RGB image. The words that the value
// fills are written whole. So are its first and last, where the lanes on either side bring the rest of them.

import { update, write } from "../../ir/arrays.js";
import { toWords } from "../../ir/bits.js";
import { type Builder, u32 } from "../../ir/builder.js";
import type { Storage, Value } from "../../ir/nodes.js";
import { accessBytes } from "../../ir/types.js";
import { codePart } from "../../parts/loaded.js";
import { lowBytes } from "./part-words.js";

/** With fewer, a word could be shared by three lanes. */
export const FEWEST_STRADDLING_BYTES = 3;

/** Words, and masks of the bits in them that count. The second word starts with the value's first byte. */
export interface Stretch {
  readonly bits: readonly Value[];
  readonly masks: readonly Value[];
}

/** `address` is in bytes, and `storage` is atomic. With `together`, neighbours in the subgroup join in. */
export function storeStraddling(b: Builder, storage: Storage, address: Value, value: Value, together?: boolean): void {
  const bytes = accessBytes(value.type);
  const words = toWords(b, value);
  const padded = (inner: readonly Value[]): Value[] => [u32(0), ...inner, u32(0)];
  const own = { bits: padded(words), masks: padded(words.map((_, at) => u32(lowBytes(bytes - 4 * at)))) };
  const joint = together ? codePart("hot").withNeighbours(b, own, address, bytes) : own;
  const shift = b.binary("shl", b.binary("and", address, 3), 3);
  const inPlace = (parts: readonly Value[], at: number): Value => {
    // Shifting twice gives nothing for a count of 0.
    const carried = b.binary("shr", b.binary("shr", parts[at], 1), b.binary("xor", shift, 31));
    return b.binary("or", b.binary("shl", parts[at + 1], shift), carried);
  };
  for (let at = 0; at <= words.length; at++) {
    const index = b.binary("add", b.binary("shr", address, 2), at);
    const [bits, mask] = [inPlace(own.bits, at), inPlace(own.masks, at)];
    const storeWhole = (): void => write(b, storage, index, inPlace(joint.bits, at));
    const storeOwn = (): void => {
      update(b, storage, "and", index, b.binary("or", b.not(mask), bits));
      update(b, storage, "or", index, bits);
    };
    if (at > 0 && 4 * (at + 1) <= bytes) storeWhole();
    else {
      const isWhole = b.compare("eq", inPlace(joint.masks, at), -1);
      b.if(b.compare("ne", mask, 0), () => b.if(isWhole, storeWhole, storeOwn));
    }
  }
}
