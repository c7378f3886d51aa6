// Common functions, the functions of `half`, the hardware forms and calls with constant arguments.

import { expect, test } from "vitest";
import { fromHalf } from "../cases/values.js";
import { runKernel } from "../support/gpu.js";
import { arrayOf, faultsOf } from "./lanes.js";
import { combinations, edgeValues, roundToFloat } from "./numbers.js";

const checksOf = (type, references, ulps) =>
  Object.entries(references).map(([code, reference]) => ({ code, type, reference, ulps }));

test.each([
  ["half", 3],
  ["float", 1],
  ["float", 8],
  ["double", 2],
])("common functions of %s with %i lanes", async (type, lanes) => {
  const references = {
    "mix(a, b, c)": (a, b, c) => a + (b - a) * c,
    [`mix(a, b, (${type})0.25f)`]: (a, b) => a + (b - a) / 4,
    "mad(a, b, c)": (a, b, c) => a * b + c,
    "degrees(a)": (a) => (a * 180) / Math.PI,
    "radians(a)": (a) => (a * Math.PI) / 180,
    "smoothstep(a, b, c)": (a, b, c) => {
      const t = Math.min(Math.max((c - a) / (b - a), 0), 1);
      return t * t * (3 - 2 * t);
    },
  };
  const rows = combinations([-2, 0, 0.5], [0.75, 3, 6], [0, 0.125, 0.625, 1]);
  expect(await faultsOf(checksOf(type, references, 8), [type, type, type], rows, lanes)).toEqual([]);
});

test.each([1, 3])("functions of half with %i lanes", async (lanes) => {
  const fraction = (a) => (a === 0 ? a : Math.min(roundToFloat("half", a - Math.floor(a)), 1 - 2 ** -11));
  const exact = checksOf("half", {
    "nextafter(a, b)": (a, b) => {
      if (!(a < b || a > b)) return a === b ? b : Number.NaN;
      if (a === 0) return Math.sign(b) * 2 ** -24;
      return fromHalf(arrayOf("half", [a])[0] + (a < b === a > 0 ? 1 : -1));
    },
    "fract(a, &b)": (a) => (Math.abs(a) === Number.POSITIVE_INFINITY ? 0 * Math.sign(a) : fraction(a)),
    "(fract(a, &b), b)": (a) => Math.floor(a),
    "(modf(a, &b), b)": (a) => Math.trunc(a),
    "sqrt(fabs(a))": (a) => roundToFloat("half", Math.sqrt(Math.abs(a))),
    "ldexp(a, -3)": (a) => roundToFloat("half", a / 8),
    "nan(as_ushort#(a))": () => Number.NaN,
  });
  const close = checksOf("half", { "exp(a)": (a) => roundToFloat("half", Math.exp(a)) }, 1);
  const values = edgeValues("half");
  expect(await faultsOf([...exact, ...close], ["half", "half"], combinations(values, values), lanes)).toEqual([]);
});

test("half is rounded after every step, over its whole range", async () => {
  const half = (x) => roundToFloat("half", x);
  const checks = [
    { code: "(half)a", type: "half", reference: half },
    { code: "(float)(half)a", type: "float", reference: half },
    { code: "(half)a * (half)a - (half)a", type: "half", reference: (a) => half(half(half(a) ** 2) - half(a)) },
  ];
  // Each lies halfway between two halves.
  const rows = Array.from({ length: 0x10000 }, (_, bits) => [(fromHalf(bits) + fromHalf((bits + 1) & 0xffff)) / 2]);
  expect(await faultsOf(checks, ["float"], rows, 1)).toEqual([]);
});

