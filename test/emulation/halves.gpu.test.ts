// `half` arithmetic, bit for bit. A device with exact 16-bit floats uses them, and any other goes through `float`.

import { expect, test } from "vitest";
import { HALF } from "../accuracy/formats.js";
import { combinations } from "../builtins/numbers.js";
import { runKernel } from "../support/gpu.js";
import { mismatches, patterns } from "./operands.js";

const [a, b] = [1, 2].map((seed) => HALF.decode(new Uint16Array(patterns(3 * 2 ** 10, seed).buffer)));
const edges = [0, 2 ** -24, 2 ** -14, 1, 2048, 65504, Infinity, NaN].flatMap((x) => [x, -x]);
for (const [index, row] of combinations(edges, edges).entries()) [a[index], b[index]] = row;
const { round } = HALF;

test.for<[string, string, (a: number, b: number) => number]>([
  ["a * b + a", "", (a, b) => round(a * b) + a],
  ["(a + b) - a", "2", (a, b) => round(a + b) - a],
  ["a * 0.0h + (b - b)", "3", (a, b) => a * 0 + (b - b)],
  ["a / a", "", (a) => a / a],
  ["(a - b) * (a + 0.0h)", "8", (a, b) => round(a - b) * (a + 0)],
])("%s in half%s", async ([expression, lanes, reference]) => {
  const [load, store] = lanes ? [`vload${lanes}(i, p)`, `vstore${lanes}(v, i, p)`] : ["p[i]", "p[i] = v"];
  const source = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    #define LOAD(p) ${load}
    #define STORE(v, p) ${store}
    kernel void apply(global half* as, global half* bs) {
      size_t i = get_global_id(0);
      half${lanes} a = LOAD(as), b = LOAD(bs);
      STORE(${expression}, as);
    }`;
  const [results] = await runKernel(source, [a, b].map(HALF.encode), { global: a.length / Number(lanes || 1) });
  expect(mismatches(HALF.decode(results), (i) => round(reference(a[i], b[i])), a, b)).toEqual([]);
});
