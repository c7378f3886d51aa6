// The parts that are loaded for a program are enough for it, and no more than it needs.

import { expect, test } from "vitest";
import { builtinNames } from "../../src/compiler/front/builtins/signatures.js";
import { compileProgram } from "../../src/compiler/front/compile.js";
import { entry } from "../../src/compiler/maps.js";
import { plainLaunch } from "../../src/compiler/offline.js";
import { loadPartsFor } from "../../src/compiler/parts/load.js";
import { loadedCode, loadedLibrary } from "../../src/compiler/parts/loaded.js";
import { needsOf } from "../../src/compiler/parts/needs.js";
import { compileShader } from "../../src/compiler/shader.js";
import { CORE_TARGET, withChanges } from "../../src/compiler/target.js";
import { forgetParts } from "../support/parts.js";

const call = (name: string, args: string, type: string) =>
  `kernel void k(global ${type}* x, global int* n, global uchar* out) {
    __typeof__(${name}(${args})) result = ${name}(${args});
    *(global __typeof__(result)*)out = result;
  }`;
const ARGUMENTS = ["*x", "*x, x[1]", "*x, x[1], x[2]", "*x, *n", "*x, n", "*x, x", "*x, x[1], n"];

function builds(source: string) {
  try {
    compileProgram(source);
    return true;
  } catch {
    return false;
  }
}

/** What is linked for a target is kept, and would cover for a missing part. So each set of parts has its own. */
const targets = new Map();

/** Compiles with no part but those that are loaded for this source, and gives their names. */
async function partsOf(source: string, options = "") {
  forgetParts();
  const program = compileProgram(source, { options });
  await loadPartsFor(needsOf(program), CORE_TARGET, program.options);
  const parts = Object.keys({ ...loadedCode, ...loadedLibrary });
  const target = entry(targets, parts.toSorted().join(), () => withChanges(CORE_TARGET, {}));
  const [kernel] = program.kernels;
  expect(compileShader(program, kernel, plainLaunch(kernel, {}), target).code, source).toContain("@compute");
  return parts;
}

/** Gives those of the two largest families of math functions that any of the sources loads. */
async function mathOfEach(sources: string[], options = "") {
  const loaded = new Set<string>();
  for (const source of sources) for (const part of await partsOf(source, options)) loaded.add(part);
  return ["rare-float", "double"].filter((part) => loaded.has(part));
}

test.each([
  ["half", ["rare-float"], ""],
  ["float", ["rare-float"], ""],
  ["float", ["rare-float"], "-cl-fast-relaxed-math"],
  ["double2", ["double"], ""],
  ["long", ["rare-float"], ""],
])("every built-in on %s links with the math of %j alone %s", async (type, expected, options) => {
  const names = builtinNames().filter((name) => !/^(as|convert)_|^v(load|store)|image|group|^atom|^get_/.test(name));
  const sources = names.flatMap((name) => ARGUMENTS.map((args) => call(name, args, type)).find(builds) ?? []);
  expect(sources.length).toBeGreaterThan(15);
  expect(await mathOfEach(sources, options)).toEqual(expected);
});

test("every cast, conversion and quotient links", async () => {
  const types = ["char", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"];
  const sources = types.flatMap((from) =>
    types.flatMap((to) =>
      ["", "_rte", "_rtn", "_sat", "_sat_rtp"]
        .map((mode) => `convert_${to}${mode}(*x)`)
        .concat("*x", "*x / *y", "*x % *y")
        .map((value) => `kernel void k(global ${from}* x, global ${to}* y) { *y = ${value}; }`),
    ),
  );
  expect(await mathOfEach(sources.filter(builds))).toEqual([]);
});

test.each([
  ["float4", "mad(floor(*x), sqrt(x[1]), mix(x[2], x[3], dot(x[4], x[5])))", []],
  ["float", "convert_int_rte(smoothstep(x[0], x[1], rsqrt(x[2])))", ["common"]],
  ["float", "half_sin(*x)", ["float"]],
  ["float", "sin(*x) + cos(x[1]) + exp(x[2]) + log(x[3]) + pow(x[4], x[5])", ["float"]],
])("for %s, %s loads only %j", async (type, expression, parts) => {
  expect(await partsOf(`kernel void k(global ${type}* x) { *x = ${expression}; }`)).toEqual(parts);
});

test("operators, conversions, atomics and copies load no math", async () => {
  const source = `kernel void k(global double* d, global float* f, global half* h, global long* n) {
    local float tile[4];
    event_t copied = async_work_group_copy(tile, f, 4, 0);
    wait_group_events(1, &copied);
    d[0] = d[1] / d[2] * convert_double(n[0] / n[1]) + vload_half(0, h) + atomic_xchg(f, tile[0]);
    n[0] = convert_long_sat(d[3]) + convert_int_sat(f[1]) + convert_uchar_sat(h[1] / h[2]);
    n[1] = rotate(mul_hi(n[0], n[1]), mad_sat(n[2], n[3], clz(n[4])));
    vstore_half_rtn(d[4], 1, h);
    vstore2(convert_float2(vload2(0, d)), 1, f);
  }`;
  expect(await mathOfEach([source])).toEqual([]);
});

test.each([
  ["kernel void k(global float* x) { *x /= x[1]; }", "-cl-fp32-correctly-rounded-divide-sqrt"],
  ["kernel void k(global double* x) { *x = convert_long_rte(*x) + convert_float_rtp(x[1]); }", ""],
  ["kernel void k(global uint* x) { x[0] = as_uint(nan(x[1])); }", ""],
  ["kernel void k(global double* x) { *x = pow(*x, 0.5) + pown(x[1], 3); }", ""],
  ["kernel void k(read_only image2d_t unused) {}", ""],
  [
    `void f(global int* x) { ${"*x = *x * x[1] + 1;".repeat(200)} } kernel void k(global int* x) { ${"f(x++);".repeat(50)} }`,
    "",
  ],
  ["kernel void k(write_only image2d_t image) { write_imagef(image, (int2)(0), (float4)(1)); }", ""],
])("%$ links with its parts", async (source, options) => {
  expect(await partsOf(source, options)).not.toEqual([]);
});
