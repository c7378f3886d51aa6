// Evaluates an expression on columns of operands.

import { type RunSettings, runKernel } from "../support/gpu.js";

/** The operands are `a`, `b` and `c`. `setUp` is any statements that come before the expression. */
export async function evaluate<T extends Float32Array | Float64Array | BigInt64Array | BigUint64Array>(
  type: string,
  expression: string,
  operands: T[],
  { setUp = "", ...settings }: Partial<RunSettings> & { setUp?: string } = {},
): Promise<T> {
  const names = operands.map((_, k) => "abc"[k]);
  const source = `__kernel void apply(${names.map((name) => `__global ${type}* ${name}s`)}) {
    size_t i = get_global_id(0);
    ${type} ${names.map((name) => `${name} = ${name}s[i]`)};
    ${setUp}
    as[i] = ${expression};
  }`;
  const copies = operands.map((column) => column.slice() as T);
  return (await runKernel(source, copies, { global: operands[0].length, ...settings }))[0];
}
