// The integer functions, against bigint arithmetic.

import { expect, test } from "vitest";
import { faultsOf } from "./lanes.js";
import { bitsOf, combinations, edgeValues, INTEGER_NAMES, integerName, saturate, wrap } from "./numbers.js";

function checksFor(type) {
  const size = bitsOf(type);
  const bits = BigInt(size);
  const unsigned = integerName(size, false);
  const digits = (x) => wrap(unsigned, x).toString(2);
  const least = (x, y) => (x - y < 0n ? x : y);
  const greatest = (x, y) => x + y - least(x, y);
  const references = {
    "add_sat(a, b)": (a, b) => saturate(type, a + b),
    "sub_sat(a, b)": (a, b) => saturate(type, a - b),
    "mad_sat(a, b, c)": (a, b, c) => saturate(type, a * b + c),
    "hadd(a, b)": (a, b) => (a + b) >> 1n,
    "rhadd(a, b)": (a, b) => (a + b + 1n) >> 1n,
    "mul_hi(a, b)": (a, b) => (a * b) >> bits,
    "mad_hi(a, b, c)": (a, b, c) => wrap(type, ((a * b) >> bits) + c),
    "min(a, b)": least,
    "max(a, b)": greatest,
    "clamp(a, b, c)": (a, b, c) => (b <= c ? least(greatest(a, b), c) : undefined),
    [`clamp(a, (${type})2, (${type})9)`]: (a) => least(greatest(a, 2n), 9n),
    "clz(a)": (a) => (a ? bits - BigInt(digits(a).length) : bits),
    "popcount(a)": (a) => BigInt(digits(a).replaceAll("0", "").length),
    "rotate(a, b)": (a, b) => wrap(type, (wrap(unsigned, a) * (2n ** bits + 1n)) >> (bits - (b & (bits - 1n)))),
    "bitselect(a, b, c)": (a, b, c) => (a & ~c) | (b & c),
  };
  const checks = Object.entries(references).map(([code, reference]) => ({ code, type, reference }));
  checks.push(
    { code: "abs(a)", type: unsigned, reference: (a) => greatest(a, -a) },
    { code: "abs_diff(a, b)", type: unsigned, reference: (a, b) => greatest(a - b, b - a) },
  );
  if (size < 64) {
    const reference = (a, b) => a * 2n ** bits + wrap(unsigned, b);
    checks.push({ code: `upsample(a, as_${unsigned}#(b))`, type: integerName(2 * size, type !== unsigned), reference });
  }
  if (size === 32) {
    const short = (...xs) => xs.every((x) => x >= -(2n ** 23n) && x < 2n ** 23n);
    checks.push(
      { code: "mul24(a, b)", type, reference: (a, b) => (short(a, b) ? wrap(type, a * b) : undefined) },
      { code: "mad24(a, b, c)", type, reference: (a, b, c) => (short(a, b) ? wrap(type, a * b + c) : undefined) },
    );
  }
  return checks;
}

const VECTORS = { char: 3, uchar: 4, short: 2, ushort: 3, int: 8, uint: 3, long: 2, ulong: 3 };
const shapes = INTEGER_NAMES.flatMap((type) => [1, VECTORS[type]].map((lanes) => [type, lanes]));

test.each(shapes)("integer functions of %s with %i lanes", async (type, lanes) => {
  const values = edgeValues(type);
  expect(await faultsOf(checksFor(type), [type, type, type], combinations(values, values, values), lanes)).toEqual([]);
});

test.each(["uchar", "ushort", "uint", "ulong"])("clang's functions on the bits of a %s", async (type) => {
  const size = bitsOf(type);
  const digits = (x) => [...x.toString(2).padStart(size, "0")];
  const fromDigits = (list) => BigInt(`0b${list.join("")}`);
  const rotated = (x, left) => fromDigits([...digits(x), ...digits(x)].slice(left, left + size));
  const ones = (x) => digits(x).filter((digit) => digit === "1").length;
  const permutations = {
    [`bitreverse${size}(a)`]: (a) => fromDigits(digits(a).reverse()),
    [`rotateleft${size}(a, b)`]: (a, b) => rotated(a, Number(b % BigInt(size))),
    [`rotateright${size}(a, b)`]: (a, b) => rotated(a, size - Number(b % BigInt(size))),
  };
  if (size > 8) permutations[`bswap${size}(a)`] = (a) => fromDigits(digits(a).join("").match(/.{8}/g).reverse());
  const long = size === 64 ? "l" : "";
  const counts = {
    [`clz${long}(a)`]: (a) => (a ? digits(a).indexOf("1") : undefined),
    [`ctz${long}(a)`]: (a) => (a ? digits(a).reverse().indexOf("1") : undefined),
    [`ffs${long}${long}(a)`]: (a) => digits(a).reverse().indexOf("1") + 1,
    [`popcount${long}(a)`]: ones,
    [`parity${long}(a)`]: (a) => ones(a) % 2,
    [`${long}abs(-(int)(a & 7)) - 9 < 0`]: () => 1,
  };
  const checks = [
    ...Object.entries(permutations).map(([call, reference]) => ({ code: `__builtin_${call}`, type, reference })),
    ...Object.entries(size < 32 ? {} : counts).map(([call, count]) => ({
      code: `__builtin_${call}`,
      type: "int",
      reference: (a) => (count(a) === undefined ? undefined : BigInt(count(a))),
    })),
  ];
  expect(await faultsOf(checks, [type, type], combinations(edgeValues(type), edgeValues(type)), 1)).toEqual([]);
});
