// Evaluates an expression on columns of operands, and opens contexts that compile as a real GPU's would.

import { afterAll } from "vitest";
import { GPU_TUNING } from "../../src/compiler/target.js";
import { type Context, createContext } from "../../src/index.js";
import { overrides } from "../../src/runtime/testing.js";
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

/** Real GPUs have quick paths that software adapters lack. Either kind of code runs on both. */
export async function tunedContext(tuning = GPU_TUNING): Promise<Context> {
  overrides.target = { tuning };
  const context = await createContext();
  overrides.target = undefined;
  afterAll(() => context.release());
  return context;
}
