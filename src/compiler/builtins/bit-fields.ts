// `ctz`, and the functions of cl_khr_extended_bit_ops.

import type { Builder } from "../ir/builder.js";
import type { Value } from "../ir/nodes.js";
import { isLong, laneBits, type Type, unsignedOf, withKind } from "../ir/types.js";
import { type Expander, type Expanders, type Site, wgsl } from "./site.js";

/** A scalar count of bits, as the right operand of a shift of `type`. */
const asShift = (b: Builder, count: Value, type: Type): Value =>
  b.splat(b.convert(count, withKind(count.type, type.kind)), type.lanes);

/** A count of 0 is the only one that a shift, which is taken modulo the width, cannot serve. */
const unlessEmpty = (b: Builder, count: Value, value: Value): Value => b.select(b.compare("ne", count, 0), value, 0);

/** Moves the field to the top and back down, which extends it by the result's sign. */
const extract: Expander = ({ b, type }, base, offset, count) => {
  const spare = b.binary("sub", b.constant(count.type, laneBits(type)), count);
  const top = b.binary("shl", b.convert(base, type), asShift(b, b.binary("sub", spare, offset), type));
  return unlessEmpty(b, count, b.binary("shr", top, asShift(b, spare, type)));
};

const insert: Expander = ({ b, type }, base, field, offset, count) => {
  const bits = unsignedOf(type);
  const ones = b.binary("shr", b.constant(bits, -1), asShift(b, b.unary("neg", count), bits));
  const moved = (value: Value): Value => b.binary("shl", value, asShift(b, offset, type));
  const mask = moved(b.convert(unlessEmpty(b, count, ones), type));
  return b.binary("or", b.binary("and", base, b.not(mask)), b.binary("and", moved(field), mask));
};

function reverse({ b, type }: Site, x: Value): Value {
  const reversed = (part: Value): Value => wgsl(b, "reverseBits", b.convert(part, withKind(type, "u32")));
  if (!isLong(type)) return b.convert(b.binary("shr", reversed(x), 32 - laneBits(type)), type);
  const [high, low] = [x, b.binary("shr", x, 32)].map((part) => b.convert(reversed(part), type));
  return b.binary("or", b.binary("shl", high, 32), low);
}

export const BIT_FIELDS: Expanders = {
  ctz: ({ b, call }, x) => call("popcount", [b.binary("and", b.not(x), b.binary("sub", x, 1))]),
  bitfield_extract_signed: extract,
  bitfield_extract_unsigned: extract,
  bitfield_insert: insert,
  bit_reverse: reverse,
};
