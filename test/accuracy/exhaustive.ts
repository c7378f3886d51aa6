// Tries every `float` on a function of one argument, in seconds on a real GPU. The reference is the library's own
// `double` function, which shares no code with it and which the seeded sweep measures.

import { type MathFunction, takes } from "./math-function.js";
import type { Executor, Worst } from "./sweep.js";

const ITEMS = 2 ** 18;

export const canExhaust = (entry: MathFunction): boolean =>
  Boolean(entry.limits.float) && !["y", "n"].some((variable) => takes(entry, variable));

const kernelFor = (entry: MathFunction, stride: number): string => `#pragma OPENCL EXTENSION cl_khr_fp64 : enable
float measured(float x) { float w; int k; return ${entry.call}; }
double reference(double x) { double w; int k; return ${entry.call}; }

__kernel void exhaust(__global float* errors, __global float* places) {
  size_t i = get_global_id(0);
  for (uint step = 0; step < ${2 ** 32 / ITEMS}; step += ${stride}) {
    float x = as_float(step * ${ITEMS} + i), got = measured(x);
    double exact = reference(x), want = clamp(exact, -0x1p128, 0x1p128);
    double scale = fmax(fabs(want), x < 0 ? ${entry.leastScale?.([-1, 1, 1]) ?? 0}.0 : 0.0);
    float error = ldexp(fabs(clamp((double)got, -0x1p128, 0x1p128) - want), 23 - clamp(ilogb(scale), -126, 127));
    if (isnan(got) != isnan(exact)) error = INFINITY;
    bool flushed = !isnormal(x) || (got == 0 && fabs(want) < 0x1p-126 + ${entry.limits.float} * 0x1p-149);
    if (!flushed && error > errors[i]) errors[i] = error, places[i] = x;
  }
}`;

/** Covers the normal floats, or one in `stride` of them. */
export async function exhaust(entry: MathFunction, stride: number, run: Executor): Promise<Worst> {
  const arrays = [new Float32Array(ITEMS), new Float32Array(ITEMS)];
  await run(kernelFor(entry, stride), arrays, { global: ITEMS });
  const [errors, places] = arrays;
  const ulps = errors.reduce((worst, error) => Math.max(worst, error));
  return { ulps, where: `${entry.name} of ${places[errors.indexOf(ulps)]}` };
}
