// OpenCL C 2.0 and 3.0, and what generated code assumes of clang: what is accepted, refused and predefined.

import { expect, test } from "vitest";
import { compileProgram } from "../../src/compiler/front/compile.js";
import { Reporter } from "../../src/compiler/front/diagnostics.js";
import { printTokens } from "../../src/compiler/front/preprocess/output.js";
import { preprocess } from "../../src/compiler/front/preprocess/preprocessor.js";
import { declaredLocalBytes } from "../../src/compiler/local-memory.js";
import { kernel, logOf } from "./support.js";

const LATER = { options: "-cl-std=CL2.0" };
const holds = (condition, settings) => logOf(`#if !(${condition})\n#error no\n#endif`, settings) === "";

test.each([
  ["", "__OPENCL_C_VERSION__ == 120 && __OPENCL_VERSION__ == 120 && !defined __opencl_c_images"],
  ["-cl-std=CL1.1", "__OPENCL_C_VERSION__ == CL_VERSION_1_1"],
  ["-cl-std=CL2.0", "__OPENCL_C_VERSION__ == 200 && __OPENCL_VERSION__ >= 200 && __opencl_c_generic_address_space"],
  ["-cl-std=CL3.0", "__OPENCL_C_VERSION__ == 300 && __opencl_c_program_scope_global_variables && __opencl_c_fp64"],
  ["-cl-std=CL3.0", "!defined __opencl_c_pipes && !defined __opencl_c_device_enqueue && !defined __opencl_c_subgroups"],
  ["-cl-std=CL3.0", "!defined __opencl_c_atomic_order_seq_cst && defined __opencl_c_ext_fp32_global_atomic_add"],
  ["-U__OPENCL_VERSION__ -D__OPENCL_VERSION__=300", "__OPENCL_VERSION__ == 300"],
  ["-cleat-address-bits=64", "__SIZEOF_POINTER__ == 8"],
  ["", "defined __has_builtin && __has_builtin(__builtin_mul_overflow) && __has_builtin(__builtin_offsetof)"],
  ["", "__has_builtin(__builtin_clzl) && __has_builtin(__builtin_fabsf) && !__has_builtin(__builtin_amdgcn_fence)"],
  ["", "__has_attribute(__packed__) && !__has_attribute(vector_size) && !__has_builtin(sin)"],
  ["", "__has_extension(c_static_assert) && !__has_feature(blocks) && !__has_c_attribute(gnu::cold)"],
])("with '%s', %s", (options, condition) => {
  expect(holds(condition, { options })).toBe(true);
  expect(holds(`!(${condition})`, { options })).toBe(false);
});

test.each([
  ["kernel void k(read_only pipe int p) {}", "'pipe' belongs to pipes"],
  [kernel("reserve_id_t id;"), "belongs to pipes"],
  [kernel("enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{});"), "'enqueue_kernel' belongs to device-side"],
  [kernel("void (^block)(void) = ^{};"), "blocks are part of device-side enqueue"],
  [kernel("memcpy(out, out, 4);"), "put '__builtin_' before it"],
  ["kernel void k(int* p) {}", "must reside in '__global'"],
  [kernel("generic int x;"), "cannot be in the generic address space"],
  [kernel("global int x;"), "add 'static'"],
  ["local int x;", "must reside in global or constant"],
  ["int n = 1; int m = n;", "not a compile-time constant"],
  ["int n = 1; int n = 2;", "redefinition of 'n'"],
  [`extern int n;${kernel("*out = n++;")}`, "'n' is declared but never defined"],
  [kernel("int* p = out; global int* q = p;"), "cast it, or use to_global()"],
  [kernel("int* p = out; constant int* q = (constant int*)p;"), "changes address space"],
  [kernel("local int* p = (local int*)out;"), "changes address space"],
  [kernel("to_global(1);"), "needs a pointer"],
  ["kernel void k(global atomic_int* n) { *n += 1; }", "use atomic_store"],
  ["typedef struct { atomic_int n[2]; } S; kernel void k(global S* s) { s->n[1]++; }", "use atomic_store"],
  [
    "__attribute__((intel_reqd_sub_group_size(12))) kernel void k(global int* x) { *x = get_sub_group_id(); }",
    "power of 2",
  ],
  [kernel("float f; __builtin_add_overflow(1, 2, &f);"), "takes two integers"],
  [kernel('__builtin_memset("text", 0, 1);'), "cannot write to"],
])("OpenCL C 2.0 refuses %s", (source, message) => {
  const log = logOf(source, LATER);
  expect(log).toContain(message);
  expect(log).toMatch(/\n1 error generated.\n$/);
});

test.each(["int n;", kernel("static int n;"), kernel("generic int* p;"), kernel("to_local(out);"), "atomic_uint n;"])(
  "OpenCL C 1.2 names the option that allows %s",
  (source) => {
    expect(logOf(source)).toContain("-cl-std=CL2.0");
    expect(logOf(source, LATER)).toBe("");
  },
);

