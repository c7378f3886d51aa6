// Spells types and finite constants.

import type { Const } from "../ir/nodes.js";
import type { Type } from "../ir/types.js";

export function typeName({ kind, lanes }: Type): string {
  if (lanes === 1) return kind;
  return kind === "bool" ? `vec${lanes}<bool>` : `vec${lanes}${kind[0]}`;
}

export function literal({ type, value }: Const): string {
  const number = Number(value);
  if (type.kind === "bool") return number ? "true" : "false";
  if (type.kind === "u32")
    return number > 0xffff || number === 0xff || number === 0xffff ? `0x${number.toString(16)}u` : `${number}u`;
  if (type.kind === "i32") return number === -(2 ** 31) ? "i32(-2147483648)" : `${number}i`;
  return `${shortestDecimal(number)}f`;
}

/** The fewest digits that give the same `f32` and do not pass the largest one. */
function shortestDecimal(value: number): string {
  for (let digits = 1; digits < 10; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value && Math.abs(rounded) <= 3.4028234663852886e38) return withPoint(rounded);
  }
  return withPoint(value);
}

const withPoint = (value: number): string => (/[.e]/.test(String(value)) ? String(value) : `${value}.0`);

/** Whether WGSL has a literal for it. Compilers may flush a denormal one, and drop the sign of a zero. */
export function hasLiteral({ type, value }: Const): boolean {
  const size = Math.abs(Number(value));
  return type.kind !== "f32" || Object.is(value, 0) || (size >= 2 ** -126 && size < Number.POSITIVE_INFINITY);
}
