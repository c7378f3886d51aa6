// Warnings about valid programs that may give another result than on a desktop driver, and the like of them that get none.

import { expect, test } from "vitest";
import { kernel, logOf } from "./support.js";

const withIds = (body) =>
  `kernel void k(global int* out, global ulong* longs, uint n, uint seed, ulong given) {
    size_t id = get_global_id(0), row = get_global_id(1);\n${body}\n}`;
const WIDE = "-cleat-address-bits=64";

test.each([
  withIds("*out = (id * n) >> 16;"),
  withIds("size_t scaled = id * n + 1; *out = scaled >> 20;"),
  withIds("*out = (id * seed) % n;"),
  withIds("*out = (id * 48271) % 1000;"),
  withIds("*out = (id * id + n) % 1000003;"),
  withIds("*out = ((id * n) ^ row) >> 3;"),
  withIds("size_t h = 5381; for (int i = 0; i < n; i++) h = h * 33 + out[i];"),
  withIds("size_t h = 5381; for (int i = 0; i < n; i++) h = (h << 5) + h + out[i];"),
  withIds("size_t x = id; x ^= x << 13;"),
  "size_t mix(size_t x) { return x * 0x9e3779b97f4a7c15UL; }",
  `int slot(size_t x) { return x % 7; }${withIds("*out = slot(id * seed);")}`,
  `ulong hash64(uint);${withIds("if (0) { size_t at = hash64(n); }")}`,
  "kernel void k(global size_t* sizes) {}",
  "typedef struct { int n; ptrdiff_t steps[3]; } S; kernel void k(S s) {}",
  "struct S { global int* p; int n; }; kernel void k(global struct S* s) {}",
  `typedef struct { size_t n; } S;${kernel("*out = ((global S*)out)->n;")}`,
])("32 bits may change %s", (source) => {
  expect(logOf(source, { options: "-Werror" })).toMatch(/warning: .*-cleat-address-bits=64/);
  expect(logOf(source, { options: WIDE })).toBe("");
});

test.each([
  [withIds("*longs = (ulong)out + 4;"), "an address stored in a buffer"],
  [withIds("ulong kept = (uintptr_t)out; longs[1] = kept;"), "an address stored in a buffer"],
  [withIds("*(global int*)given = 1;"), "an address lasts for one launch"],
  [withIds("ulong at = longs[id] + 8; *(global int*)at = 1;"), "an address lasts for one launch"],
  [withIds("for (uint i = n; i >= 0; i--) out[i] = 0;"), "always at least 0"],
  [withIds("do out[id] = 0; while (0 <= --id);"), "always at least 0"],
  [withIds("for (uchar i = n; i >= 0; i--) out[i] = 0;"), "always at least 0"],
  [withIds("int old; do old = atomic_cmpxchg(out, 0, 1); while (old);"), "waits for another"],
  [withIds("bool held = false; while (!held) held = !atomic_xchg(out, 1);"), "waits for another"],
  [withIds("while (atomic_cmpxchg(out, 0, id + 1)) n++;"), "waits for another"],
  [withIds("int e = 0; while (!atomic_compare_exchange_weak((atomic_int*)out, &e, 1)) e = 0;"), "waits for another"],
  [
    `bool take(global int* lock) { return !atomic_cmpxchg(lock, 0, 1); }${withIds("while (!take(out));")}`,
    "waits for another",
  ],
  [
    `ulong address(global int* p) { return (ulong)p; }${withIds("*longs = address(out);")}`,
    "an address stored in a buffer",
  ],
  [withIds("union { global int* p; uint u; } pun; pun.p = out; *longs = pun.u;"), "an address stored in a buffer"],
  [withIds("while (atomic_or(out, 1));"), "waits for another"],
  [withIds("while (atomic_flag_test_and_set((atomic_flag*)out));"), "waits for another"],
  [withIds('printf("%s", (global char*)out);'), "at most 256 bytes"],
])("advises on %s, and -Werror lets it build", (source, message) => {
  const log = logOf(source, { options: "-Werror -cl-std=CL2.0" });
  expect(log).toContain(message);
  expect(log).not.toContain("error");
});

test.each([
  "size_t i = (row * n + id) * 4; out[i / 3] = out[i >> 2] + out[i % n] + out[(id * 3) >> 1] + out[i % 1024];",
  "size_t i = 0; for (int d = 0; d < 4; d++) i = i * n + id; out[i >> 5] = i & 31;",
  "for (size_t stride = 1; stride < n; stride *= 2) out[(id ^ stride) % n] = out[id / stride];",
  "size_t offset = given + id; out[offset] = 0;",
  "size_t count = 1; count <<= 5; count = count * 64 + 1; out[count] = id >> 16;",
  "*out = ((uint)id * seed) >> 16; out[1] = (id * (ulong)seed) >> 16; out[2] = (uint)(id * seed) % n;",
  "*(global int*)((ulong)out + given + longs[0]) = (ulong)out % 16; *longs = (ulong)(out + 1) - (ulong)out;",
  "for (int i = n; i >= 0; i--) out[i] = 0; for (uint i = n; i >= 0 && i < 99; i--) out[i] = 0;",
  "for (int tries = 0; tries < 9; tries++) if (!atomic_cmpxchg(out, 0, 1)) break;",
  "while (atomic_cmpxchg(out + n, 0, seed)) n = (n + 1) % 64;",
  "int old; do old = *(volatile global int*)out; while (atomic_cmpxchg(out, old, old * 3) != old);",
  'printf("%.16s %s", (global char*)out, n ? "some" : "none");',
])("says nothing of %s", (body) => {
  expect(logOf(withIds(body))).toBe("");
});

test.each([
  "-cl-nv-arch sm_35",
  "-cl-nv-maxrregcount 32 -cl-nv-verbose",
  "-mllvm -unroll-threshold=9",
  "-cl-nv-opt-level=3",
])("the vendor's option %s takes no more than its value", (option) => {
  expect(logOf(kernel("*out = N;"), { options: `${option} -DN=1` })).toBe("");
});

test.each([
  ["-cleat-address-bits=16", "use -cleat-address-bits=32 or -cleat-address-bits=64"],
  ["-cleat-double", "-cleat-double=pairs"],
  ["-cleat-adress-bits=64", "did you mean '-cleat-address-bits'?"],
])("the option %s is refused", (options, message) => {
  expect(() => logOf("", { options })).toThrow(message);
});

test.each([
  ['constant char s[] = "caf\uFFFD";', "perhaps Latin-1"],
  ["int caf\uFFFD;", "perhaps Latin-1"],
  [new TextDecoder().decode(Buffer.from("\uFEFFkernel void k() {}", "utf16le")), "UTF-16"],
  [new TextDecoder().decode(Buffer.from("kernel void k() {}", "utf16le").swap16()), "UTF-16"],
])("the encoding is named as the fault of %j", (source, message) => {
  expect(logOf(source)).toContain(message);
});

test("-Werror spares an extension that another driver may have, and not a name that is none", () => {
  const logFor = (name) => logOf(`#pragma OPENCL EXTENSION ${name} : enable\n${kernel("")}`, { options: "-Werror" });
  expect(logFor("cl_amd_media_ops2")).not.toContain("error");
  expect(logFor("fast_things")).toContain("error: unsupported OpenCL extension");
});

test("a loop that tries one slot after another through a helper is not waiting", () => {
  const claim = "bool claim(global int* slot) { return !atomic_cmpxchg(slot, 0, 1); }";
  expect(logOf(claim + withIds("int at = 0; while (!claim(out + at)) at++;"))).toBe("");
});
