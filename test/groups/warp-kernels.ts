// Warp-synchronous kernels as people write them, each with what it gives on hardware that runs in lockstep.

import { runKernel } from "../support/gpu.js";

const ITEMS = 128;
const total = (values) => values.reduce((sum, x) => sum + x, 0);
const warpOf = (values, l, width) => values.slice(l - (l % width), l - (l % width) + width);

/** The code has `t`, which holds the input after a barrier, the same as `volatile` in `v`, and the local id `l`. */
export const WARP_KERNELS = {
  "the unrolled tail of a sum": [
    `if (l < 64) t[l] += t[l + 64];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < 32) { v[l] += v[l + 32]; v[l] += v[l + 16]; v[l] += v[l + 8]; v[l] += v[l + 4]; v[l] += v[l + 2]; v[l] += v[l + 1]; }
    if (l == 0) result = t[0];`,
    (values, l) => (l ? 0 : total(values)),
  ],
  "a sum for wavefronts of 64, in a loop": [
    "if (l >= 64) return; for (int s = stride; s > 0; s /= 2) v[l] += v[l + s]; result = v[0];",
    (values, l) => (l < 64 ? total(values) : -1),
  ],
  "a sum with fences and no volatile": [
    `for (int s = 16; s > 0; s /= 2) { if (l % 32 < s) t[l] += t[l + s]; mem_fence(CLK_LOCAL_MEM_FENCE); }
    result = t[l & ~31];`,
    (values, l) => total(warpOf(values, l, 32)),
  ],
  "a scan of each warp, in a helper": [
    "result = scan(v, l);",
    (values, l) => total(warpOf(values, l, 32).slice(0, (l % 32) + 1)),
  ],
  "a broadcast through one address": [
    "int x = t[l]; barrier(CLK_LOCAL_MEM_FENCE); if (l % 32 == 31) v[l / 32] = x; result = v[l / 32];",
    (values, l) => values[l | 31],
  ],
  "warps that go round different numbers of times": [
    "for (int trip = 0; trip <= l / 32; trip++) v[l] = v[(l & ~31) + (l + 5) % 32]; result = v[l];",
    (values, l) => warpOf(values, l, 32)[(l + 5 * ((l >> 5) + 1)) % 32],
  ],
  "steps after a loop that draws from a counter": [
    `local int next;
    next = 0; barrier(CLK_LOCAL_MEM_FENCE);
    while (atomic_inc(&next) < 500) {}
    v[l] += v[l ^ 16]; result = v[l ^ 8];`,
    (values, l) => values[l ^ 8] + values[l ^ 24],
  ],
  "steps after a loop whose bound is volatile": [
    `for (int i = 0; i < v[1]; i++) result += in[i % 4];
    v[l] += v[l ^ 16]; result += v[l ^ 8];`,
    (values, l) => (values[1] / 4) * total(values.slice(0, 4)) + values[l ^ 8] + values[l ^ 24],
  ],
  "a value that a neighbour replaces between two reads": [
    `int x = t[l]; barrier(CLK_LOCAL_MEM_FENCE);
    v[l] = 1; result = v[l];
    if (l % 2) v[l - 1] = x;
    result += v[l];`,
    (values, l) => 1 + (l % 2 ? 1 : values[l + 1]),
  ],
  "a counter for each warp, added to by atomics": [
    `int x = t[l]; barrier(CLK_LOCAL_MEM_FENCE);
    if (l % 32 == 0) v[l / 32] = 0;
    atomic_add(v + l / 32, x);
    result = v[l / 32];`,
    (values, l) => total(warpOf(values, l, 32)),
  ],
  "steps that have cast volatile away": [
    "if (l < 64) for (int s = stride; s > 0; s /= 2) t[l] += t[l + s]; if (l == 0) result = v[0];",
    (values, l) => (l ? 0 : total(values)),
  ],
  "a ring of structs, as in molecular dynamics": [
    `local struct { int charge, fx, fy; } atoms[128];
    int first = l & ~31, j = l % 32;
    atoms[l].charge = t[l]; atoms[l].fx = atoms[l].fy = 0;
    mem_fence(CLK_LOCAL_MEM_FENCE);
    for (int trip = 0; trip < stride / 2; trip++) {
      atoms[first + j].fx += atoms[first + j].charge * t[l];
      atoms[first + j].fy += 1;
      j = (j + 1) & 31;
      mem_fence(CLK_LOCAL_MEM_FENCE);
    }
    result = atoms[l].fx + atoms[l].fy;`,
    (values, l) => values[l] * total(warpOf(values, l, 32)) + 32,
  ],
  "a histogram that tags its writes": [
    `int bin = (l & ~31) + t[l] % 4, count;
    barrier(CLK_LOCAL_MEM_FENCE); t[l] = 0; barrier(CLK_LOCAL_MEM_FENCE);
    do { count = (l << 8) | ((v[bin] & 255) + 1); v[bin] = count; } while (v[bin] != count);
    barrier(CLK_LOCAL_MEM_FENCE);
    result = t[l] & 255;`,
    (values, l) => warpOf(values, l, 32).filter((x) => x % 4 === l % 32).length,
  ],
};

export const sourceOf = (code) => `int scan(volatile local int* v, int l) {
    for (int s = 1; s < 32; s *= 2) if (l % 32 >= s) v[l] += v[l - s];
    return v[l];
  }
  kernel void run(global const int* in, global int* out, int stride) {
    local int t[${ITEMS}];
    volatile local int* v = t;
    int l = get_local_id(0), result = 0;
    t[l] = in[l];
    barrier(CLK_LOCAL_MEM_FENCE);
    ${code}
    out[l] = result;
  }`;

export async function resultsOf([code, model]) {
  const values = Array.from({ length: ITEMS }, (_, l) => (l * l * 31 + l) % 101);
  const args = [Int32Array.from(values), new Int32Array(ITEMS).fill(-1), 64];
  const [, out] = await runKernel(sourceOf(code), args, { global: ITEMS, local: ITEMS });
  return { got: [...out], expected: values.map((_, l) => model(values, l)) };
}
