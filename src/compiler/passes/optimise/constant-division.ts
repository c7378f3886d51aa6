// Divides 64-bit integers by a constant through a product with its reciprocal, as drivers do for 32-bit ones.
// The method is that of Granlund and Montgomery's division by invariant integers.

import type { Builder } from "../../ir/builder.js";
import { highLongProduct } from "../../ir/long-products.js";
import type { Func, Instr, Value } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { isLong, isSigned, unsignedOf, withKind } from "../../ir/types.js";
import { constantOf, contains } from "../../ir/walk.js";

const isByConstant = ({ op, type, args }: Instr): boolean =>
  (op === "div" || op === "rem") && isLong(type) && (constantOf(args[1]) ?? 0) > 0;

export function divideByConstants(func: Func): Func | undefined {
  if (!contains(func.body, isByConstant)) return undefined;
  return rewrite(func, (b, instr, [dividend]) => {
    if (!isByConstant(instr)) return undefined;
    const { type } = instr;
    const divisor = BigInt(constantOf(instr.args[1]) as bigint);
    const divide = instr.op === "div" ? quotient : remainder;
    if (!isSigned(type)) return divide(b, dividend, divisor, 64n);
    // Both results take the dividend's sign. `(x ^ sign) - sign` negates where that is -1.
    const sign = b.binary("shr", dividend, 63);
    const signed = (value: Value): Value => b.binary("sub", b.binary("xor", value, sign), sign);
    return signed(b.convert(divide(b, b.convert(signed(dividend), unsignedOf(type)), divisor, 63n), type));
  });
}

/** The dividend is at most `2^bits`. */
function quotient(b: Builder, dividend: Value, divisor: bigint, bits: bigint): Value {
  const shift = BigInt(divisor.toString(2).length - 1);
  if (divisor === 1n << shift) return b.binary("shr", dividend, shift);
  const reciprocal = (scale: bigint): bigint => (1n << scale) / divisor + 1n;
  const times = (factor: bigint): Value => highLongProduct(b, dividend, b.constant(dividend.type, factor));
  const short = reciprocal(64n + shift);
  const excess = short * divisor - (1n << (64n + shift));
  if (excess << bits < 1n << (64n + shift)) return b.binary("shr", times(short), shift);
  // The reciprocal needs 65 bits. Its top one adds the dividend, and the sum is halved before it can overflow.
  const part = times(reciprocal(65n + shift));
  return b.binary("shr", b.binary("add", b.binary("shr", b.binary("sub", dividend, part), 1), part), shift);
}

function remainder(b: Builder, dividend: Value, divisor: bigint, bits: bigint): Value {
  const rest = b.binary("sub", dividend, b.binary("mul", quotient(b, dividend, divisor, bits), divisor));
  return divisor >> 32n ? rest : b.convert(b.convert(rest, withKind(rest.type, "u32")), rest.type);
}
