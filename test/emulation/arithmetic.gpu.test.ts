// Emulated `double` and `long` arithmetic, bit for bit against the host's hardware and BigInt.

import { describe, expect, test } from "vitest";
import { QUICK_BUILD_TUNING } from "../../src/compiler/target.js";
import { DOUBLE } from "../accuracy/formats.js";
import { combinations } from "../builtins/numbers.js";
import { evaluate } from "./evaluate.js";
import { doubles, exactly, mismatches, patterns, rounded } from "./operands.js";
import { tunedContext } from "./tuned-context.js";

function fma(a: number, b: number, c: number): number {
  if (!a || !b || !Number.isFinite(a) || !Number.isFinite(b)) return a * b + c;
  if (!Number.isFinite(c)) return c;
  const [[x, xPower], [y, yPower], [z, zPower]] = [a, b, c].map(exactly);
  const power = Math.min(xPower + yPower, zPower);
  return rounded(((x * y) << BigInt(xPower + yPower - power)) + (z << BigInt(zPower - power)), power, DOUBLE, "rte");
}

const EDGES = [0, 5e-324, 2 ** -1022, 2 ** -1022 - 5e-324, 0.5, 1, 1 + 2 ** -52, 3, Number.MAX_VALUE, Infinity, NaN];

/** Three columns: every combination of edges, then random rows, in many of which a sum cancels partly or wholly. */
function doubleOperands(count: number): Float64Array[] {
  const [a, b, c] = [1, 2, 3].map((seed) => doubles(count, seed));
  const edges = EDGES.flatMap((edge) => [edge, -edge]);
  const rows = combinations(edges, edges, edges) as number[][];
  for (const [index, row] of rows.entries()) [a[index], b[index], c[index]] = row;
  for (let index = rows.length; index < count; index++) {
    if (index % 5 === 0) b[index] = a[index] * (index & 8 ? 1 : -1) * (1 - 2 ** -(index % 59));
    if (index % 3 === 0) c[index] = -a[index] * b[index] * (1 + 2 ** -(index % 71));
  }
  return [a, b, c];
}

const contexts = [await tunedContext(QUICK_BUILD_TUNING), await tunedContext()];

describe("double, on a million random and edge operands", () => {
  const [a, b, c] = doubleOperands(2 ** 20);

  test.for<[string, (a: number, b: number, c: number) => number]>([
    ["a + b", (a, b) => a + b],
    ["a - b", (a, b) => a - b],
    ["a * b", (a, b) => a * b],
    ["a / b", (a, b) => a / b],
    ["sqrt(a)", (a) => Math.sqrt(a)],
    ["fma(a, b, c)", fma],
    ["0.75 * a + b * 2 - c / 3", (a, b, c) => 0.75 * a + b * 2 - c / 3],
    ["(a + b) * c - a * a", (a, b, c) => (a + b) * c - a * a],
    ["(a * c) / (b + c) + a", (a, b, c) => (a * c) / (b + c) + a],
    ["a * b + c", (a, b, c) => a * b + c],
    ["-(a * b) * (b - c) / 4 + (c + a)", (a, b, c) => (-(a * b) * (b - c)) / 4 + (c + a)],
    ["0.5 * (a * 0x1p-40 * 0x1p900) + b * c * 2", (a, b, c) => 0.5 * (a * 2 ** -40 * 2 ** 900) + b * c * 2],
    ["(a < c ? a + b : c) * 0x1p-1060 + b * 0.0", (a, b, c) => (a < c ? a + b : c) * 2 ** -1060 + b * 0],
    [
      "(a == b) + 2 * (a != b) + 4 * (a < b) + 8 * (a <= b) + 16 * (a > b) + 32 * (a >= b)",
      (a, b) => +(a === b) + 2 * +(a !== b) + 4 * +(a < b) + 8 * +(a <= b) + 16 * +(a > b) + 32 * +(a >= b),
    ],
  ])("%s", async ([expression, reference]) => {
    const expected = a.map((_, i) => reference(a[i], b[i], c[i]));
    for (const context of contexts) {
      const results = await evaluate("double", expression, [a, b, c], { context });
      expect(mismatches(results, (i) => expected[i], a, b, c)).toEqual([]);
    }
  });
});

test.for([0, 1])("a NaN's payload survives arithmetic, with tuning %i", async (tuning) => {
  const payloads = BigUint64Array.of(0x7ff00000000007a2n, 0x7ff8123400000000n);
  const expression = "as_ulong(sqrt(fma(as_double(a) * 3 + 1, 2.0, 5.0) / 7))";
  const results = await evaluate("ulong", expression, [payloads], { context: contexts[tuning] });
  expect(results).toEqual(payloads.map((bits) => bits | (1n << 51n)));
});

test("variables that stay unpacked through a loop give the same bits", async () => {
  const [a, b, c] = doubleOperands(2 ** 16);
  const setUp = `double2 sum = (double2)(a, c);
    for (int k = 0; k < i % 4; k++) sum = k == 1 ? -sum : sum * b + (double2)(c, sum.x);`;
  const results = await evaluate("double", "sum.y", [a, b, c], { context: contexts[1], setUp });
  const expected = (i: number): number => {
    let [x, y] = [a[i], c[i]];
    for (let k = 0; k < i % 4; k++) [x, y] = k === 1 ? [-x, -y] : [x * b[i] + c[i], y * b[i] + x];
    return y;
  };
  expect(mismatches(results, expected, a, b, c)).toEqual([]);
});

describe.for([
  ["long", BigInt64Array],
  ["ulong", BigUint64Array],
] as const)("%s", ([type, Column]) => {
  const [a, anyB] = [4, 5].map((seed) => new Column(patterns(2 ** 17, seed).buffer as ArrayBuffer));
  const b = anyB.map((divisor, i) => (divisor === 0n || (divisor === -1n && a[i] === -(2n ** 63n)) ? 7n : divisor));

  test.for<[string, (a: bigint, b: bigint) => bigint]>([
    ["a / b", (a, b) => a / b],
    ["a % b", (a, b) => a % b],
    ["a / 10 - b % 1000000007", (a, b) => Column.of(a / 10n - (b % 1000000007n))[0]],
    ["mul_hi(a, b)", (a, b) => (a * b) >> 64n],
  ])("%s", async ([expression, reference]) => {
    const results = await evaluate(type, expression, [a, b]);
    expect(mismatches(results, (i) => reference(a[i], b[i]), a, b)).toEqual([]);
  });

  test("division by zero ends, and harms no other item", async () => {
    const results = await evaluate(type, "a / b + a % b", [Column.of(5n, 47n), Column.of(0n, 10n)]);
    expect(results[1]).toBe(11n);
  });
});
