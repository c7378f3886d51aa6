// What the language's rules refuse, what they warn about, and what passes in silence.

import { expect, test } from "vitest";
import { kernel, logOf } from "./support.js";

test.each([
  ["float4 v = (float4)(1, 2, 3);", "too few elements in vector initialization"],
  ["float4 v = (float4)((int2)(1), 1, 2);", "incompatible type 'int2'"],
  ["int4 v = 0; uint4 u = v;", "use convert_uint4()"],
  ["int4 v = 0; float4 f = (float4)v;", "use convert_float4() or as_float4()"],
  ["int4 v = 0; v = v + 1.0f;", "scalar operand type has greater rank"],
  ["int4 v = 0; v = 1 << v;", "invalid operands"],
  ["float4 v = 0; v.xx = 1;", "duplicate components"],
  ["float2 v = 0; v.z = 1;", "exceeds type 'float2'"],
  ["float4 v = 0; v.xg = 1;", "illegal vector component name"],
  ["float8 v = 0; v.s01234;", "invalid length 5"],
  ["float4 v = 0; float* p = &v.x;", "address of vector element"],
  ["int4 v = 0; if (v) {}", "use any() or all()"],
  ["float4 v = 0; v = v ? v : v;", "floating point type is not allowed"],
  ["float f = 1; f %= 2;", "invalid operands"],
  ["local int* p = (local int*)out;", "changes address space"],
  ['char* s = "text";', "add '__constant'"],
  ['"text"[0] = 1;', "__constant address space"],
  ["const int n = 1; n++;", "cannot assign to 'n', which is const-qualified"],
  ["struct { const int a; } s = { 1 }; s = s;", "has a const-qualified member"],
  ["int a[2]; a = 0;", "not assignable"],
  ["local int x = 1;", "cannot have an initializer"],
  ["static int x;", "cannot be declared static"],
  ["global int x;", "cannot be declared in global address space"],
  ["int a[*out];", "variable length arrays"],
  ["int a[-1];", "negative size"],
  ["int a[2] = { [2] = 1 };", "exceeds array bounds"],
  ["struct { int n; int a[]; } s = { 1, { 2 } };", "flexible array member cannot be initialized"],
  ["struct { int n; int a[]; } s = { .a[1] = 2 };", "flexible array member cannot be initialized"],
  ["float4 a[1] = { (float2)(1), (float2)(2) };", "incompatible type 'float2'"],
  ["struct P { int a[2]; } p; struct { struct P p; } q = { .p = p, .p.a = { 1 } };", "assign to that part afterwards"],
  ["enum Missing e;", "'enum Missing' is not defined"],
  ['*out = sizeof L"wide";', "wide strings"],
  ["struct S { int a : 3; };", "bit-fields"],
  ["struct S { int a; float a; };", "duplicate member 'a'"],
  ["struct S s;", "incomplete type 'struct S'"],
  ["struct S { int a; }; S s;", "did you mean 'struct S'?"],
  ["int (*f)(int);", "pointers to functions"],
  ["int x; int x;", "redefinition of 'x'"],
  ["int local = 1;", "'local' is a keyword"],
  ["int half = 1;", "'half' is a keyword"],
  ["atomic_int n;", "not part of OpenCL C 1.2"],
  ["image2d_t image;", "only be used as a function parameter"],
  ["float f = 1f;", "did you mean '1.0f'?"],
  ["int n = 08;", "invalid digit in octal"],
  ["ulong n = 18446744073709551616;", "too large"],
  ["again: goto agian;", "did you mean 'again'?"],
  ["switch (*out) { case 1: case 2 - 1: ; }", "duplicate case value '1'"],
  ["switch (*out) { case *out: ; }", "not an integer constant"],
  ["switch (*out) { default: continue; }", "'continue' statement not in loop"],
  ["return 1;", "should not return a value"],
  ['_Static_assert(sizeof(int) == 8, "wide");', "static assertion failed: wide"],
  ['asm volatile("nop");', "inline assembly"],
])("refuses the statement %s", (body, message) => {
  const log = logOf(kernel(body));
  expect(log).toContain(message);
  expect(log).toMatch(/\n1 error generated.\n$/);
});

