// The integer functions. The longer ones are in shaders/builtins/integer.cl.

import { highLongProduct } from "../ir/long-products.js";
import type { Value } from "../ir/nodes.js";
import { integerKind, isLong, isSigned, laneBits, laneBytes, type Type, unsignedOf, withKind } from "../ir/types.js";
import { saturate } from "./conversions.js";
import { type Expanders, promotedOf, rangeOf, type Site, wgslOnIntegers } from "./site.js";

/** A type of at least 32 bits that holds any product of two values of `type`. */
const productOf = (type: Type): Type => promotedOf(withKind(type, integerKind(2 * laneBytes(type), isSigned(type))));

function fullProduct({ b, type }: Site, x: Value, y: Value): Value {
  return b.binary("mul", b.convert(x, productOf(type)), b.convert(y, productOf(type)));
}

function saturating(op: "add" | "sub", site: Site, x: Value, y: Value): Value {
  const { b, type } = site;
  const greatest = b.constant(type, rangeOf(type)[1]);
  if (!isSigned(type)) {
    const room = op === "add" ? b.unary("not", x) : x;
    return b.binary(op, x, site.call("min", [y, room]));
  }
  if (laneBytes(type) < 4) {
    const exact = b.binary(op, b.convert(x, promotedOf(type)), b.convert(y, promotedOf(type)));
    return saturate(site, exact);
  }
  const wrapped = b.convert(b.binary(op, b.convert(x, unsignedOf(type)), b.convert(y, unsignedOf(type))), type);
  const signsAllow = b.binary("xor", y, op === "add" ? wrapped : x);
  const overflowed = b.compare("lt", b.binary("and", b.binary("xor", x, wrapped), signsAllow), 0);
  return b.select(overflowed, b.binary("xor", b.binary("shr", x, laneBits(type) - 1), greatest), wrapped);
}

export const INTEGERS: Expanders = {
  abs({ b, type }, x) {
    if (!isSigned(x.type)) return x;
    const size = isLong(type) ? b.select(b.compare("lt", x, 0), b.unary("neg", x), x) : wgslOnIntegers(b, "abs", x);
    return b.convert(size, type);
  },
  abs_diff: ({ b, type, call }, x, y) => b.convert(b.binary("sub", call("max", [x, y]), call("min", [x, y])), type),
  add_sat: (site, x, y) => saturating("add", site, x, y),
  sub_sat: (site, x, y) => saturating("sub", site, x, y),
  hadd: ({ b }, x, y) => b.binary("add", b.binary("and", x, y), b.binary("shr", b.binary("xor", x, y), 1)),
  rhadd: ({ b }, x, y) => b.binary("sub", b.binary("or", x, y), b.binary("shr", b.binary("xor", x, y), 1)),

  popcount({ b, type }, x) {
    const count = (word: Value): Value => wgslOnIntegers(b, "countOneBits", word);
    if (!isLong(type)) return b.convert(count(b.convert(x, unsignedOf(type))), type);
    const [low, high] = [x, b.binary("shr", x, 32)].map((part) => b.convert(part, withKind(type, "u32")));
    return b.convert(b.binary("add", count(low), count(high)), type);
  },
  rotate({ b, type }, x, count) {
    const [bits, left] = [x, count].map((value) => b.convert(value, unsignedOf(type)));
    const right = b.binary("sub", b.constant(left.type, laneBits(type)), left);
    return b.convert(b.binary("or", b.binary("shl", bits, left), b.binary("shr", bits, right)), type);
  },
  upsample: ({ b, type }, high, low) =>
    b.binary("or", b.binary("shl", b.convert(high, type), laneBits(high.type)), b.convert(low, type)),

  mul24: ({ b }, x, y) => b.binary("mul", x, y),
  mad24: ({ b }, x, y, z) => b.binary("add", b.binary("mul", x, y), z),
  mul_hi(site, x, y) {
    const { b, type, target } = site;
    if (!isLong(type)) return b.convert(b.binary("shr", fullProduct(site, x, y), laneBits(type)), type);
    // Written out, it shares its partial products with `x * y`. Until a kernel is hot, a call builds sooner.
    return target.hot && !isSigned(type) ? highLongProduct(b, x, y) : undefined;
  },
  mad_hi: ({ b, call }, x, y, z) => b.binary("add", call("mul_hi", [x, y]), z),
  mad_sat(site, x, y, z) {
    const { b, type } = site;
    if (isLong(type)) return undefined;
    const exact = b.binary("add", fullProduct(site, x, y), b.convert(z, productOf(type)));
    return saturate(site, exact);
  },
};
