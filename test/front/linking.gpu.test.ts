// Translation units that are compiled apart and linked.

import { expect, test } from "vitest";
import { compileUnit } from "../../src/compiler/front/compile.js";
import { runKernel } from "../support/gpu.js";
import { logOf } from "./support.js";

const joined = (...sources) =>
  sources.map((source, i) => compileUnit(source, { options: `-cl-std=CL2.0 -DUNIT=${i + 1}` }).text).join("");

test("units share functions, kernels and variables, and keep their static names, types and macros apart", async () => {
  const header = "inline int twice(int x) { return 2 * x; } typedef struct { int a, b; } Pair;";
  const source = joined(
    `${header} typedef char Own; static int own(void) { return UNIT * sizeof(Own); } static int calls = 10;
    extern constant int primes[]; extern int shared; int* alias = &shared;
    Pair other(Pair); kernel void mark(global int*);
    kernel void k(global int* out) {
      Pair p = other((Pair){ 3, 4 });
      *alias += 1;
      vstore4((int4)(own(), p.a, p.b, twice(primes[*out + 2])), 0, out);
      out[4] = calls++ + shared;
      mark(out + 5);
    }`,
    `${header} typedef long Own; static int own(void) { return UNIT * sizeof(Own); } static int calls = 20;
    constant int primes[] = { 2, 3, 5 }; int shared = 100;
    Pair other(Pair p) { shared += calls++; return (Pair){ twice(p.b), own() }; }
    kernel void mark(global int* at) { *at = calls; }`,
  );
  const [out] = await runKernel(source, [new Int32Array(6)]);
  expect([...out]).toEqual([1, 8, 16, 10, 131, 21]);
});

test.each([
  ["int f(void) { return 1; }", "int f(void) { return 2; }", "'f' is defined in two translation units"],
  ["int n = 1;", "int n = 2;", "'n' is defined in two translation units"],
  ["int f(int);", "int f(float x) { return x; }", "'f' has another type"],
  ["extern long n;", "int n;", "'n' has another type"],
  ["void f(void); kernel void k() { f(); }", "static void f(void) {}", "'f' is declared but never defined"],
  ["void g(void); void f(void) { g(); } kernel void k() { f(); }", "void f(void); void g(void) { f(); }", "recursion"],
])("linking %s with %s fails", (first, second, message) => {
  expect(logOf(joined(first, second))).toContain(message);
});
