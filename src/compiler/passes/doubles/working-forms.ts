// The forms in which a `double` is held between operations. Memory and calls always hold IEEE's bits.

import { type Builder, constant } from "../../ir/builder.js";
import type { Value } from "../../ir/nodes.js";
import { F32, I32, type Type, typeOf } from "../../ir/types.js";
import type { CodeOptions } from "../../program.js";
import type { Tuning } from "../../target.js";

export interface WorkingForm {
  /** The start of the names of the library's functions for it, such as `pack`, `unpack`, `neg` and `add`. */
  readonly prefix: string;
  readonly type: Type;
  /** How many variables may keep it, given the registers that it takes. */
  readonly mostLocals: number;
  constant(b: Builder, value: number): Value;
}

const bitsOf = (value: number): bigint => new BigUint64Array(Float64Array.of(value).buffer)[0];

/** shaders/builtins/soft/unpacked.cl describes it. */
export const UNPACKED: WorkingForm = {
  prefix: "__unpacked_",
  type: typeOf("i32", 4),
  mostLocals: 16,
  constant(b, value) {
    const isTiny = Math.abs(value) < 2 ** -1022;
    const bits = bitsOf(isTiny ? value * 2 ** 64 : value);
    const sign = bits >> 63n ? -1n : 1n;
    const significand = value === 0 ? 0n : 8n * sign * (BigInt.asUintN(52, bits) | (1n << 52n));
    let exponent = Number((bits >> 52n) & 0x7ffn) - (isTiny ? 64 : 0);
    if (value === 0) exponent = -(2 ** 14);
    if (!Number.isFinite(value)) exponent = Number.isNaN(value) ? 2 ** 18 : 2 ** 16;
    const lanes = [significand >> 28n, BigInt.asUintN(28, significand), exponent, sign];
    return b.construct(lanes.map((lane) => constant(I32, Number(lane))));
  },
};

/** The two floats that stand for `value`. */
export function pairOf(value: number): [number, number] {
  const first = Math.fround(value);
  if (Math.abs(first) < 2 ** -126) return [0 * first, 0];
  const second = Math.fround(value - first);
  return [first, Number.isFinite(first) && Math.abs(second) >= 2 ** -126 ? second : 0];
}

/** shaders/builtins/pairs/pairs.cl describes it. */
export const PAIRS: WorkingForm = {
  prefix: "__pair_",
  type: typeOf("f32", 2),
  mostLocals: Number.POSITIVE_INFINITY,
  constant(b, value) {
    const [first, second] = pairOf(value).map((part) => constant(F32, part));
    // Drivers take `x * 0` for 0 and `x + 0` for `x`, and assume that nothing is infinite.
    return b.construct([first.value === 0 || !Number.isFinite(first.value) ? b.fence(first) : first, second]);
  },
};

/** Without one, each operation works on the bits, which a software adapter builds far sooner. */
export function workingFormFor({ doubles }: CodeOptions, { quickDoublePaths }: Tuning): WorkingForm | undefined {
  if (doubles === "pairs") return PAIRS;
  return quickDoublePaths ? UNPACKED : undefined;
}