test.each([
  kernel("int generic = 1, pipe = 2, queue_t = 3; *out = generic * pipe + (generic) * queue_t;"),
  `typedef int atomic_int; void to_global(int x) {}${kernel("atomic_int n = 1; n++; to_global(n);")}`,
  `void f(private int* p) {} void g(int* p) { f(p); }${kernel("int x; g(&x);")}`,
  `const int t[] = { 1, 2 }; int f(constant int* p) { return *p; }${kernel("*out = f(t + *out);")}`,
  `const int t[] = { 1, 2 }; constant int u[] = { 3, 4 };${kernel("constant int* p = *out ? t : u; *out = *p + (p == t) + (p - t);")}`,
  `const int t[] = { 1, 2 }, u[] = { 3, 4 };${kernel("constant int* p = *out ? t : u; *out = *p;")}`,
  `constant char* names[] = { "a", "b" };${kernel('printf("%s", names[*out]);')}`,
  `__attribute__((overloadable)) void f(int* p) {} __attribute__((overloadable)) void f(const int* p) {}${kernel("int x; f(&x);")}`,
  `typedef struct { int a, b; } S; constant S s = (S){ 1, 2 };${kernel("*out = s.b;")}`,
  kernel("static const float root = sqrt(2.0f); *out = root;"),
])("what builds as OpenCL C 1.2 builds as 2.0, with no memory between launches: %s", (source) => {
  expect(logOf(source) + logOf(source, LATER)).toBe("");
  expect(compileProgram(source, LATER).globals).toBeUndefined();
});

test("only the kernels that reach a lasting variable need its block", () => {
  const source = `char tag = 7; int count = 258; int table[] = { 1, 2 };
    int next(void) { tag++; return count++; }
    kernel void counts(global int* out) { *out = next(); }
    kernel void reads(global int* out) { *out = table[*out]; }`;
  const { globals, kernels } = compileProgram(source, LATER);
  expect([...globals.bytes]).toEqual([7, 0, 0, 0, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
  expect(kernels.map(({ usesGlobals }) => usesGlobals)).toEqual([true, false]);
});

test("a kernel reports its attributes, its own local memory and its arguments as they were written", () => {
  const source = `typedef float real; struct node;
    __attribute__((reqd_work_group_size(4, 1, 1), intel_reqd_sub_group_size(8), always_inline))
    kernel void k(const global real* restrict a, volatile global atomic_uint* b, constant struct node* c,
                  unsigned int d, read_write image2d_t e) { local int tile[5]; tile[d] = 1; }`;
  const [info] = compileProgram(source, LATER).kernels;
  expect(declaredLocalBytes(info)).toBe(20);
  expect(info).toMatchObject({
    attributes: "reqd_work_group_size(4,1,1) intel_reqd_sub_group_size(8)",
    requiredSubGroupSize: 8,
    args: [
      { type: "float*", typeName: "real*", qualifiers: { const: true, volatile: false, restrict: true } },
      { type: "uint*", typeName: "atomic_uint*", qualifiers: { const: false, volatile: true, restrict: false } },
      { typeName: "struct node*", qualifiers: { const: true } },
      { typeName: "uint" },
      { typeName: "image2d_t", access: "read_write", readOnly: false },
    ],
  });
});

test.each([
  ["#define F(a, ...) f(a __VA_OPT__(,) __VA_ARGS__)\n#define E\nF(1) F(1, 2, 3) F(1, E)", "f(1)f(1,2,3)f(1)"],
  ["#define F(a, ...) a ## __VA_OPT__(_and(a)) ## z\nF(x)", "xz"],
  ["#define F(a, ...) __VA_OPT__(a ## a) ## b #__VA_OPT__(a (a))\nF(x, 1) F(x)", 'xxb"x(x)"b""'],
])("__VA_OPT__ in %j", (source, expected) => {
  const text = printTokens(preprocess(source, new Reporter()));
  expect(text.replace(/^#.*$|\s/gm, "")).toBe(expected);
});

test.each([
  ["get_global_idx(0);", "did you mean 'get_global_id'?"],
  ["__builtin_readcyclecounter();", "'__builtin_readcyclecounter'\n"],
  ["__builtin_alloca(4);", "'__builtin_alloca'\n"],
  ["get_warp_size();", "'get_warp_size'\n"],
  ["*out = width;", "'width'\n"],
])("only a near name is suggested for %s", (body, message) => {
  expect(logOf(kernel(body))).toContain(message);
});

test.each(["24", "SIMD"])("a sub-group size of %s is only a warning for a kernel that uses no sub-groups", (size) => {
  const source = `__attribute__((intel_reqd_sub_group_size(${size})))${kernel("*out = 1;")}`;
  expect(logOf(source)).toMatch(/warning: a sub-group's size must be a power of 2/);
  expect(compileProgram(source).kernels[0].requiredSubGroupSize).toBeUndefined();
});

test.each([
  ["", "", 4],
  ["#pragma OPENCL EXTENSION cl_khr_subgroup_extended_types : enable\n", "", 1],
  ["", "-cl-std=CL2.0", 1],
])("a sub-group's sum of bytes, after %j and with %j, has %i bytes", (pragma, options, bytes) => {
  const check = `_Static_assert(sizeof(sub_group_reduce_add((uchar)*out)) == ${bytes}, "size");`;
  expect(logOf(pragma + kernel(check), { options })).toBe("");
});
