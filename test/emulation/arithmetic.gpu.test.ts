// Emulated `double` and `long` arithmetic, bit for bit against the host's hardware and BigInt.

import { beforeAll, describe, expect, test } from "vitest";
import { GPU_TUNING, QUICK_BUILD_TUNING } from "../../src/compiler/target.js";
import { type Context, createContext } from "../../src/index.js";
import { overrides } from "../../src/runtime/testing.js";
import { DOUBLE } from "../accuracy/formats.js";
import { combinations } from "../builtins/numbers.js";
import { runKernel } from "../support/gpu.js";
import { doubles, exactly, mismatches, patterns, rounded } from "./operands.js";

async function evaluate<T extends Float64Array | BigInt64Array | BigUint64Array>(
  type: string,
  expression: string,
  operands: T[],
  context?: Context,
): Promise<T> {
  const names = operands.map((_, k) => "abc"[k]);
  const source = `__kernel void apply(${names.map((name) => `__global ${type}* ${name}s`)}) {
    size_t i = get_global_id(0);
    ${type} ${names.map((name) => `${name} = ${name}s[i]`)};
    as[i] = ${expression};
  }`;
  const copies = operands.map((column) => column.slice() as T);
  return (await runKernel(source, copies, { global: operands[0].length, context }))[0];
}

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

describe("double, on a million random and edge operands", () => {
  const [a, b, c] = doubleOperands(2 ** 20);
  const contexts: Context[] = [];

  beforeAll(async () => {
    // Real GPUs have quick paths that software adapters lack. Both kinds of code run here on either.
    for (const tuning of [QUICK_BUILD_TUNING, GPU_TUNING]) {
      overrides.target = { tuning };
      contexts.push(await createContext());
    }
    overrides.target = undefined;

    return () => {
      for (const context of contexts) context.release();
    };
  });

  test.for<[string, (a: number, b: number, c: number) => number]>([
    ["a + b", (a, b) => a + b],
    ["a - b", (a, b) => a - b],
    ["a * b", (a, b) => a * b],
    ["a / b", (a, b) => a / b],
    ["sqrt(a)", (a) => Math.sqrt(a)],
    ["fma(a, b, c)", fma],
    ["0.75 * a + b * 2 - c / 3", (a, b, c) => 0.75 * a + b * 2 - c / 3],
    [
      "(a == b) + 2 * (a != b) + 4 * (a < b) + 8 * (a <= b) + 16 * (a > b) + 32 * (a >= b)",
      (a, b) => +(a === b) + 2 * +(a !== b) + 4 * +(a < b) + 8 * +(a <= b) + 16 * +(a > b) + 32 * +(a >= b),
    ],
  ])("%s", async ([expression, reference]) => {
    const expected = a.map((_, i) => reference(a[i], b[i], c[i]));
    for (const context of contexts) {
      const results = await evaluate("double", expression, [a, b, c], context);
      expect(mismatches(results, (i) => expected[i], a, b, c)).toEqual([]);
    }
  });
});

test("a NaN's payload survives arithmetic", async () => {
  const payloads = BigUint64Array.of(0x7ff00000000007a2n, 0x7ff8123400000000n);
  const results = await evaluate("ulong", "as_ulong(sqrt(fma(as_double(a) * 3 + 1, 2.0, 5.0) / 7))", [payloads]);
  expect(results).toEqual(payloads.map((bits) => bits | (1n << 51n)));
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
