// How the WGSL reads, and which form of memory and control flow each pattern gets.

import { describe, expect, test } from "vitest";
import { shaderFor } from "./support.js";

const wgsl = (...args) => shaderFor(...args).code;
const count = (code, pattern) => code.split(pattern).length - 1;

describe("whole shaders", () => {
  test("saxpy keeps its names and its one line", () => {
    expect(
      wgsl(`kernel void saxpy(global const float* x, global const float* y, global float* out, float a, int n) {
        int i = get_global_id(0);
        if (i < n) out[i] = a * x[i] + y[i];
      }`),
    ).toMatchInlineSnapshot(`
      "struct Params {
        a: f32,
        n: i32,
      }

      @group(0) @binding(0) var<storage, read> x: array<f32>;
      @group(0) @binding(1) var<storage, read> y: array<f32>;
      @group(0) @binding(2) var<storage, read_write> out: array<f32>;
      @group(0) @binding(3) var<uniform> params: Params;

      @compute @workgroup_size(64, 1, 1)
      fn saxpy(@builtin(global_invocation_id) global_id: vec3u) {
        let a = params.a;
        let n = params.n;
        let i = i32(global_id.x);
        if (i < n) {
          out[i] = a * x[i] + y[i];
        }
      }
      "
    `);
  });

  test("a helper on values stays a function, and a counted loop is a for", () => {
    expect(
      wgsl(`float step_of(float x, float c) { return c * x * (1 - x) + c * c * x; }
      kernel void iterate(global float* state, float c) {
        float x = state[get_global_id(0)];
        for (int i = 0; i < 1000; i++) x = step_of(x, c);
        state[get_global_id(0)] = x;
      }`),
    ).toMatchInlineSnapshot(`
      "struct Params {
        c: f32,
      }

      @group(0) @binding(0) var<storage, read_write> state: array<f32>;
      @group(0) @binding(1) var<uniform> params: Params;

      @compute @workgroup_size(64, 1, 1)
      fn iterate(@builtin(global_invocation_id) global_id: vec3u) {
        let c = params.c;
        var x = state[global_id.x];
        for (var i = 0i; i < 1000i; i++) {
          x = step_of(x, c);
        }
        state[global_id.x] = x;
      }

      fn step_of(x: f32, c: f32) -> f32 {
        return c * x * (1.0f - x) + c * c * x;
      }
      "
    `);
  });

  test("an early return before a barrier becomes a flag", () => {
    expect(
      wgsl(`kernel void reverse(global int* x, local int* tile, uint n) {
        size_t lane = get_local_id(0);
        if (lane >= n) return;
        tile[lane] = x[lane];
        barrier(CLK_LOCAL_MEM_FENCE);
        x[lane] = tile[n - 1 - lane];
      }`),
    ).toMatchInlineSnapshot(`
      "struct Params {
        n: u32,
      }

      @group(0) @binding(0) var<storage, read_write> x: array<i32>;
      var<workgroup> tile: array<i32, 64>;
      @group(0) @binding(1) var<uniform> params: Params;

      @compute @workgroup_size(64, 1, 1)
      fn reverse(@builtin(local_invocation_id) local_id: vec3u) {
        var running = true;
        let lane = local_id.x;
        let n = params.n;
        if (lane >= n) {
          running = false;
        }
        if (running) {
          tile[lane] = x[lane];
        }
        workgroupBarrier();
        let t = n - 1u;
        if (running) {
          x[lane] = tile[t - lane];
        }
      }
      "
    `);
  });
});

test("a helper with more parameters than WGSL allows is inlined", () => {
  const names = Array.from({ length: 256 }, (_, index) => `a${index}`);
  const code = wgsl(`int sum(int ${names.join(", int ")}) { return ${names.join(" + ")}; }
    kernel void k(global int* x) { *x = sum(${names.map((_, index) => `x[${index}]`)}); }`);
  expect(count(code, "fn ")).toBe(1);
});

