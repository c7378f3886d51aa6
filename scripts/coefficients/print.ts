// Prints constants and fits as OpenCL C.

import type { Real } from "./real.js";
import type { Fit } from "./remez.js";

/** The shortest literal for the `float` nearest to `value`. */
export function floatLiteral(value: Real): string {
  const nearest = value.roundToBits(24).toNumber();
  let digits = 1;
  while (Math.fround(Number(nearest.toPrecision(digits))) !== nearest) digits++;
  const text = String(Number(nearest.toPrecision(digits)));
  return /[.e]/.test(text) ? `${text}f` : `${text}.0f`;
}

/** Pieces that add up to `value`, largest first, with the given numbers of significant bits. */
export function split(value: Real, ...bits: number[]): Real[] {
  let rest = value;
  return bits.map((count) => {
    const piece = rest.roundToBits(count);
    rest = rest.sub(piece);
    return piece;
  });
}

/** A `__constant` array, wrapped to the line width. */
export function table(type: string, name: string, items: readonly string[]): string {
  const lines = `${items.join(", ")},`.match(/\S.{0,114},/g) ?? [];
  return `__constant ${type} ${name}[] = {\n${lines.map((line) => `    ${line}\n`).join("")}};`;
}

/** The `count` words of an integer, most significant first. */
export const words = (value: bigint, count: number): string[] =>
  Array.from(
    { length: count },
    (_, k) => `0x${BigInt.asUintN(32, value >> BigInt(32 * (count - 1 - k))).toString(16)}u`,
  );

export const errorNote = ({ error }: Fit): string => `error 2^${Math.log2(error).toFixed(1)}`;