test.each([
  ["int counter;", "must reside in constant address space"],
  ["constant int x;", "must be initialized"],
  ["constant float x = sqrt(2.0f);", "not a compile-time constant"],
  ["extern constant int x; kernel void k(global int* p) { *p = x; }", "'x' is declared but never defined"],
  ["int f(int); kernel void k() { f(1); }", "'f' is declared but never defined"],
  ["int f(int a) { return a; } int f(float a) { return a; }", "add __attribute__((overloadable))"],
  ["enum Small : uchar { LARGE = 256 };", "no 'uchar' can hold"],
  ["typedef enum E E; enum E { BELOW = -1 };", "put its list of values before its first use"],
  ["constant int x = 1; extern constant int x = 2;", "redefinition of 'x'"],
  ["typedef global int T; typedef local int T;", "redefinition of 'T'"],
  ["int f(int a, int a);", "redefinition of 'a'"],
  ["int f(int a, void);", "may not have 'void' type"],
  [
    "int f(int); kernel void k(global int* p) { if (0) { on: f(1); } if (*p) goto on; }",
    "'f' is declared but never defined",
  ],
  ["int f(int a, ...);", "variadic"],
  ["void f(global int a);", "parameter may not be qualified"],
  ["void f(void) { local int x; }", "non-kernel function"],
  ["kernel int k() { return 1; }", "void return type"],
  ["kernel void k(int* p) {}", "must reside in '__global'"],
  ["kernel void k(global int* global* p) {}", "pointer to a pointer"],
  ["kernel void k(bool b) {}", "'bool' cannot be used"],
  ["kernel __attribute__((reqd_work_group_size(8, 1))) void k() {}", "three positive integers"],
  ["void f(image2d_t i) {} kernel void k(write_only image2d_t i) { f(i); }", "'__write_only image2d_t'"],
])("refuses the program %s", (source, message) => {
  const log = logOf(source);
  expect(log).toContain(message);
  expect(log).toMatch(/\n1 error generated.\n$/);
});

test.each([
  [kernel("const global int* a = out; global int* b = a;"), "discards qualifiers"],
  [kernel("int a[1] = { 1, 2 };"), "excess elements"],
  [kernel("int a = { 1, 2 };"), "excess elements in scalar initializer"],
  [kernel("float2 a[1] = { 1, 2 };"), "excess elements in array initializer"],
  [kernel("size_t hash = *out; hash *= 16777619;"), "'hash' can overflow"],
  [kernel("size_t hash; hash = get_global_id(0) * 16777619;"), "'hash' can overflow"],
  [kernel("*out = vload_half(0, out);"), "incompatible pointer types"],
  ["typedef struct { struct { global int* p[2]; } inner; } S; kernel void k(S s) {}", "cannot set the pointers in 'S'"],
  [kernel("*out /= 0;"), "division by zero"],
  [kernel("__attribute__((alligned(4))) int x;"), "did you mean 'aligned'?"],
  [kernel("size_t key = get_global_id(0) << 32 | 1;"), "'size_t' has 32 bits"],
  [kernel("*(global int* global*)out = out;"), "lasts for this launch only"],
  [kernel("while (!*(volatile global int*)out);"), "waits for another work-item"],
  [kernel("struct __attribute__((packed)) { char a; int b; } s; int* p = &s.b;"), "unaligned pointer"],
  ["typedef struct { char a; int b; } S __attribute__((packed));", "attribute is ignored here"],
  ["static twice(const n) { const k = 2; return k * n; }", "type specifier missing before 'n', so it is 'int'"],
  ["kernel void k(global* p) { *p %= 2; }", "type specifier missing before '*'"],
  ["int f(int n) { if (n) return 1; }", "does not return a value"],
])("warns about %s", (source, message) => {
  const log = logOf(source);
  expect(log).toContain(message);
  expect(log).not.toContain("error");
});

test.each([
  kernel("uchar4 v = 1; v = v + 1; float4 f = 0; f = f * 0.5; f++;"),
  kernel("static const int table[] = { 1, 2 }; if (*out) { local int x; x = table[*out]; }"),
  kernel("long long a = 1LL; int uint = 1, pipe = 2, typeof = 3; half h = 1.5h;"),
  kernel("*out = _Generic(1.0f, int: 1, float: __builtin_clz(4), default: 3) + __builtin_fabsf(-1);"),
  kernel("uint seed = get_global_id(0) * 2654435761u; *out = (uint)get_global_id(0) * 2654435761u >> 8;"),
  kernel("int old; do old = *out; while (atomic_cmpxchg(out, old, old * 2) != old);"),
  kernel("volatile local int s[8]; int i = get_local_id(0); s[i] = 1; s[i]++; barrier(1); *out = s[7 - i];"),
  kernel("mem_fence(CLK_LOCAL_MEM_FENCE);"),
  'const int n = 4; sampler_t s = CLK_FILTER_NEAREST; constant char* names[n] = { "a", "b" };',
  "enum E : short { A, B }; _Static_assert(sizeof(enum E) == 2 && _Generic(B, enum E: 1, int: 0));",
  "typedef unsigned int uint; typedef int T; typedef int T;;",
  "float __attribute__((overloadable)) sin(float); kernel void k(global float* p) { *p = sin(*p); }",
  "float step(float x) { return x; } kernel void k(global float* p) { *p = step(*p) + step(0.5f, *p); }",
  kernel("wait_group_events(0, 0); wait_group_events(0, NULL);"),
  `int depth(int n) { return n ? depth(n - 1) + 1 : 0; }${kernel("*out = 1;")}`,
  "int unused(int); int f(int n) { for (;;) if (n--) return unused(n); }",
])("accepts %s", (source) => {
  expect(logOf(source)).toBe("");
});