describe("memory", () => {
  const declared = (body, launch) =>
    /> x: (.*);/.exec(
      wgsl(`kernel void k(global float* x, global int* y, int n) { size_t i = get_global_id(0); ${body} }`, launch),
    )[1];

  test.each([
    ["one type", "x[i] += 1;", "array<f32>"],
    ["a cast of another buffer", "x[i] = ((global char*)y)[i];", "array<f32>"],
    ["two types", "x[i] = ((global int*)x)[n];", "array<u32>"],
    ["aligned vectors", "((global float4*)x)[i] *= 2;", "array<vec4f>"],
    ["vectors that may be misaligned", "vstore4((float4)1, 0, x + n);", "array<f32>"],
    ["a store to one lane", "((global float4*)x)[i].y = ((global float4*)x)[n].x;", "array<f32>"],
    ["four neighbouring stores", "for (int k = 0; k < 4; k++) x[4 * i + k] = k;", "array<vec4f>"],
    ["a byte store", "((global char*)x)[i] = 1;", "array<atomic<u32>>"],
    ["four neighbouring byte stores", "for (int k = 0; k < 4; k++) ((global char*)x)[4 * i + k] = n;", "array<u32>"],
  ])("%s", (_, body, type) => expect(declared(body)).toBe(type));

  test("a coarsened kernel stores its bytes as words", () => {
    expect(declared("((global char*)x)[i] = n;", { coarsenable: true })).toBe("array<u32>");
  });

  test("a struct passed by pointer ends up in plain values", () => {
    const code = wgsl(`typedef struct { float a[3]; int n; } S;
      void add(S* s, float v) { for (int i = 0; i < 3; i++) s->a[i] += v; s->n++; }
      kernel void k(global float* x) { S s = {{x[0], x[1], x[2]}}; add(&s, x[3]); x[4] = s.a[1] + s.n; }`);
    expect(count(code, "array<")).toBe(1);
  });

  test("a one-word private array is never indexed at run time, which NVIDIA's compiler gets wrong", () => {
    const code = wgsl("kernel void k(global int* x, uint word) { x[0] = ((uchar*)&word)[x[1]]; }");
    expect(new Set(code.match(/word\[.*?\]/g))).toEqual(new Set(["word[0]"]));
  });

  test("a hot kernel keeps a small stack in group memory, if there is room", () => {
    const source = `kernel void k(global int* x) { int stack[16]; stack[x[0]] = 1; stack[x[1]] = 2; x[2] = stack[x[3]]; }`;
    expect(wgsl(source, { hot: true })).toContain("var<workgroup> stack: array<i32, 1024>");
    expect(wgsl(source, { hot: true }, { capabilities: { localMemoryBytes: 4096 } })).toContain(
      "var stack: array<i32, 16>",
    );
  });
});

describe("barriers", () => {
  const loopTo = (bound) =>
    wgsl(`kernel void k(global int* x, global const int* fixed, int n) {
      for (int i = 0; i < ${bound}; i++) { x[get_global_id(0) + 1] += i; barrier(CLK_GLOBAL_MEM_FENCE); }
    }`);

  test.each(["n", "fixed[0]", "fixed[get_group_id(0)]"])("a loop up to %s needs no vote", (bound) => {
    expect(loopTo(bound)).not.toMatch(/running|vote/);
  });

  test.each([
    ["x[i] = 1; FENCE; y[i] = x[i + 1];", 1],
    ["for (int j = 0; j < n; j++) { y[i] = x[i + 1]; FENCE; x[i] += j; FENCE; }", 2],
    ["tile[i] = x[i]; FENCE; x[i] = tile[i + 1];", 0],
    ["y[i] = 1; FENCE; y[i + n] = x[i];", 0],
  ])("`%s` has %i local barriers that must order a buffer too", (body, expected) => {
    const source = `#define FENCE barrier(CLK_LOCAL_MEM_FENCE)
      kernel void k(global int* x, global int* y, local int* tile, int n) { int i = get_local_id(0); ${body} }`;
    expect(count(wgsl(source), "storageBarrier")).toBe(expected);
  });

  test("a loop up to a writable word votes", () => {
    expect(count(loopTo("x[0]"), "workgroupUniformLoad")).toBe(1);
  });

  test("a uniform loop after an early return needs no vote", () => {
    const code = wgsl(`kernel void k(global int* x, int n) {
      int i;
      for (i = get_local_id(0); i < n; i += 64) x[i] = 0;
      if (get_global_id(0) >= n) return;
      for (i = n; i > 0; i /= 2) { x[get_global_id(0)] += i; barrier(CLK_GLOBAL_MEM_FENCE); }
    }`);
    expect(code).not.toContain("vote");
  });
});

describe("refusals", () => {
  test("a pointer from an earlier launch", () => {
    const source = `typedef struct { global int* p; } Link;\nkernel void k(global char* raw) {\n  *((global Link*)raw)->p = 1;\n}`;
    expect(() => shaderFor(source)).toThrow(
      /^test.cl:3:\d+: error: this pointer is read from a buffer.*store an index/,
    );
  });

  test("a list linked by an earlier launch", () => {
    const source = `typedef struct Node { global struct Node* next; int value; } Node;
      kernel void k(global Node* head, global int* out) { for (global Node* n = head; n; n = n->next) *out += n->value; }`;
    expect(() => shaderFor(source)).toThrow("this pointer is read from a buffer");
  });

  test("too much local memory", () => {
    const source = "kernel void k(global int* x) { local int big[8192]; big[x[0]] = 1; x[1] = big[x[2]]; }";
    expect(() => shaderFor(source)).toThrow(
      /kernel 'k' needs 32768 bytes of __local memory, and this device has 16384/,
    );
  });

  test("too much private memory", () => {
    const source = "kernel void k(global int* x) { int big[1 << 16]; big[x[0]] = 1; x[1] = big[x[2]]; }";
    expect(() => shaderFor(source)).toThrow(/'big' takes 262144 bytes of private memory/);
  });
});
