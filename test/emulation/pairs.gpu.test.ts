// -cleat-double=pairs. On a GPU, these also show that the driver's regrouping of floats does no harm.

import { describe, expect, test } from "vitest";
import { generator } from "../accuracy/inputs.js";
import { combinations } from "../builtins/numbers.js";
import { evaluate } from "./evaluate.js";
import { mismatches } from "./operands.js";
import { PAIR_CASES, worstPairError } from "./pair-errors.js";
import { tunedContext } from "./tuned-context.js";

const context = await tunedContext();
const inPairs = (expression: string, columns: Float64Array[], setUp = "") =>
  evaluate("double", expression, columns, { context, options: "-cleat-double=pairs", setUp });
const columnsOf = (rows: number[][]) => rows[0].map((_, column) => Float64Array.from(rows, (row) => row[column]));

test.for(PAIR_CASES)("%s keeps within its limit", async (each) => {
  expect(await worstPairError(each, 2 ** 14, context)).toBeLessThanOrEqual(each[1]);
});

test("a search for the machine's epsilon finds about a double's", async () => {
  const [epsilon] = await inPairs("a", [Float64Array.of(1)], "while (1.0 + a * 0.5 > 1.0) a *= 0.5;");
  expect(epsilon).toBe(2 ** -53);
});

test("a long sum in a loop keeps what a float would lose", async () => {
  const setUp = "double2 sum = a; for (int k = 0; k < (int)c; k++) sum += (double2)(b, k * 0.1f);";
  const [result] = await inPairs("sum.x", columnsOf([[1, 1e-9, 1000]]), setUp);
  expect(result).toBeCloseTo(1.000001, 11);
});

test("a minimum that starts as DBL_MAX keeps it", async () => {
  const setUp = "double least = DBL_MAX; for (int k = 0; k < (int)a; k++) if (k * b < least) least = k * b;";
  const results = await inPairs(
    "least == DBL_MAX ? -1 : least * 2",
    columnsOf([
      [0, 1],
      [3, -2],
    ]),
    setUp,
  );
  expect([...results]).toEqual([-1, -8]);
});

test("sums and products of whole numbers are exact up to 2^46", async () => {
  const random = generator(3);
  const rows = Array.from({ length: 4000 }, (_, i) =>
    [i % 46, 45 - (i % 46), 45].map((bits) => Math.ceil(random() * 2 ** bits)),
  );
  const [a, b, c] = columnsOf(rows);
  const results = await inPairs("a * b + c", [a, b, c]);
  expect(mismatches(results, (i) => a[i] * b[i] + c[i], a, b, c)).toEqual([]);
});

test("results that a pair holds are exact, so whole numbers stay whole", async () => {
  const rows = combinations([1, 3, 7, 10, 41, 1000003, -16777215], [2, 3, 49, 12345, -0.375]) as number[][];
  const [a, b] = columnsOf(rows);
  const products = a.map((x, i) => x * b[i]);
  expect(await inPairs("a * b", [a, b])).toEqual(products);
  expect(await inPairs("a / b", [products, b])).toEqual(a);
  expect(await inPairs("sqrt(a * a)", [a])).toEqual(a.map(Math.abs));
  expect(await inPairs("(int)a * 100 + 0.5 + (uint)4294967295u", [a])).toEqual(a.map((x) => x * 100 + 4294967295.5));
});

describe("zeros, infinities and NaN", () => {
  const values = [0, 1.5, 2 ** 100, Infinity, NaN].flatMap((value) => [value, -value]);
  const [a, b] = columnsOf(combinations(values, values) as number[][]);
  const inRange = (x: number) => (Number.isFinite(Math.fround(x)) ? x : Math.fround(x));
  const near = (x: number) => Math.fround(x);

  test.for<[string, (a: number, b: number) => number]>([
    ["a + b", (a, b) => a + b],
    ["a - b", (a, b) => a - b],
    ["a - a", (a) => a - a],
    ["a * b", (a, b) => a * b],
    ["a * b + a", (a, b) => inRange(a * b) + a],
    ["a / b", (a, b) => a / b],
    ["-(a * 0.0) + (b + 0.0) * 0.0", (a, b) => -(a * 0) + (b + 0) * 0],
    ["sqrt(a)", Math.sqrt],
    ["rsqrt(a)", (a) => 1 / Math.sqrt(a)],
    [
      "(a * 2 < b * 2) + 2 * (a * 2 >= b * 2) + 4 * (a * 2 != b * 2)",
      (a, b) => +(a < b) + 2 * +(a >= b) + 4 * +(a !== b),
    ],
  ])("%s", async ([expression, reference]) => {
    const results = (await inPairs(expression, [a, b])).map(near);
    expect(mismatches(results, (i) => near(reference(a[i], b[i])), a, b)).toEqual([]);
  });
});

test("outside float's range, arithmetic gives zero or infinity, and all else keeps every bit", async () => {
  const a = Float64Array.of(1e300, -1e300, 1e-300, -5e-324, 1 / 3);
  expect((await inPairs("a * 1.5", [a])).slice(0, 4)).toEqual(Float64Array.of(Infinity, -Infinity, 0, -0));
  expect(await inPairs("fmax(-a, fabs(a))", [a])).toEqual(a.map(Math.abs));
  expect(await inPairs("a > 1e299 || (a > 0 && a < 1e-299)", [a])).toEqual(Float64Array.of(1, 0, 1, 0, 0));
  expect(await inPairs("length((double2)(a, 0))", [Float64Array.of(0, 2 ** 100, 2 ** -100)])).toEqual(
    Float64Array.of(0, 2 ** 100, 2 ** -100),
  );
});
