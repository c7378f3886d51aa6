// Seeded operands that crowd where emulated arithmetic goes wrong, and exact rounding to check its results by.

import { type Format, ulpPower } from "../accuracy/formats.js";
import { generator } from "../accuracy/inputs.js";
import type { Rounding } from "../builtins/numbers.js";

/** 64-bit patterns as pairs of words: random, sparse, runs of ones, and near powers of two. */
export function patterns(count: number, seed: number): Uint32Array {
  const random = generator(seed);
  const below = (end: number): number => Math.floor(random() * end);
  const word = (): number => below(2 ** 32);
  const kinds = [
    word,
    word,
    () => word() & word() & word(),
    () => word() >>> below(32),
    () => word() << below(32),
    () => (1 << below(32)) - (1 << below(32)),
    () => (1 << below(32)) + below(3) - 1,
    () => 0,
    () => below(4) - 2,
  ];
  return new Uint32Array(2 * count).map(() => kinds[below(kinds.length)]());
}

/** Doubles with such fractions. Exponents favour the ends of the range, and the ranges of `float` and of integers. */
export function doubles(count: number, seed: number): Float64Array {
  const random = generator(seed + 1000);
  const ranges = [
    [0, 1],
    [0, 60],
    [2044, 2048],
    [990, 1090],
    [990, 1090],
    [860, 1160],
    [480, 590],
    [1460, 1540],
    [0, 2048],
  ];
  const words = patterns(count, seed);
  for (let index = 1; index < words.length; index += 2) {
    const [from, to] = ranges[Math.floor(random() * ranges.length)];
    words[index] = (words[index] & 0xfffff) | ((from + random() * (to - from)) << 20) | ((random() * 2) << 31);
  }
  return new Float64Array(words.buffer);
}

const value = new Float64Array(1);
const bits = new BigUint64Array(value.buffer);
const halves = new Uint32Array(value.buffer);

/** A finite number as a whole multiple of a power of two. */
export function exactly(x: number): [multiple: bigint, power: number] {
  value[0] = Math.abs(x);
  const field = Math.max(halves[1] >> 20, 1);
  halves[1] -= (field - 1) << 20;
  return [x < 0 ? -bits[0] : bits[0], field - 1075];
}

/** Rounds `multiple * 2^power` to a format, as IEEE 754 does. */
export function rounded(multiple: bigint, power: number, format: Format, mode: Rounding): number {
  const negative = multiple < 0n;
  const size = negative ? -multiple : multiple;
  const digits = size.toString(16);
  const leading = power + digits.length * 4 + 27 - Math.clz32(Number.parseInt(digits[0], 16));
  const last = ulpPower(format, leading);
  const cut = BigInt(last - power);
  const kept = size >> cut;
  const rest = cut > 0n ? size - (kept << cut) : 0n;
  const outwards = mode === (negative ? "rtn" : "rtp");
  const up = rest > 0n && (mode === "rte" ? 2n * rest + (kept & 1n) > 1n << cut : outwards);
  const largest = (2 - 2 ** (1 - format.bits)) * 2 ** format.maxExponent;
  let result = (Number(kept) + Number(up)) * 2 ** last;
  if (result > largest) result = mode === "rte" || outwards ? Infinity : largest;
  return negative ? -result : result;
}

/** The first few results that are not the expected ones, with their operands. Any NaN stands for any other. */
export function mismatches<T>(
  results: ArrayLike<T>,
  expected: (index: number) => T,
  ...operands: ArrayLike<unknown>[]
): object[] {
  const found: object[] = [];
  for (let index = 0; index < results.length && found.length < 3; index++) {
    const want = expected(index);
    if (Object.is(results[index], want)) continue;
    found.push({ operands: operands.map((column) => column[index]), got: results[index], want });
  }
  return found;
}
