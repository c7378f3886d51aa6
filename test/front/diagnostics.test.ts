// Whole build logs, as a user reads them.

import { expect, test } from "vitest";
import { logOf } from "./support.js";

const log = (lines, settings?) => `\n${logOf(lines.join("\n"), settings)}`;

test("one build reports each mistake once, with suggestions", () => {
  expect(
    log([
      "typedef struct { float mass; } Body;",
      "kernel void k(global Body* bodies, int count) {",
      "  flaot scale = 2;",
      "  int i = get_globl_id(0);",
      "  if (i < cuont) bodies[i].mas *= scale;",
      "  for (int j = 0; j < limit; j++) count = bodies",
      "  count++;",
      "}",
    ]),
  ).toMatchInlineSnapshot(`
    "
    a.cl:3:3: error: unknown type name 'flaot'; did you mean 'float'?
      flaot scale = 2;
      ^
    a.cl:4:11: error: use of undeclared identifier 'get_globl_id'; did you mean 'get_global_id'?
      int i = get_globl_id(0);
              ^
    a.cl:5:11: error: use of undeclared identifier 'cuont'; did you mean 'count'?
      if (i < cuont) bodies[i].mas *= scale;
              ^
    a.cl:5:28: error: no member named 'mas' in 'Body'; did you mean 'mass'?
      if (i < cuont) bodies[i].mas *= scale;
                               ^
    a.cl:6:23: error: use of undeclared identifier 'limit'
      for (int j = 0; j < limit; j++) count = bodies
                          ^
    a.cl:6:43: warning: incompatible pointer to integer conversion assigning to 'int' from type '__global Body *'
      for (int j = 0; j < limit; j++) count = bodies
                                              ^
    a.cl:6:49: error: expected ';' after expression
      for (int j = 0; j < limit; j++) count = bodies
                                                    ^
    6 errors generated.
    "
  `);
});

test("a missing semicolon is reported where it belongs, and parsing goes on", () => {
  expect(
    log([
      "struct S { int a; }",
      "kernel void k(global int* out) {}",
      "void f() {",
      "  int a = 1",
      "  a = (a + b;",
      "}",
    ]),
  ).toMatchInlineSnapshot(`
    "
    a.cl:1:20: error: expected ';' after struct
    struct S { int a; }
                       ^
    a.cl:4:12: error: expected ';' after declaration
      int a = 1
               ^
    a.cl:5:12: error: use of undeclared identifier 'b'
      a = (a + b;
               ^
    3 errors generated.
    "
  `);
});

test("an unclosed brace points to its opening", () => {
  expect(log(["kernel void k(global int* out) {", "  if (out[0]) {", "    out[1] = 2;", "}"])).toMatchInlineSnapshot(`
    "
    a.cl:4:2: error: expected '}'
    }
     ^
    a.cl:1:32: note: to match this '{'
    kernel void k(global int* out) {
                                   ^
    1 error generated.
    "
  `);
});

test("an error in a macro from a header names the use, the macro and the include", () => {
  const headers = { "util.h": "#define HALF(x) ((x) >> 1)\nfloat halve(float x) { return HALF(x); }\n" };
  expect(log(['#include "util.h"'], { headers })).toMatchInlineSnapshot(`
    "
    In file included from a.cl:1:
    util.h:2:31: error: invalid operands to binary expression ('float' and 'int')
    float halve(float x) { return HALF(x); }
                                  ^
    util.h:1:22: note: expanded from macro 'HALF'
    #define HALF(x) ((x) >> 1)
                         ^
    1 error generated.
    "
  `);
});

test("recursion names its cycle", () => {
  expect(
    log([
      "int odd(int n);",
      "int even(int n) { return n ? odd(n - 1) : 1; }",
      "int odd(int n) { return n ? even(n - 1) : 0; }",
      "kernel void k(global int* out) { *out = even(*out); }",
    ]),
  ).toMatchInlineSnapshot(`
    "
    a.cl:3:29: error: recursion is not allowed in OpenCL C: even -> odd -> even; use a loop with an explicit stack
    int odd(int n) { return n ? even(n - 1) : 0; }
                                ^
    1 error generated.
    "
  `);
});

