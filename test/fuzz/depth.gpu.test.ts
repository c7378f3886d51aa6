// Code that is within the compiler's limits but far past WGSL's, which allows about 60 nested statements.

import { expect, test } from "vitest";
import { runKernel } from "../support/gpu.js";
import { times } from "./random.js";

const INPUTS = [0, 1, 2, 59, 60, 61, 99, 100, 150, 199, 200, 201, 499, 500, 1234];
const join = (count, make) => times(count, make).join("\n");

test.each([
  [
    "nested ifs",
    `${join(200, (i) => `if (x > ${i}) { a[id] = ${i}; y++;`)} ${"}".repeat(200)}`,
    (x) => Math.min(x, 200),
  ],
  [
    "nested ifs with work after each",
    `${join(100, (i) => `if (x > ${i}) { a[id] = ${i};`)} ${"y += 2; } else y++;".repeat(100)}`,
    (x) => 2 * Math.min(x, 100) + (x < 100 ? 1 : 0),
  ],
  [
    "an else-if chain",
    `${join(500, (i) => `if (x <= ${i}) y = a[id] + ${i}; else`)} y = -1;`,
    (x) => (x < 500 ? 2 * x : -1),
  ],
  ["a ?: chain", `y = ${join(200, (i) => `x <= ${i} ? a[id] + ${i} :`)} -1;`, (x) => (x < 200 ? 2 * x : -1)],
  ["cases that fall through", `switch (x) { ${join(200, (i) => `case ${i}: y++;`)} }`, (x) => Math.max(0, 200 - x)],
  [
    "forward gotos",
    `${join(100, (i) => `if (x == ${i}) goto l${i};`)} ${join(100, (i) => `l${i}: y++;`)}`,
    (x) => (x < 100 ? 100 - x : 100),
  ],
  ["parentheses", `y = ${"(x - ".repeat(201)}7${")".repeat(201)};`, (x) => x - 7],
  ["a long sum", `y = ${join(2000, () => "x +")} 1;`, (x) => 2000 * x + 1],
  ["a long && with effects", `${join(200, (i) => `(y++, x > ${i}) &&`)} y++;`, (x) => Math.min(x, 200) + 1],
])("%s", async (_, body, expected) => {
  const source = `kernel void k(global int* a) { int id = get_global_id(0), x = a[id], y = 0; ${body} a[id] = y; }`;
  const [values] = await runKernel(source, [Int32Array.from(INPUTS)], { global: INPUTS.length });
  expect([...values]).toEqual(INPUTS.map(expected));
});
