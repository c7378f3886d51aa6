// The high word of a product of two words, for which WGSL has no operation. A product with a constant may take up to
// two addends. It then still fits in 64 bits, and that is cheaper than a carry for each.

import type { Builder } from "../../ir/builder.js";
import type { Value } from "../../ir/nodes.js";
import { I32, U32 } from "../../ir/types.js";

const HALF = 2 ** 16;
const MOST_ADDENDS = 2;

/** `x * y` plus the addends, which are all `u32`. A constant factor is `y`. */
export interface Product {
  readonly x: Value;
  readonly y: Value;
  readonly addends: readonly Value[];
}

export const takesAddend = ({ y, addends }: Product): boolean =>
  addends.length < MOST_ADDENDS && digitsOf(y, addends.length + 1) !== undefined;

const isPowerOfTwo = (word: number): boolean => !(word & (word - 1));

export const lowWord = (b: Builder, { x, y, addends }: Product): Value =>
  addends.reduce((sum, addend) => b.binary("add", sum, addend), b.binary("mul", x, y));

export function highWord(b: Builder, product: Product): Value {
  const { x, y, addends } = product;
  const digits = digitsOf(y, addends.length);
  if (digits) return byDigits(b, product, digits);
  if (y.op !== "const" || !isPowerOfTwo(Number(y.value))) return byHalves(b, x, y);
  return y.value > 1 ? b.binary("shr", x, Math.clz32(Number(y.value)) + 1) : b.constant(U32, 0);
}

function byHalves(b: Builder, x: Value, y: Value): Value {
  const times = (left: Value, right: Value): Value => b.binary("mul", left, right);
  const plus = (left: Value, right: Value): Value => b.binary("add", left, right);
  const bottom = (word: Value): Value => b.binary("and", word, HALF - 1);
  const top = (word: Value): Value => b.binary("shr", word, 16);
  const [x0, x1, y0, y1] = [bottom(x), top(x), bottom(y), top(y)];
  // Each step is a 16-bit product plus at most two 16-bit terms, so none overflows.
  const first = plus(times(x1, y0), top(times(x0, y0)));
  const second = plus(times(x0, y1), bottom(first));
  return plus(plus(times(x1, y1), top(first)), top(second));
}

/** A constant as `whole * 2^32 + high * 2^16 + low`. The cross products add `least` to `most` to the high word. */
interface Digits {
  readonly whole: number;
  readonly high: number;
  readonly low: number;
  readonly least: number;
  readonly most: number;
}

/** Digits, which may be negative, so small that both cross products share a word. Some constants do better without. */
function digitsOf(factor: Value, addends: number): Digits | undefined {
  const constant = factor.op === "const" ? Number(factor.value) : 0;
  if (constant < HALF || isPowerOfTwo(constant)) return undefined;
  const ways = [0, 1].flatMap((whole) =>
    [constant % HALF, (constant % HALF) - HALF].map((low) => {
      const high = (constant - low) / HALF - whole * HALF;
      const reach = (pick: (a: number, b: number) => number): number =>
        Math.floor(((HALF - 1) * (pick(low, 0) + pick(high, 0)) + pick(low, 0)) / HALF);
      return { whole, high, low, least: reach(Math.min), most: reach(Math.max) + addends };
    }),
  );
  const fitting = ways.filter(({ low, least, most }) => most - least < HALF && Math.abs(low) + addends < HALF);
  return fitting.find((way) => !way.whole || fitsSigned(way)) ?? fitting[0];
}

const fitsSigned = ({ least, most }: Digits): boolean => least >= -HALF / 2 && most < HALF / 2;

/**
 * The low word tells what the lowest digits carry into the cross products. This works out the complement of the
 * result, where each shift is followed by an addition, since GPUs do those two as one.
 */
function byDigits(b: Builder, product: Product, digits: Digits): Value {
  const { x, addends } = product;
  const { whole, high, low, most } = digits;
  const bias = fitsSigned(digits) ? -1 : most;
  const times = (value: Value, factor: number): Value => b.binary("mul", value, factor % 2 ** 32);
  const plus = (left: Value, right: Value | number): Value => b.binary("add", left, right);
  const top = (word: Value): Value => b.binary("shr", word, 16);
  const x1 = top(x);
  const offset = bias * HALF - Math.min(low, 0) - addends.length * (HALF - 1);
  const cross = plus(times(x1, high * HALF - low), plus(times(x, -high), offset % 2 ** 32));
  const joint = [...addends.map((addend) => b.not(addend)), lowWord(b, product)].map(top).reduce(plus, cross);
  const carried = b.convert(top(b.convert(joint, fitsSigned(digits) ? I32 : U32)), U32);
  const upper = b.binary("sub", plus(times(x1, -high), -1 - bias), times(x, whole));
  return b.not(plus(upper, carried));
}
