// What each operation makes of the facts about its operands.

import {
  anyOf,
  bounded,
  either,
  exactly,
  type Fact,
  hasFacts,
  isExact,
  knownLowBits,
  lowMask,
  trailingZeros,
  withBits,
  wrapped,
} from "./facts.js";
import type { CompareOp, Instr, Value } from "./nodes.js";
import { I32, isInteger, laneBits, type Type } from "./types.js";

const FOLLOWED = new Set<Instr["op"]>([
  ...(["add", "sub", "mul", "div", "rem", "and", "or", "xor", "shl", "shr", "neg", "not", "offset"] as const),
  ...(["eq", "ne", "lt", "le", "gt", "ge", "select", "convert", "bitcast", "intrinsic"] as const),
  ...(["construct", "extract", "insert"] as const),
]);

/** The fact about a value, of a type that `hasFacts`. */
export function deriveFact(value: Value, factOf: (operand: Value) => Fact): Fact {
  const { type, args } = value;
  if (value.op === "const") return exactly(type, value.value);
  if (!FOLLOWED.has(value.op) || !args.every((arg) => hasFacts(arg.type))) return anyOf(type);
  const operands = args.map(factOf);
  const [a, b, c] = operands;
  switch (value.op) {
    case "add":
      return sum(type, a, b);
    case "sub":
      return sum(type, a, inverse(b), 1);
    case "neg":
      return sum(type, exactly(type, 0), inverse(a), 1);
    case "not":
      return type.kind === "bool" ? bounded(type, 1 - a.max, 1 - a.min) : sum(type, exactly(type, 0), inverse(a));
    case "mul":
      return product(type, a, b);
    case "offset":
      return sum(type, a, product(I32, b, exactly(I32, value.stride)));
    case "div":
      return quotient(type, a, b);
    case "rem":
      return remainder(type, a, b);
    case "and":
    case "or":
    case "xor":
      return bitwise(value.op, type, a, b);
    case "shl":
    case "shr":
      return shifted(value.op, type, a, b);
    case "eq":
    case "ne":
    case "lt":
    case "le":
    case "gt":
    case "ge": {
      const outcome = isInteger(args[0].type) ? decide(value.op, a, b) : undefined;
      return outcome === undefined ? anyOf(type) : exactly(type, Number(outcome));
    }
    case "select":
      return isExact(a) ? (a.min ? b : c) : either(b, c);
    case "convert":
    case "bitcast":
      return args[0].type.lanes === type.lanes ? wrapped(type, a.min, a.max, a.zeros, a.ones) : anyOf(type);
    case "construct":
      return operands.reduce(either);
    case "extract":
      return args[1].op === "const" ? a : anyOf(type);
    case "insert":
      return either(a, c);
    case "intrinsic":
      return intrinsic(value.fn, type, operands);
    default:
      return anyOf(type);
  }
}

/** The outcome of a comparison, if the facts settle it. */
export function decide(op: CompareOp, a: Fact, b: Fact): boolean | undefined {
  if (op === "gt" || op === "le") return decide(op === "gt" ? "lt" : "ge", b, a);
  if (op === "lt" || op === "ge") {
    if (a.max < b.min) return op === "lt";
    return a.min >= b.max ? op === "ge" : undefined;
  }
  if (a.max < b.min || b.max < a.min || a.zeros & b.ones || a.ones & b.zeros) return op === "ne";
  return isExact(a) && isExact(b) ? op === "eq" : undefined;
}

/** `-1 - x`, before it wraps. */
const inverse = ({ min, max, zeros, ones }: Fact): Fact => ({ min: -1 - max, max: -1 - min, zeros: ones, ones: zeros });

/** A bit of the sum is known where both operands' bits are, and the least and greatest sums carry the same into it. */
function sum(type: Type, a: Fact, b: Fact, carry = 0): Fact {
  const least = (a.ones + b.ones + carry) | 0;
  const greatest = (~a.zeros + ~b.zeros + carry) | 0;
  const knownCarries = ~(greatest ^ a.zeros ^ b.zeros) | (least ^ a.ones ^ b.ones);
  const known = (a.zeros | a.ones) & (b.zeros | b.ones) & knownCarries;
  return wrapped(type, a.min + b.min + carry, a.max + b.max + carry, ~least & known, least & known);
}

