// Floats that C widens to `double` and back give the same bits when the compiler does without the doubles.

import { expect, test } from "vitest";
import { combinations } from "../builtins/numbers.js";
import { evaluate } from "./evaluate.js";
import { mismatches, patterns } from "./operands.js";
import { tunedContext } from "./tuned-context.js";

const context = await tunedContext();
const [a, b] = [1, 2].map((seed) => new Float32Array(patterns(2 ** 15, seed).buffer));
const edges = [0, 2 ** -149, 2 ** -126, 2 ** -103, 0.1, 0.5, 3e38, Infinity, NaN].flatMap((x) => [x, -x]);
for (const [index, row] of combinations(edges, edges).entries()) [a[index], b[index]] = row;
for (let index = 1000; index < 3000; index++) b[index] = -a[index] * (1 + 2 ** -(index % 25));

const ORDERS = ["<", "<=", "==", "!=", ">=", ">"];
const orders = (x: string, y: string) => ORDERS.map((op, bit) => `(${x} ${op} ${y}) * ${2 ** bit}`).join(" + ");
const ordersOf = (x: number, y: number) =>
  [x < y, x <= y, x === y, x !== y, x >= y, x > y].reduce((sum, holds, bit) => sum + Number(holds) * 2 ** bit, 0);

test.for<[string, (a: number, b: number) => number]>([
  ["(double)a + b", (a, b) => a + b],
  ["(double)a - b", (a, b) => a - b],
  ["(double)a * b", (a, b) => a * b],
  ["(double)a / 4.0", (a) => a / 4],
  ["1.0 - (double)a", (a) => 1 - a],
  ["(double)a * 0.1", (a) => a * 0.1],
  ["convert_float2(convert_double2((float2)(a, b)) * 0.75).y", (_, b) => b * 0.75],
  [orders("(double)a", "b"), ordersOf],
  ...[0, 0.1, -0.1, 1e-50, -1e300].map((c) => [orders("(double)a", c.toExponential()), (a) => ordersOf(a, c)]),
])("%s", async ([expression, reference]) => {
  const results = await evaluate("float", expression, [a, b], { context });
  expect(mismatches(results, (i) => Math.fround(reference(a[i], b[i])), a, b)).toEqual([]);
});
