// For each pass, a small kernel on which it has work to do. Those of test/optimiser and test/groups are not repeated.

const kernel = (body, parameters = "global int* x, int n", helpers = "") =>
  `${helpers}\nkernel void k(${parameters}) { ${body} }`;
const FLOATS = "global float* x, float a, float b";
const DOUBLES = "global double* x, double a, double b";
const keepCalls = { testing: { keepCalls: true } };
const BUFFER = { kind: "buffer", binding: 0, atStart: true, alignment: 16, granule: 16 };
const WAIT = "void wait(int n) { for (int i = 0; i < n; i++) barrier(CLK_LOCAL_MEM_FENCE); }";

/** `source`, and optionally changes to the `launch` and the `target`. */
export const SAMPLES = {
  link: { source: kernel("*x = twice(abs(n));", undefined, "int twice(int v) { return 2 * v; }") },
  "bind-arguments": { source: kernel("*x = n + get_local_size(0);") },
  optimise: { source: kernel("int pair[2] = { n, 3 }; *x = pair[0] * pair[1];") },
  "bind-constants": {
    source: kernel("x[n] = a / n;", "global float* x, float a, int n"),
    launch: { args: [BUFFER, { kind: "value" }, { kind: "value", constant: Uint8Array.of(41, 0, 0, 0) }] },
  },
  images: { source: kernel("*x = get_image_width(picture);", "global int* x, read_only image2d_t picture") },
  "lockstep-calls": {
    source: kernel(
      "local int t[64]; put(t); mem_fence(CLK_LOCAL_MEM_FENCE); *x = t[n];",
      undefined,
      "void put(local int* t) { t[get_local_id(0)] = 1; }",
    ),
    target: keepCalls,
  },
  "promote-arguments": {
    source: kernel(
      "int seed = n; x[0] = next(&seed); x[1] = seed;",
      undefined,
      "int next(int* seed) { return (*seed)++; }",
    ),
    target: keepCalls,
  },
  "clone-by-roots": {
    source: kernel(
      "clear(x + n); clear(y);",
      "global int* x, global int* y, int n",
      "void clear(global int* p) { *p = 0; }",
    ),
    target: keepCalls,
  },
  "narrow-doubles": { source: kernel("double wide = a; *x = wide * 0.5;", FLOATS) },
  "unpack-doubles": { source: kernel("*x = a * b * a + b * b + a;", DOUBLES) },
  "hoist-unpacking": { source: kernel("for (int i = 0; i < x[9]; i++) x[i] = x[i] * a * a + a * x[i + 1];", DOUBLES) },
  hazards: { source: kernel("*x = (a + b) - a;", FLOATS) },
  division: { source: kernel("*x = a / b;", FLOATS) },
  memory: { source: kernel("x[n] = 1;", "global uchar* x, int n") },
  "work-items": { source: kernel("x[get_global_id(0)] = n;"), launch: { hasOffset: true } },
  barriers: { source: kernel("x[get_local_id(0)] = n; barrier(CLK_LOCAL_MEM_FENCE); x[64] = x[1];") },
  "soft-floats": { source: kernel("*x = -a < b;", "global int* x, double a, double b") },
  "split-vectors": { source: kernel("*x = (v + v).s7;", "global int* x, int8 v") },
  "long-integers": { source: kernel("*x = (a + 1) >> 32;", "global uint* x, ulong a") },
  "narrow-integers": { source: kernel("*x = (char)n;") },
  domains: { source: kernel("*x = sqrt(a);", FLOATS), target: { quirks: { clampsDomains: true } } },
  fences: { source: kernel("*x = a + 0.0f;", FLOATS) },
  "optimise-words": { source: kernel("*x = (ulong)n + 1;") },
  switches: { source: kernel("switch (n) { case 1 ... 2000: *x = 1; }") },
  "same-stores": { source: kernel("local int s; s = n; barrier(CLK_LOCAL_MEM_FENCE); *x = s;") },
  "share-inputs": {
    source: kernel("mark(x);", undefined, "void mark(global int* x) { x[get_global_id(0)] = 1; }"),
    target: keepCalls,
  },
  scratch: { source: kernel("int big[3000]; big[n] = 1; *x = big[*x];") },
  "barrier-calls": { source: kernel("if (*x) wait(2 * n); *x = 0;", undefined, WAIT), target: keepCalls },
  predicate: { source: kernel("if (*x) barrier(CLK_LOCAL_MEM_FENCE); *x = 0;") },
  "share-call-sites": {
    source: kernel("*x = stir(stir(n));", undefined, `int stir(int v) { ${"v = v * v + 1; ".repeat(15)} return v; }`),
    target: { tuning: { mostInlinedSize: 0 } },
  },
  "ease-build": {
    source: kernel([1, 2, 3, 4].map((at) => `if (n & ${at}) x[${at}] = 1; else x[${at + 4}] = 2;`).join(" ")),
    target: { quirks: { slowElseAndShift: true } },
  },
  "signed-overflow": { source: kernel("*x = n * n;"), target: { quirks: { signedOverflowIsUndefined: true } } },
  breaks: { source: kernel("while (x[0]) while (x[1]++) if (x[2]) goto end; end: x[3] = 0;") },
};
