// Comparing, classifying and choosing, with NaN, infinity and both zeros.

import { expect, test } from "vitest";
import { isNegative } from "../accuracy/formats.js";
import { runKernel } from "../support/gpu.js";
import { faultsOf } from "./lanes.js";
import { bitsOf, combinations, edgeValues, FLOAT_NAMES, integerName, leastNormal, wrap } from "./numbers.js";

const ordered = (a, b) => !Number.isNaN(a) && !Number.isNaN(b);
/** Either zero may be the lesser of the two. */
const ignoringNaN = (pick) => (a, b) =>
  a === 0 && b === 0 ? undefined : ordered(a, b) ? pick(a, b) : Number.isNaN(a) ? b : a;

const shapes = FLOAT_NAMES.flatMap((type) => [1, type === "float" ? 8 : 3].map((lanes) => [type, lanes]));

test.each(shapes)("relations of %s with %i lanes", async (type, lanes) => {
  const relations = {
    "isequal(a, b)": (a, b) => a === b,
    "isnotequal(a, b)": (a, b) => a !== b,
    "isgreater(a, b)": (a, b) => a > b,
    "isgreaterequal(a, b)": (a, b) => a >= b,
    "isless(a, b)": (a, b) => a < b,
    "islessequal(a, b)": (a, b) => a <= b,
    "islessgreater(a, b)": (a, b) => a < b || a > b,
    "isordered(a, b)": ordered,
    "isunordered(a, b)": (a, b) => !ordered(a, b),
    "isnan(a)": Number.isNaN,
    "isfinite(a)": Number.isFinite,
    "isinf(a)": (a) => Math.abs(a) === Number.POSITIVE_INFINITY,
    "isnormal(a)": (a) => Number.isFinite(a) && Math.abs(a) >= leastNormal(type),
    "signbit(a)": isNegative,
  };
  const checks = Object.entries(relations).map(([code, holds]) => ({
    code,
    type: lanes > 1 ? integerName(bitsOf(type), true) : "int",
    reference: (a, b) => (holds(a, b) ? (lanes > 1 ? -1n : 1n) : 0n),
  }));
  const values = edgeValues(type);
  expect(await faultsOf(checks, [type, type], combinations(values, values), lanes)).toEqual([]);
});

test.each(shapes)("signs and extremes of %s with %i lanes", async (type, lanes) => {
  const [least, greatest] = [Math.min, Math.max].map(ignoringNaN);
  const references = {
    "fabs(a)": (a) => Math.abs(a),
    "copysign(a, b)": (a, b) => (isNegative(b) ? -Math.abs(a) : Math.abs(a)),
    "sign(a)": (a) => (Number.isNaN(a) ? 0 : Math.sign(a)),
    "step(a, b)": (a, b) => (b < a ? 0 : 1),
    "fmin(a, b)": least,
    "fmax(a, b)": greatest,
    "clamp(a, -1, 2)": (a) => least(greatest(a, -1), 2),
  };
  const checks = Object.entries(references).map(([code, reference]) => ({ code, type, reference }));
  const values = edgeValues(type);
  expect(await faultsOf(checks, [type, type], combinations(values, values), lanes)).toEqual([]);
});

test.each([
  ["uchar", "char", 16],
  ["half", "ushort", 3],
  ["float", "int", 1],
  ["float", "uint", 4],
  ["double", "long", 1],
  ["long", "ulong", 2],
])("select of %s by %s with %i lanes", async (type, mask, lanes) => {
  const chosen = (c) => (lanes === 1 ? c !== 0n : wrap(integerName(bitsOf(mask), true), c) < 0n);
  const check = { code: "select(a, b, c)", type, reference: (a, b, c) => (chosen(c) ? b : a) };
  const rows = combinations(edgeValues(type), edgeValues(type).slice(2, 5), edgeValues(mask));
  expect(await faultsOf([check], [type, type, mask], rows, lanes)).toEqual([]);
});

test("any and all look at the top bit of every lane", async () => {
  const source = `kernel void run(global const int* masks, global int8* out) {
    int i = get_global_id(0);
    int16 v = (int16)masks[i] << (int16)(31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16);
    char3 c = convert_char3(v.s012 >> 24);
    long2 l = convert_long2(v.s01);
    out[i] = (int8)(any(v), all(v), any(c), all(c), any(l), all(l), any(v.s0), all(v.s0));
  }`;
  const masks = [0, 1, 2, 3, 4, 7, 0x8000, 0x7fff, 0xfffe, 0xffff];
  const [, out] = await runKernel(source, [Int32Array.from(masks), new Int32Array(80)], { global: 10 });
  const expected = masks.flatMap((mask) =>
    [0xffff, 7, 3, 1].flatMap((lanes) => [(mask & lanes) !== 0, (mask & lanes) === lanes]),
  );
  expect([...out]).toEqual(expected.map(Number));
});