test("a pointer keeps its address space", () => {
  expect(
    log(["void clear(int* p) { *p = 0; }", "kernel void k(global int* out) { clear(out); clear(); }"]),
  ).toMatchInlineSnapshot(`
    "
    a.cl:2:40: error: passing '__global int *' to parameter of type 'int *' changes address space of pointer; a pointer with no qualifier points to private memory, so add '__global', or build with -cl-std=CL2.0
    kernel void k(global int* out) { clear(out); clear(); }
                                           ^
    a.cl:2:46: error: too few arguments to function call, expected 1, have 0
    kernel void k(global int* out) { clear(out); clear(); }
                                                 ^
    a.cl:1:6: note: 'clear' declared here
    void clear(int* p) { *p = 0; }
         ^
    2 errors generated.
    "
  `);
});

test("overloads are listed when none is best", () => {
  expect(
    log([
      "__attribute__((overloadable)) int f(long x) { return 1; }",
      "__attribute__((overloadable)) int f(float x) { return 2; }",
      "kernel void k(global int* out) { *out = f(1); }",
    ]),
  ).toMatchInlineSnapshot(`
    "
    a.cl:3:41: error: call to 'f(int)' is ambiguous
    kernel void k(global int* out) { *out = f(1); }
                                            ^
    a.cl:1:35: note: candidate function 'int (long)'
    __attribute__((overloadable)) int f(long x) { return 1; }
                                      ^
    a.cl:2:35: note: candidate function 'int (float)'
    __attribute__((overloadable)) int f(float x) { return 2; }
                                      ^
    1 error generated.
    "
  `);
});

test("a barrier in a loop that is entered in the middle is refused", () => {
  expect(
    log([
      "void wait(void) { barrier(CLK_LOCAL_MEM_FENCE); }",
      "kernel void k(global int* out) {",
      "  if (out[0]) goto inside;",
      "  while (out[1]--) { wait(); inside: out[2]++; }",
      "}",
    ]),
  ).toMatchInlineSnapshot(`
    "
    a.cl:4:22: error: a barrier cannot stand in a loop that a 'goto' or 'case' enters in the middle; enter the loop at its top
      while (out[1]--) { wait(); inside: out[2]++; }
                         ^
    1 error generated.
    "
  `);
});

test("patterns that work only on some devices get a warning", () => {
  expect(
    log([
      "kernel void k(global int* out, volatile local int* sums) {",
      "  size_t id = get_local_id(0);",
      "  for (int step = 16; step; step /= 2) sums[id] += sums[id + step];",
      "  mem_fence(CLK_GLOBAL_MEM_FENCE);",
      "  while (atomic_cmpxchg(out, 0, 1)) {}",
      "}",
    ]),
  ).toMatchInlineSnapshot(`
    "
    a.cl:4:3: warning: 'mem_fence' does not order memory between work-groups on WebGPU; pass the data through atomics, or read it in a later launch
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      ^
    a.cl:5:10: warning: this loop waits for another work-item, which WebGPU may never run meanwhile; use barrier(), or a second launch
      while (atomic_cmpxchg(out, 0, 1)) {}
             ^
    "
  `);
});

test("printf's arguments are checked against its format", () => {
  expect(
    log([
      "kernel void k(float4 v) {",
      '  printf("%d %v2hlf", v.x, v, 3);',
      '  printf("%s", 1);',
      '  printf("%y");',
      "}",
    ]),
  ).toMatchInlineSnapshot(`
    "
    a.cl:2:23: warning: format specifies '%d' but the argument has type 'float'
      printf("%d %v2hlf", v.x, v, 3);
                          ^
    a.cl:2:28: warning: format specifies '%v2hlf' but the argument has type 'float4'
      printf("%d %v2hlf", v.x, v, 3);
                               ^
    a.cl:2:31: warning: data argument not used by format string
      printf("%d %v2hlf", v.x, v, 3);
                                  ^
    a.cl:3:16: error: format specifies '%s' but the argument has type 'int'
      printf("%s", 1);
                   ^
    a.cl:4:10: error: invalid conversion specifier '%y' in the format of 'printf'
      printf("%y");
             ^
    2 errors generated.
    "
  `);
});

test("-Werror makes a warning an error, and -w hides it", () => {
  const source = ["kernel void k(global int* out) { global float* f = out; }"];
  expect(log(source, { options: "-Werror" })).toMatchInlineSnapshot(`
    "
    a.cl:1:52: error: incompatible pointer types initializing '__global float *' with an expression of type '__global int *' [-Werror]
    kernel void k(global int* out) { global float* f = out; }
                                                       ^
    1 error generated.
    "
  `);
  expect(logOf(source[0], { options: "-w" })).toBe("");
});
