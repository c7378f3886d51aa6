// `convert_type` in every rounding mode, with and without saturation, and `as_type`.

import { expect, test } from "vitest";
import { runKernel } from "../support/gpu.js";
import { faultsOf } from "./lanes.js";
import {
  edgeValues,
  FLOAT_NAMES,
  INTEGER_NAMES,
  isFloatName,
  ROUNDINGS,
  rangeOf,
  roundToFloat,
  roundToInteger,
  saturate,
  ulp,
  wrap,
} from "./numbers.js";

const POWERS = [7, 8, 11, 15, 16, 24, 25, 31, 32, 53, 54, 62, 63, 64];

/** Values on, beside and halfway between those of every narrower type. */
function inputsFor(type) {
  const near = isFloatName(type)
    ? [...POWERS, 0, 1, -14, -24, -25].flatMap((power) => {
        const x = 2 ** power;
        const steps = [0, 0.5, 1, 1.5, ulp(type, x), x * 2 ** -11, x * 3 * 2 ** -11, x * 2 ** -24, x * 3 * 2 ** -24];
        return [...steps.flatMap((step) => [x + step, x - step]), x - ulp(type, x) / 2, 65519, 65520];
      })
    : POWERS.flatMap((power) => {
        const x = 2n ** BigInt(power);
        const steps = [11n, 24n, 53n].flatMap((digits) => [x >> digits, (x >> digits) + 1n, 3n * (x >> digits)]);
        return [x, x - 1n, ...steps.map((step) => x + step)];
      });
  const representable = (x) => (isFloatName(type) ? roundToFloat(type, x) : wrap(type, x));
  return [...new Set([...edgeValues(type), ...near.flatMap((x) => [representable(x), representable(-x)])])].map((x) => [
    x,
  ]);
}

function toInteger(type, x, saturated, mode) {
  if (typeof x === "bigint") return saturated ? saturate(type, x) : wrap(type, x);
  if (Number.isNaN(x)) return saturated ? 0n : undefined;
  const exact = Number.isFinite(x) ? BigInt(roundToInteger(x, mode)) : BigInt(Math.sign(x)) << 70n;
  const [least, greatest] = rangeOf(type);
  return saturated || (exact >= least && exact <= greatest) ? saturate(type, exact) : undefined;
}

function checksFrom(source, type) {
  const modes = isFloatName(source) || isFloatName(type) ? ["", ...ROUNDINGS] : ["", "rtp"];
  return modes.flatMap((mode) =>
    (isFloatName(type) ? [""] : ["", "_sat"]).map((sat) => ({
      code: `convert_${type}#${sat}${mode && `_${mode}`}(a)`,
      type,
      reference: (a) =>
        isFloatName(type) ? roundToFloat(type, a, mode || "rte") : toInteger(type, a, sat, mode || "rtz"),
    })),
  );
}

const ALL = [...INTEGER_NAMES, ...FLOAT_NAMES];

test.each(ALL)("conversions from %s", async (source) => {
  const groups = isFloatName(source) ? [ALL.slice(0, 4), ALL.slice(4, 6), ALL.slice(6, 8), FLOAT_NAMES] : [ALL];
  for (const targets of groups) {
    const checks = targets.flatMap((type) => checksFrom(source, type));
    expect(await faultsOf(checks, [source], inputsFor(source), 1)).toEqual([]);
  }
});

test.each([
  ["float", "uchar", 4],
  ["float", "int", 8],
  ["float", "half", 3],
  ["int", "char", 16],
  ["ulong", "float", 3],
  ["double", "float", 2],
])("conversions from %s to %s with %i lanes", async (source, type, lanes) => {
  expect(await faultsOf(checksFrom(source, type), [source], inputsFor(source), lanes)).toEqual([]);
});

test("as_type keeps the bytes in order between widths", async () => {
  const source = `kernel void run(global const uint4* in, global uint* out) {
    uint4 v = in[0];
    out[0] = as_uchar16(v).s6;
    out[1] = as_ushort8(v).s5;
    out[2] = as_ulong2(v).y >> 32;
    out[3] = as_uint(as_uchar4(v.x).wzyx);
    out[4] = as_uint4(as_float3(v)).z;
    out[5] = as_ushort8(v.xyz).s4;
    out[6] = as_uint2(as_double(v.xy)).y;
    out[7] = as_uchar3(v.y).z;
  }`;
  const bytes = Uint8Array.from({ length: 16 }, (_, i) => 0x10 + i);
  const [, out] = await runKernel(source, [bytes, new Uint32Array(8)]);
  expect([...out]).toEqual([0x16, 0x1b1a, 0x1f1e1d1c, 0x10111213, 0x1b1a1918, 0x1918, 0x17161514, 0x16]);
});
