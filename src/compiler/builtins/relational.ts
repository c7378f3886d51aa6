// Functions that compare, classify or choose. Floats are classified by their bits, since drivers assume that NaN and
// infinity never occur and fold tests such as `x != x` away.

import type { Builder } from "../ir/builder.js";
import type { CompareOp, Value } from "../ir/nodes.js";
import { BOOL, isFloat, laneBits, laneBytes, type Type, unsignedOf } from "../ir/types.js";
import { type Expander, type Expanders, type Site, signedOf, uniformConstant, wgsl, wgslOnIntegers } from "./site.js";

export const fractionBits = ({ kind }: Type): number => (kind === "f16" ? 10 : kind === "f32" ? 23 : 52);
const signBit = (type: Type): bigint => 1n << BigInt(laneBits(type) - 1);
const leastNormalBits = (type: Type): bigint => 1n << BigInt(fractionBits(type));
const infinityBits = (type: Type): bigint => signBit(type) - leastNormalBits(type);

const bitsOf = (b: Builder, x: Value): Value => b.bitcast(x, unsignedOf(x.type));
const sizeBits = (b: Builder, x: Value): Value => b.binary("and", bitsOf(b, x), signBit(x.type) - 1n);
const topBitSet = (b: Builder, x: Value): Value => b.compare("lt", b.bitcast(x, signedOf(x.type)), 0);

export const isNan = (b: Builder, x: Value): Value => b.compare("gt", sizeBits(b, x), infinityBits(x.type));
const eitherIsNan = (b: Builder, x: Value, y: Value): Value => b.binary("or", isNan(b, x), isNan(b, y));

/** OpenCL's truth is 1 in a scalar and -1 in a lane of a vector. */
function test(condition: (b: Builder, ...args: Value[]) => Value): Expander {
  return ({ b, type }, ...args) => {
    const holds = condition(b, ...args);
    return type.lanes === 1 ? b.convert(holds, type) : b.select(holds, b.constant(type, -1), 0);
  };
}
const comparison = (op: CompareOp): Expander => test((b, x, y) => b.compare(op, x, y));

function acrossLanes(op: "and" | "or", { b, type, name }: Site, x: Value): Value {
  const holds = topBitSet(b, x);
  if (x.type.lanes > 1 && x.type.lanes <= 4) return b.convert(b.intrinsic(name, [holds], BOOL), type);
  const combined = b.lanes(holds).reduce((left, right) => b.binary(op, left, right));
  return b.convert(combined, type);
}

/** Whether WGSL's `min` and `max` serve. OpenCL's ignore a NaN operand. */
const hardwareOrders = ({ type, target }: Site): boolean =>
  isFloat(type) ? type.kind === "f32" && target.capabilities.minIgnoresNan : laneBytes(type) <= 4;

function onHardware({ b, type }: Site, fn: string, ...args: Value[]): Value {
  return isFloat(type) ? wgsl(b, fn, ...args) : wgslOnIntegers(b, fn, ...args);
}

function extreme(fn: "min" | "max"): Expander {
  return (site, x, y) => {
    const { b, type } = site;
    if (hardwareOrders(site)) return onHardware(site, fn, x, y);
    const wins = b.compare(fn === "min" ? "lt" : "gt", y, x);
    return b.select(isFloat(type) ? b.binary("or", wins, isNan(b, x)) : wins, y, x);
  };
}

export const RELATIONAL: Expanders = {
  isequal: comparison("eq"),
  isnotequal: comparison("ne"),
  isgreater: comparison("gt"),
  isgreaterequal: comparison("ge"),
  isless: comparison("lt"),
  islessequal: comparison("le"),
  islessgreater: test((b, x, y) => b.binary("or", b.compare("lt", x, y), b.compare("gt", x, y))),
  isordered: test((b, x, y) => b.not(eitherIsNan(b, x, y))),
  isunordered: test(eitherIsNan),
  isnan: test(isNan),
  isinf: test((b, x) => b.compare("eq", sizeBits(b, x), infinityBits(x.type))),
  isfinite: test((b, x) => b.compare("lt", sizeBits(b, x), infinityBits(x.type))),
  isnormal: test((b, x) => {
    const least = leastNormalBits(x.type);
    return b.compare("lt", b.binary("sub", sizeBits(b, x), least), infinityBits(x.type) - least);
  }),
  signbit: test(topBitSet),
  any: (site, x) => acrossLanes("or", site, x),
  all: (site, x) => acrossLanes("and", site, x),

  select: ({ b, type }, x, y, choice) =>
    b.select(type.lanes === 1 ? b.compare("ne", choice, 0) : topBitSet(b, choice), y, x),
  bitselect({ b, type }, ...args) {
    const [x, y, mask] = args.map((arg) => (isFloat(type) ? bitsOf(b, arg) : arg));
    return b.bitcast(b.binary("or", b.binary("and", x, b.unary("not", mask)), b.binary("and", y, mask)), type);
  },

  fabs: ({ b, type }, x) => (type.kind === "f32" ? wgsl(b, "abs", x) : b.bitcast(sizeBits(b, x), type)),
  copysign: ({ b, type }, x, y) =>
    b.bitcast(b.binary("or", sizeBits(b, x), b.binary("and", bitsOf(b, y), signBit(type))), type),

  min: extreme("min"),
  max: extreme("max"),
  fmin: extreme("min"),
  fmax: extreme("max"),
  clamp(site, x, low, high) {
    const [from, to] = [low, high].map(uniformConstant);
    // WGSL's clamp may give any of its arguments when the bounds are reversed.
    const ordered = from !== undefined && to !== undefined && from <= to;
    if (ordered && hardwareOrders(site)) return onHardware(site, "clamp", x, low, high);
    return site.call("min", [site.call("max", [x, low]), high]);
  },
};
