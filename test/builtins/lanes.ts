// Runs expressions over rows of arguments on the GPU, and compares each lane with a plain reference.

import { halfToBits } from "../../src/compiler/ir/scalars.js";
import { ARRAYS, type ScalarName, type Values, valuesOf } from "../cases/values.js";
import { runKernel } from "../support/gpu.js";
import { isFloatName, type Lane, leastNormal, ulp } from "./numbers.js";

export interface Check {
  /** In terms of `a`, `b` and `c`. `#` stands for the number of lanes, as in `convert_int#`. */
  readonly code: string;
  readonly type: ScalarName;
  /** Gives `undefined` where OpenCL defines no result. */
  reference(...args: Lane[]): Lane | undefined;
  readonly ulps?: number;
}

/** An array of the type that holds these values. */
export function arrayOf(type: ScalarName, values: readonly Lane[]): Values {
  const array = new ARRAYS[type](values.length);
  for (const [i, value] of values.entries()) {
    if (type === "half") array[i] = halfToBits(Number(value));
    else array[i] = type.endsWith("long") ? value : Number(value);
  }
  return array;
}

/** The reverse of `arrayOf`. */
export const lanesOf = (type: ScalarName, data: ArrayBufferView): Lane[] =>
  [...valuesOf(type, data)].map((value) => (isFloatName(type) ? value : BigInt(value)));

export function agrees(type: ScalarName, got: Lane, want: Lane, ulps = 0): boolean {
  if (Object.is(got, want)) return true;
  if (!isFloatName(type) || !Number.isFinite(want)) return false;
  // A device may flush a `float` denormal, and WGSL does not promise the sign of a `float` zero.
  if (type === "float" && got === 0 && Math.abs(Number(want)) < leastNormal(type)) return true;
  return ulps > 0 && Math.abs(Number(got) - Number(want)) <= ulps * ulp(type, Number(want));
}

/** Describes the first wrong lane of each check. `types` are those of `a`, `b` and `c`, which have `lanes` lanes. */
export async function faultsOf(
  checks: readonly Check[],
  types: readonly ScalarName[],
  rows: readonly Lane[][],
  lanes: number,
  options?: string,
): Promise<string[]> {
  const n = lanes > 1 ? String(lanes) : "";
  const global = Math.ceil(rows.length / lanes);
  const filled = Array.from({ length: global * lanes }, (_, i) => rows[i % rows.length]);
  const regionBytes = 8 * filled.length;
  const loads = types.map((type, k) => `${type}${n} ${"abc"[k]} = ${n ? `vload${n}(i, in${k})` : `in${k}[i]`};`);
  const stores = checks.map(({ code, type }, k) => {
    const region = `((global ${type}*)(out + ${k * filled.length}))`;
    // Assigning a vector checks the result's type too.
    const value = `${type}${n} r = ${code.replaceAll("#", n)};`;
    return `{ ${value} ${n ? `vstore${n}(r, i, ${region})` : `${region}[i] = r`}; }`;
  });
  const source = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void run(global ulong* out, ${types.map((type, k) => `global const ${type}* in${k}`)}) {
      size_t i = get_global_id(0);
      ${[...loads, ...stores].join("\n")}
    }`;
  const inputs = types.map((type, k) =>
    arrayOf(
      type,
      filled.map((row) => row[k]),
    ),
  );
  const out = new Uint8Array(regionBytes * checks.length).fill(0xa5);
  await runKernel(source, [out, ...inputs], { global, options });

  return checks.flatMap(({ code, type, reference, ulps }, k) => {
    const got = lanesOf(type, out.subarray(k * regionBytes, (k + 1) * regionBytes));
    const wanted = filled.map((row) => reference(...row));
    if (wanted.every((want) => want === undefined)) return [`${code} has no defined result`];
    const wrong = wanted.findIndex((want, i) => want !== undefined && !agrees(type, got[i], want, ulps));
    return wrong < 0 ? [] : [`${code} of ${filled[wrong].join(", ")} is ${got[wrong]}, expected ${wanted[wrong]}`];
  });
}