function product(type: Type, a: Fact, b: Fact): Fact {
  const known = lowMask(Math.min(knownLowBits(a) + trailingZeros(b), knownLowBits(b) + trailingZeros(a)));
  const low = Math.imul(a.ones, b.ones);
  const corners = [a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max];
  return wrapped(type, Math.min(...corners), Math.max(...corners), ~low & known, low & known);
}

/** Dividing by zero gives an unspecified value, so any fact may be claimed of it. */
function quotient(type: Type, a: Fact, b: Fact): Fact {
  if (b.min < 0 || b.max < 1) return anyOf(type);
  if (Math.max(-a.min, a.max) > 2 ** 52) return bounded(type, Math.min(a.min, 0), Math.max(a.max, 0));
  const least = Math.max(b.min, 1);
  return bounded(
    type,
    Math.trunc(a.min / (a.min < 0 ? least : b.max)),
    Math.trunc(a.max / (a.max < 0 ? b.max : least)),
  );
}

function remainder(type: Type, a: Fact, b: Fact): Fact {
  const largest = Math.max(-b.min, b.max, 1) - 1;
  // Whole multiples of the divisor leave its trailing zeros' worth of bits alone.
  const kept = b.min > 0 ? lowMask(trailingZeros(b)) : 0;
  const [min, max] = [Math.max(Math.min(a.min, 0), -largest), Math.min(Math.max(a.max, 0), largest)];
  return bounded(type, min, max, a.zeros & kept, a.ones & kept);
}

function bitwise(op: "and" | "or" | "xor", type: Type, a: Fact, b: Fact): Fact {
  const any = anyOf(type);
  if (op === "and") {
    const max = Math.min(a.min < 0 ? any.max : a.max, b.min < 0 ? any.max : b.max);
    return bounded(type, a.min < 0 && b.min < 0 ? any.min : 0, max, a.zeros | b.zeros, a.ones & b.ones);
  }
  const zeros = op === "or" ? a.zeros & b.zeros : (a.zeros & b.zeros) | (a.ones & b.ones);
  const ones = op === "or" ? a.ones | b.ones : (a.zeros & b.ones) | (a.ones & b.zeros);
  if (a.min < 0 || b.min < 0) return withBits(type, zeros, ones);
  return bounded(type, op === "or" ? Math.max(a.min, b.min) : 0, Math.min(a.max + b.max, any.max), zeros, ones);
}

function shifted(op: "shl" | "shr", type: Type, a: Fact, count: Fact): Fact {
  const last = laneBits(type) - 1;
  const isInRange = count.min >= 0 && count.max <= last;
  const fewest = isInRange ? count.min : count.ones & last;
  const most = isInRange ? count.max : ~count.zeros & last;
  const isFixed = fewest === most && most < 32;
  if (op === "shl") {
    const zeros = isFixed ? (a.zeros << most) | lowMask(most) : lowMask(trailingZeros(a) + fewest);
    const [min, max] = [a.min * 2 ** (a.min < 0 ? most : fewest), a.max * 2 ** (a.max < 0 ? fewest : most)];
    return wrapped(type, min, max, zeros, isFixed ? a.ones << most : 0);
  }
  const min = Math.floor(a.min / 2 ** (a.min < 0 ? fewest : most));
  const max = Math.ceil((a.max + 1) / 2 ** (a.max < 0 ? most : fewest)) - 1;
  return isFixed ? bounded(type, min, max, a.zeros >>> most, a.ones >>> most) : bounded(type, min, max);
}

function intrinsic(fn: string, type: Type, [a, b, c]: readonly Fact[]): Fact {
  switch (fn) {
    case "min":
    case "max":
      return bounded(type, Math[fn](a.min, b.min), Math[fn](a.max, b.max), a.zeros & b.zeros, a.ones & b.ones);
    case "clamp":
      return b.max <= c.min ? intrinsic("min", type, [intrinsic("max", type, [a, b]), c]) : anyOf(type);
    case "abs":
      return wrapped(type, Math.max(a.min, -a.max, 0), Math.max(-a.min, a.max));
    case "countOneBits":
    case "countLeadingZeros":
    case "countTrailingZeros":
      return bounded(type, 0, 32);
    default:
      return anyOf(type);
  }
}
