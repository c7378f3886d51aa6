// What the first stage tells the host and the second stage about a program.

import { expect, test } from "vitest";
import { compileProgram } from "../../src/compiler/front/compile.js";
import { printFunc } from "../../src/compiler/ir/print.js";
import { contains } from "../../src/compiler/ir/walk.js";
import { kernel } from "./support.js";

const irOf = (source, options?) => printFunc(compileProgram(source, { options }).kernels[0].func);

test("describes each kind of argument", () => {
  const [{ args, requiredLocalSize }] = compileProgram(`
    typedef struct { char tag; float3 at; } Point;
    kernel __attribute__((reqd_work_group_size(2 * 4, 2, 1)))
    void k(const global Point* a, constant uchar b[], local void* c, Point d, short3 e, write_only image2d_t f, sampler_t g) {}
  `).kernels;
  expect(requiredLocalSize).toEqual([8, 2, 1]);
  expect(args.map((arg) => [arg.name, arg.type, arg.addressSpace, arg.kind, arg.byteLength, arg.readOnly])).toEqual([
    ["a", "Point*", "global", "buffer", 0, true],
    ["b", "uchar*", "constant", "buffer", 0, true],
    ["c", "void*", "local", "local", 0, false],
    ["d", "Point", "private", "value", 32, false],
    ["e", "short3", "private", "value", 8, false],
    ["f", "image2d_t", "global", "image", 0, false],
    ["g", "sampler_t", "private", "sampler", 0, false],
  ]);
});

test("lists a struct under its tag and its typedefs, with anonymous members in place", () => {
  const { types } = compileProgram("typedef struct Tag { char a; union { int b; long c; }; } One, Two;");
  expect([...types.keys()]).toEqual(["struct Tag", "One", "Two"]);
  const fields = [
    { name: "a", offset: 0 },
    { name: "b", offset: 8 },
    { name: "c", offset: 8 },
  ];
  expect(types.get("One")).toMatchObject({ size: 16, align: 8, fields });
});

test.each([
  [kernel("out[get_global_id(0)] = 1;"), false],
  [`int id(void) { return get_local_id(0); }${kernel("*out = id();")}`, true],
  [kernel("local int x; x = 1;"), true],
  ["kernel void k(local int* p) { *p = 1; }", true],
])("knows whether %s can tell how work-items are grouped", (source, usesGroups) => {
  expect(compileProgram(source).kernels[0].usesGroups).toBe(usesGroups);
});

test("an unsuffixed literal is a double only in a program that asks for doubles", () => {
  const scale = "kernel void k(global float* p) { *p *= 0.1; }";
  expect(irOf(scale)).not.toContain("f64");
  expect(irOf(`#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n${scale}`)).toContain("f64");
  expect(irOf(`typedef double2 pair;${scale}`)).toContain("f64");
  expect(irOf(`typedef double2 pair;${scale}`, "-cl-single-precision-constant")).not.toContain("f64");
});

test.each(["OPENCL", "STDC"])("%s FP_CONTRACT OFF lasts to the end of its block", (prefix) => {
  const body = `{\n#pragma ${prefix} FP_CONTRACT OFF\n p[0] *= p[1]; }\n p[2] *= p[3];`;
  expect(irOf(`kernel void k(global float* p) { ${body} }`).match(/fence/g)).toHaveLength(1);
});

test("a quotient of sizes is computed in 32 bits, even where it is kept in a long", () => {
  const ir = irOf("kernel void k(global long* p, int width) { *p = get_global_id(0) / width % sizeof(int[3]); }");
  expect(ir.match(/\w+ = (div|rem)/g)).toEqual(["u32 = div", "u32 = rem"]);
});

test("a private table moves to constant memory only if it is never written", () => {
  const table = "int t[20] = { 1, 2, 3 };";
  expect(irOf(kernel(`${table} *out = t[*out] + sizeof t / sizeof t[0];`))).not.toContain("private");
  expect(irOf(kernel(`${table} t[out[1]] = 0; *out = t[*out];`))).toContain("private");
  expect(irOf(kernel(`${table} int* p = t; p[1]++; *out = t[*out];`))).toContain("private");
});

test.each([
  ["*x = sin(*x * 0.1) + 1.0 / 3;", false],
  ["*n = *x > 0.1 && 0.3 <= *x && *n < 2.5;", false],
  ["*n = fmin(*x * 0.25, 255.0);", false],
  ["*n = pow(*x, 1 / 2.2);", false],
  ["*n = (float)(*x * 0.1);", false],
  ["*n = *x * 0.1;", true],
  ["*n = *x * 0.1 > x[1];", true],
  ["*n = pow(2.0, *n);", true],
])("whether the literals of %s need double is %s", (body, needed) => {
  const [{ func }] = compileProgram(`kernel void k(global float* x, global int* n) { ${body} }`).kernels;
  expect(contains(func.body, ({ type }) => type.kind === "f64")).toBe(needed);
});
