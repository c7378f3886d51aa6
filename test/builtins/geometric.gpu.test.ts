// Geometric functions, from the smallest vectors to the largest.

import { expect, test } from "vitest";
import { runKernel } from "../support/gpu.js";
import { agrees, arrayOf, lanesOf } from "./lanes.js";
import { roundToFloat } from "./numbers.js";

const INFINITY = Number.POSITIVE_INFINITY;
const SCALES = { half: [-10, 0, 10], float: [-120, -70, -51, 0, 61, 70, 120], double: [-1060, -600, 0, 510, 1010] };

/** Runs `body`, which fills `r[0]` to `r[3]` from the vector `p`, on each of `vectors`. */
async function run(type, vectors, body, options) {
  const { length } = vectors[0];
  const source = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void run(global const ${type}* in, global ${type}* out) {
      ${type}${length} p = vload${length}(get_global_id(0), in);
      global ${type}* r = out + 5 * get_global_id(0);
      ${body}
    }`;
  const args = [arrayOf(type, vectors.flat()), arrayOf(type, new Array(5 * vectors.length).fill(0))];
  const [, out] = await runKernel(source, args, { global: vectors.length, options });
  return vectors.map((_, i) => lanesOf(type, out).slice(5 * i, 5 * i + 5));
}

function expectClose(type, got, want, ulps) {
  const snapped = want.map((value, i) => (agrees(type, got[i], value, ulps) ? value : got[i]));
  expect(snapped).toEqual(want);
}

test.each([
  ["half", 3],
  ["float", 2],
  ["float", 3],
  ["float", 4],
  ["double", 3],
])("length and normalize of %s%i neither overflow nor underflow", async (type, lanes) => {
  const direction = [3, -4, 12, 0.5].slice(0, lanes);
  const size = Math.hypot(...direction);
  const vectors = SCALES[type].map((power) => direction.map((x) => x * 2 ** power));
  const results = await run(type, vectors, `r[0] = length(p); vstore${lanes}(normalize(p), 0, r + 1);`);
  for (const [i, power] of SCALES[type].entries()) {
    expectClose(type, results[i], [size * 2 ** power, ...direction.map((x) => x / size)], 4);
  }
});

test.each(["float", "double"])("length and normalize of %s at zero, infinity and NaN", async (type) => {
  const vectors = [
    [0, 0, 0],
    [INFINITY, 5, -INFINITY],
    [1, Number.NaN, 2],
  ];
  const results = await run(type, vectors, "r[0] = length(p); vstore3(normalize(p), 0, r + 1);");
  expectClose(type, results[0], [0, 0, 0, 0], 0);
  expectClose(type, results[1], [INFINITY, Math.SQRT1_2, 0, -Math.SQRT1_2], 4);
  expectClose(type, results[2], new Array(4).fill(Number.NaN), 0);
});

test.each(["half", "float", "double"])("products and distances of %s", async (type) => {
  const vectors = [[1, -2, 3.5, 4]];
  const [products] = await run(type, vectors, "r[0] = dot(p, p.wzyx); vstore4(cross(p, p.yzwx), 0, r + 1);");
  expect(products).toEqual([-6, -20.25, -11, -0.5, 0]);
  const body = "r[0] = distance(p.xy, p.wy); r[1] = distance(p.y, p.w); r[2] = normalize(p.y); r[3] = dot(p.y, p.z);";
  expectClose(type, (await run(type, vectors, body))[0], [3, 6, -1, -7], 4);
});

test.each([
  ["fast_", ""],
  ["", "-cl-fast-relaxed-math"],
])("the fast forms, by the prefix '%s' or the option '%s'", async (prefix, options) => {
  const body = `r[0] = ${prefix}length(p); r[1] = ${prefix}distance(p, -p); vstore3(${prefix}normalize(p), 0, r + 2);`;
  const results = await run(
    "float",
    [
      [3, -4, 12],
      [0, 0, 0],
    ],
    body,
    options,
  );
  expectClose(
    "float",
    results[0],
    [13, 26, 3 / 13, -4 / 13, 12 / 13].map((x) => roundToFloat("float", x)),
    8192,
  );
  expectClose("float", results[1], [0, 0, 0, 0, 0], 0);
});
