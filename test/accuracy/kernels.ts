// The kernels that apply a math function to rows of arguments. Results replace `x`, `w` replaces `y`, and `k` `n`.

import { type Format, isNegative } from "./formats.js";
import type { LiteralCall } from "./inputs.js";
import { type MathFunction, takes } from "./math-function.js";

const SUFFIXES = { half: "h", float: "f", double: "" };

function literal(format: Format, value: number): string {
  if (Number.isNaN(value)) return "NAN";
  const size = Math.abs(value);
  return (
    (isNegative(value) ? "-" : "") + (size === Infinity ? "INFINITY" : size.toExponential() + SUFFIXES[format.name])
  );
}

function kernelAround(body: string, { name: type }: Format, lanes: number): string {
  const n = lanes > 1 ? lanes : "";
  return `#pragma OPENCL EXTENSION cl_khr_${type === "half" ? "fp16" : "fp64"} : enable
#define LOAD(from) ${n ? `vload${n}(i, from)` : "from[i]"}
#define STORE(value, to) ${n ? `vstore${n}(value, i, to)` : "to[i] = value"}
kernel void sweep(global ${type}* xs, global ${type}* ys, global const ${type}* zs, global int* ns) {
  size_t i = get_global_id(0);
  ${type}${n} x = LOAD(xs), y = LOAD(ys), z = LOAD(zs), w = 0, result = 0;
  int${n} n = LOAD(ns), k = 0;
  ${body}
  STORE(result, xs);
  STORE(w, ys);
  STORE(k, ns);
}`;
}

export const kernelFor = (entry: MathFunction, format: Format, lanes: number): string =>
  kernelAround(`result = ${entry.call};`, format, lanes);

/** Each call serves its own rows, which follow one another. */
export function kernelWithLiterals(entry: MathFunction, format: Format, calls: readonly LiteralCall[]): string {
  const variables = ["x", takes(entry, "n") ? "n" : "y", "z"];
  let start = 0;
  const branches = calls.map(({ positions, rows }) => {
    const call = positions.reduce((text, position) => {
      const [variable, value] = [variables[position], rows[0][position]];
      const written = variable === "n" ? `(int)${value}` : `(${format.name})${literal(format, value)}`;
      return text.replace(new RegExp(`\\b${variable}\\b`, "g"), `(${written})`);
    }, entry.call);
    const branch = `if (i - ${start} < ${rows.length}) { result = ${call}; }`;
    start += rows.length;
    return branch;
  });
  return kernelAround(branches.join("\n"), format, 1);
}
