// Conversions to and from the emulated types, in every rounding mode, against exact arithmetic.

import { describe, expect, test } from "vitest";
import { DOUBLE, FLOAT, HALF, isRegular } from "../accuracy/formats.js";
import { ROUNDINGS } from "../builtins/numbers.js";
import { ARRAYS } from "../cases/values.js";
import { runKernel } from "../support/gpu.js";
import { doubles, exactly, mismatches, patterns, rounded } from "./operands.js";

const COUNT = 2 ** 16;

const words = patterns(COUNT, 6).buffer as ArrayBuffer;
const INPUTS = {
  half: new Uint16Array(COUNT).map((_, index) => index),
  float: Float32Array.from(doubles(COUNT, 7)),
  double: doubles(COUNT, 8),
  int: new Int32Array(words, 0, COUNT),
  uint: new Uint32Array(words, 0, COUNT),
  long: new BigInt64Array(words),
  ulong: new BigUint64Array(words),
};

type Name = keyof typeof INPUTS;

async function check(from: Name, to: Name, statement: string, reference: (x: number | bigint) => number | bigint) {
  const source = `__kernel void apply(__global const ${from}* in, __global ${to}* out) {
    size_t i = get_global_id(0);
    ${statement};
  }`;
  const [, out] = await runKernel(source, [INPUTS[from], new ARRAYS[to](COUNT)], { global: COUNT });
  const [inputs, results] = [INPUTS[from], out].map((lanes) =>
    lanes instanceof Uint16Array ? HALF.decode(lanes) : lanes,
  );
  expect(mismatches<number | bigint>(results, (i) => reference(inputs[i]), inputs)).toEqual([]);
}

describe.for(ROUNDINGS)("rounding with %s", (mode) => {
  test.for([
    ["double", "float", FLOAT],
    ["double", "half", HALF],
    ["float", "half", HALF],
    ["long", "float", FLOAT],
    ["ulong", "float", FLOAT],
    ["long", "double", DOUBLE],
    ["ulong", "double", DOUBLE],
  ] as const)("%s to %s", async ([from, to, format]) => {
    const statement = to === "half" ? `vstore_half_${mode}(in[i], i, out)` : `out[i] = convert_${to}_${mode}(in[i])`;
    await check(from, to, statement, (x) => {
      if (typeof x === "bigint") return rounded(x, 0, format, mode);
      return isRegular(x) ? rounded(...exactly(x), format, mode) : x;
    });
  });
});

test.for(["float", "int", "uint"] as const)("%s to double is exact", (from) =>
  check(from, "double", "out[i] = in[i]", (x) => x),
);

test("every half becomes its float", () => check("half", "float", "out[i] = vload_half(i, in)", (x) => x));

test.for([
  ["double", "int", -(2n ** 31n), 2n ** 31n - 1n],
  ["double", "uint", 0n, 2n ** 32n - 1n],
  ["double", "long", -(2n ** 63n), 2n ** 63n - 1n],
  ["double", "ulong", 0n, 2n ** 64n - 1n],
  ["float", "long", -(2n ** 63n), 2n ** 63n - 1n],
  ["float", "ulong", 0n, 2n ** 64n - 1n],
] as const)("%s to %s truncates and saturates", ([from, to, least, most]) =>
  check(from, to, `out[i] = convert_${to}_sat(in[i])`, (x) => {
    const whole = x <= least ? least : x >= most ? most : BigInt(Math.trunc(Number(x)) || 0);
    return to.endsWith("long") ? whole : Number(whole);
  }),
);