test("fma of half rounds once", async () => {
  // Products that lie halfway between two halves, which an addend too small for a float sum decides.
  const factors = [96, -96, 640, 1 + 2 ** -10, 1 + 3 * 2 ** -10, 1 + 2 ** -9, 65504];
  const rows = combinations(factors, factors, [2 ** -24, -(2 ** -24), 0, 1, Number.NEGATIVE_INFINITY]);
  const checks = checksOf("half", { "fma(a, b, c)": (a, b, c) => roundToFloat("half", a * b + c) });
  expect(await faultsOf(checks, ["half", "half", "half"], rows, 1)).toEqual([]);
});

test.each(["float", "double"])("small constant powers of %s keep their special values", async (type) => {
  const calls = [...[0.5, 1, 2, 7].map((power) => ["pow", power]), ["pown", 3], ["pown", 8]];
  const references = calls.map(([fn, power]) => [`${fn}(a, ${power})`, (a) => roundToFloat(type, a ** power)]);
  const checks = checksOf(type, Object.fromEntries(references), 16);
  expect(await faultsOf(checks, [type], combinations(edgeValues(type)), 1)).toEqual([]);
});

const APPROXIMATED = {
  "cos(a)": Math.cos,
  "sin(a)": Math.sin,
  "tan(a)": Math.tan,
  "exp(a)": Math.exp,
  "exp2(a)": (a) => 2 ** a,
  "exp10(a)": (a) => 10 ** a,
  "log(a)": Math.log,
  "log2(a)": Math.log2,
  "log10(a)": Math.log10,
  "sqrt(a)": Math.sqrt,
  "rsqrt(a)": (a) => a ** -0.5,
  "powr(a, b)": (a, b) => a ** b,
};
const APPROXIMATE_ULPS = 8192;
const ordinaryRows = combinations([0.4, 0.7, 2, 2.6].map(Math.fround), [-3, 0, 0.5, 2, 5]);

test.each([
  ["native_", 8],
  ["half_", 1],
])("the %s functions with %i lanes", async (prefix, lanes) => {
  const references = { ...APPROXIMATED, "recip(a)": (a) => 1 / a, "divide(b, a)": (a, b) => b / a };
  const checks = checksOf("float", references, APPROXIMATE_ULPS).map((check) => ({
    ...check,
    code: prefix + check.code,
  }));
  expect(await faultsOf(checks, ["float", "float"], ordinaryRows, lanes)).toEqual([]);
});

test("-cl-fast-relaxed-math keeps the sign of an odd power", async () => {
  const references = { ...APPROXIMATED, "pow(-a, b)": (a, b) => (Number.isInteger(b) ? (-a) ** b : undefined) };
  const checks = checksOf("float", references, APPROXIMATE_ULPS);
  expect(await faultsOf(checks, ["float", "float"], ordinaryRows, 3, "-cl-fast-relaxed-math")).toEqual([]);
});

test("constant arguments that WGSL would refuse give OpenCL's results", async () => {
  const calls = {
    "sqrt(-1.0f)": Number.NaN,
    "log(0.0f)": Number.NEGATIVE_INFINITY,
    "native_log(0.0f)": Number.NEGATIVE_INFINITY,
    "exp(100.0f)": Number.POSITIVE_INFINITY,
    "pow(1.0f, NAN)": 1,
    "pow(-2.0f, 3)": -8,
    "clamp(7, 5, 1)": 1,
    "abs(INT_MIN)": 2 ** 31,
    "fmax(NAN, 2.0f)": 2,
    "convert_int_sat(3e9f) - INT_MAX": 0,
    "dot((float2)(3e38f), (float2)(2.0f))": Number.POSITIVE_INFINITY,
    "ilogb(0.0f) == FP_ILOGB0 && ilogb(NAN) == FP_ILOGBNAN": 1,
    "fabs(-INFINITY)": Number.POSITIVE_INFINITY,
  };
  const body = Object.keys(calls).map((call, i) => `out[${i}] = ${call};`);
  const [out] = await runKernel(`kernel void run(global float* out) { ${body.join("\n")} }`, [
    new Float32Array(body.length),
  ]);
  expect([...out]).toEqual(Object.values(calls));
});
