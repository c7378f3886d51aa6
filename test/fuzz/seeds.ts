// The seeds that a fuzzer's arguments name.

import { times } from "./random.js";

/** From words such as `7` and `1-100`. */
export function seedsOf(ranges: readonly string[]): number[] {
  return ranges.flatMap((range) => {
    if (!/^\d+(-\d+)?$/.test(range)) throw new Error(`'${range}' is neither a seed nor a range such as 1-100`);
    const [first, last = first] = range.split("-").map(Number);
    return times(last - first + 1, (i) => first + i);
  });
}
