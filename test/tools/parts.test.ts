// The parts that are loaded for a program are enough for it, and no more than it needs.

import { expect, test, vi } from "vitest";
import { builtinNames } from "../../src/compiler/front/builtins/signatures.js";
import { compileProgram } from "../../src/compiler/front/compile.js";
import { addTo } from "../../src/compiler/maps.js";
import { partsFor } from "../../src/compiler/parts/index.js";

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

const partsOf = (source: string) => [...partsFor(compileProgram(source))];

/** A compiler with no part installed yet. */
async function freshCompiler() {
  vi.resetModules();
  const { compileProgram } = await import("../../src/compiler/front/compile.js");
  const { loadPartsFor } = await import("../../src/compiler/parts/index.js");
  const { compileShader } = await import("../../src/compiler/shader.js");
  const { CORE_TARGET } = await import("../../src/compiler/target.js");
  const { typeOf } = await import("../../src/compiler/ir/types.js");
  const { overloadFor } = await import("../../src/compiler/builtins/library.js");
  return {
    loadedMath: () => ["f32", "f64"].filter((kind) => overloadFor("tgamma", typeOf(kind))),
    async compile(source: string, options = "") {
      const program = compileProgram(source, { options });
      await loadPartsFor(program);
      const args = program.kernels[0].args.map(({ kind }, binding) =>
        kind === "image"
          ? { kind, order: "RGBA", channelType: "FLOAT" }
          : { kind, binding, atStart: true, alignment: 16, granule: 16 },
      );
      return compileShader(program, program.kernels[0], { args, workDim: 1, localSize: [1, 1, 1] }, CORE_TARGET).code;
    },
  };
}

/** Sources that need the same parts share a compiler, so no other part can cover for a missing one. */
async function expectEachToLink(sources: string[], options = "") {
  const byParts = new Map<string, string[]>();
  for (const source of sources) addTo(byParts, partsOf(source).sort().join(), source);
  const loaded = new Set<string>();
  for (const group of byParts.values()) {
    const { compile, loadedMath } = await freshCompiler();
    for (const source of group) expect(await compile(source, options), source).toContain("@compute");
    for (const kind of loadedMath()) loaded.add(kind);
  }
  return [...loaded];
}

test.each([
  ["half", ["f32"], ""],
  ["float", ["f32"], ""],
  ["float", ["f32"], "-cl-fast-relaxed-math"],
  ["double2", ["f64"], ""],
  ["long", ["f32"], ""],
])("every built-in on %s links with the math of %j alone %s", async (type, expected, options) => {
  const names = builtinNames().filter((name) => !/^(as|convert)_|^v(load|store)|image|group|^atom|^get_/.test(name));
  const sources = names.flatMap((name) => ARGUMENTS.map((args) => call(name, args, type)).find(builds) ?? []);
  expect(sources.length).toBeGreaterThan(15);
  expect(await expectEachToLink(sources, options)).toEqual(expected);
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
  expect(await expectEachToLink(sources.filter(builds))).toEqual([]);
});

test.each([
  ["float4", "mad(floor(*x), sqrt(x[1]), normalize(mix(x[2], x[3], length(x[4]))))", []],
  ["float", "convert_int_rte(smoothstep(x[0], x[1], rsqrt(x[2])))", []],
  ["float", "half_sin(*x)", ["float"]],
  ["double", "fmod(floor(*x), ldexp(x[1], 3))", ["exact_double"]],
])("for %s, %s loads only %j", (type, expression, parts) => {
  expect(partsOf(`kernel void k(global ${type}* x) { *x = ${expression}; }`)).toEqual(parts);
});

test("operators, conversions, atomics and copies load no math", async () => {
  const { compile, loadedMath } = await freshCompiler();
  await compile(`kernel void k(global double* d, global float* f, global half* h, global long* n) {
    local float tile[4];
    event_t copied = async_work_group_copy(tile, f, 4, 0);
    wait_group_events(1, &copied);
    d[0] = d[1] / d[2] * convert_double(n[0] / n[1]) + vload_half(0, h) + atomic_xchg(f, tile[0]);
    n[0] = convert_long_sat(d[3]) + convert_int_sat(f[1]) + convert_uchar_sat(h[1] / h[2]);
    n[1] = rotate(mul_hi(n[0], n[1]), mad_sat(n[2], n[3], clz(n[4])));
    vstore_half_rtn(d[4], 1, h);
    vstore2(convert_float2(vload2(0, d)), 1, f);
  }`);
  expect(loadedMath()).toEqual([]);
});

test.each([
  ["kernel void k(global float* x) { *x /= x[1]; }", "-cl-fp32-correctly-rounded-divide-sqrt"],
  ["kernel void k(global double* x) { *x = convert_long_rte(*x) + convert_float_rtp(x[1]); }", ""],
  ["kernel void k(global uint* x) { x[0] = as_uint(nan(x[1])); }", ""],
  ["kernel void k(write_only image2d_t image) { write_imagef(image, (int2)(0), (float4)(1)); }", ""],
])("%s links with its parts", async (source, options) => {
  expect(await (await freshCompiler()).compile(source, options)).toContain("@compute");
});
