// Replaces one new instruction by something simpler, looking only at it and at how its arguments were made.
// Floats are folded only when every operand is constant, as no other identity holds for NaN and signed zeros.

import { quickFact, upperBound } from "./bounds.js";
import type { Builder } from "./builder.js";
import { lowMask, trailingZeros } from "./facts.js";
import type { BinaryOp, CompareOp, Const, Instr, InstrOf, Load, Scalar, Value } from "./nodes.js";
import {
  foldBinary,
  foldBitcast,
  foldCompare,
  foldConvert,
  foldUnary,
  normalize,
  readScalar,
  writeScalar,
} from "./scalars.js";
import {
  accessBytes,
  BOOL,
  isFloat,
  isInteger,
  isUnsigned,
  isWord,
  laneBits,
  laneBytes,
  laneOf,
  type Type,
  U32,
} from "./types.js";
import { constantOf, fixedPlace, isConstant, sameValue } from "./walk.js";

export const OPPOSITE = { eq: "ne", ne: "eq", lt: "ge", ge: "lt", gt: "le", le: "gt" } as const;
export const MIRRORED = { eq: "eq", ne: "ne", lt: "gt", gt: "lt", le: "ge", ge: "le" } as const;
const COMMUTATIVE = new Set<BinaryOp>(["add", "mul", "and", "or", "xor"]);

export const isCompare = (value: Value): value is InstrOf<CompareOp> => value.op in OPPOSITE;

export function fold(b: Builder, instr: Instr): Value | undefined {
  const { args, type } = instr;
  switch (instr.op) {
    case "add":
    case "sub":
    case "mul":
    case "div":
    case "rem":
    case "and":
    case "or":
    case "xor":
    case "shl":
    case "shr": {
      const { op } = instr;
      const folded = onConstants(b, instr, (x, y) => foldBinary(op, laneOf(type), x, y));
      return folded ?? (isFloat(type) ? undefined : foldIntegerIdentity(b, op, args[0], args[1]));
    }
    case "eq":
    case "ne":
    case "lt":
    case "le":
    case "gt":
    case "ge": {
      const { op } = instr;
      return onConstants(b, instr, (x, y) => Number(foldCompare(op, x, y))) ?? foldTest(b, op, args[0], args[1], type);
    }
    case "neg":
    case "not": {
      const { op } = instr;
      const [inner] = args;
      if (inner.op === op) return inner.args[0];
      if (op === "not" && isCompare(inner) && !isFloat(inner.args[0].type)) {
        return b.compare(OPPOSITE[inner.op], inner.args[0], inner.args[1]);
      }
      return onConstants(b, instr, (x) => foldUnary(op, laneOf(type), x));
    }
    case "select":
      return foldSelect(b, args[0], args[1], args[2]);
    case "convert":
      return onConstants(b, instr, (x) => foldConvert(args[0].type, laneOf(type), x)) ?? foldCast(b, args[0], type);
    case "bitcast":
      return foldReinterpretation(b, instr);
    case "construct":
      return wholeVector(args);
    case "extract":
      return foldExtract(b, args[0], args[1]);
    case "insert": {
      const [vector, lane, value] = args;
      if (vector.op !== "construct" || lane.op !== "const") return undefined;
      return b.construct(vector.args.map((old, index) => (index === lane.value ? value : old)));
    }
    case "offset":
      return constantOf(args[1]) === 0 || instr.stride === 0 ? args[0] : undefined;
    case "load":
      return args[0].type.space === "constant" ? foldTableLoad(b, instr) : undefined;
    case "intrinsic":
      return isInteger(type) ? foldIntegerIntrinsic(b, instr) : undefined;
    default:
      return undefined;
  }
}

function onConstants(
  b: Builder,
  instr: Instr,
  compute: (x: Scalar, y: Scalar) => Scalar | undefined,
): Value | undefined {
  if (!instr.args.every(isConstant)) return undefined;
  const lanes: Value[] = [];
  for (let lane = 0; lane < instr.type.lanes; lane++) {
    const [x, y] = instr.args.map((arg) => ((arg.op === "const" ? arg : arg.args[lane]) as Const).value);
    const result = compute(x, y);
    if (result === undefined) return undefined;
    lanes.push(b.constant(laneOf(instr.type), result));
  }
  return b.construct(lanes);
}

function foldIntegerIdentity(b: Builder, op: BinaryOp, left: Value, right: Value): Value | undefined {
  const { type } = left;
  const known = constantOf(right);
  if (known === undefined) {
    const first = constantOf(left);
    if (first !== undefined && COMMUTATIVE.has(op)) return b.binary(op, right, left);
    if (Number(first) === 0 && (op === "shl" || op === "shr")) return left;
    if (left !== right) return op === "or" ? joinMasks(b, left, right) : undefined;
    if (op === "and" || op === "or") return left;
    return op === "sub" || op === "xor" ? b.constant(type, 0) : undefined;
  }
  const amount = op === "shl" || op === "shr" ? Number(BigInt(known) & BigInt(laneBits(type) - 1)) : Number(known);
  if (amount === 0 && op !== "div" && op !== "rem") return op === "mul" || op === "and" ? right : left;
  if (amount === 1 && (op === "mul" || op === "div")) return left;
  if ((op === "and" || op === "or") && known === normalize(laneOf(type), -1)) return op === "and" ? left : right;
  if ((op === "div" || op === "rem") && isUnsigned(type) && amount > 0 && !(BigInt(known) & (BigInt(known) - 1n))) {
    return op === "div"
      ? b.binary("shr", left, Math.round(Math.log2(amount)))
      : b.binary("and", left, BigInt(known) - 1n);
  }
  if ((op === "div" || op === "rem") && type === U32 && amount > 0) return withoutLowBits(b, op, left, amount);
  if (op === "and" && laneBits(type) <= 32 && !(amount & (amount + 1)) && upperBound(left) <= amount) return left;
  if (op === "sub" && left.op === "add" && isConstant(left.args[1])) {
    return b.binary("add", left.args[0], b.binary("sub", left.args[1], right));
  }
  if (left.op === op && COMMUTATIVE.has(op) && isConstant(left.args[1])) {
    return b.binary(op, left.args[0], b.binary(op, left.args[1], right));
  }
  return undefined;
}

/** `(4 * i + 1) / 12` is `4 * i / 12`, so neighbours in one invocation share their divisions and stay neighbours. */
function withoutLowBits(b: Builder, op: "div" | "rem", dividend: Value, divisor: number): Value | undefined {
  const [inner, added] = dividend.args;
  if (dividend.op !== "add" || added.op !== "const") return undefined;
  const low = Number(added.value) & ((divisor & -divisor) - 1) & lowMask(trailingZeros(quickFact(inner)));
  if (!low) return undefined;
  const shared = b.binary(op, b.binary("add", inner, Number(added.value) - low), divisor);
  return op === "div" ? shared : b.binary("add", shared, low);
}

/** A word with only some of its bits kept, each in its own place, however it was shifted about on the way. */
function maskedWord(value: Value): { word: Value; mask: number } {
  const [inner, amount] = value.args;
  if (amount?.op !== "const") return { word: value, mask: -1 };
  const known = Number(amount.value);
  if (value.op === "and") return { word: inner, mask: known };
  const field = value.op === "shl" ? maskedWord(inner) : undefined;
  const isShiftedBack = field?.word.op === "shr" && sameValue(field.word.args[1], amount);
  return isShiftedBack ? { word: field.word.args[0], mask: field.mask << known } : { word: value, mask: -1 };
}

/** Puts back together a word that was taken apart into bytes. */
function joinMasks(b: Builder, left: Value, right: Value): Value | undefined {
  if (!isWord(left.type)) return undefined;
  const [first, second] = [maskedWord(left), maskedWord(right)];
  return first.word === second.word ? b.binary("and", first.word, first.mask | second.mask) : undefined;
}

function foldTest(b: Builder, op: CompareOp, left: Value, right: Value, type: Type): Value | undefined {
  if (isFloat(left.type)) return undefined;
  if (sameValue(left, right)) return b.constant(type, Number(foldCompare(op, 0, 0)));
  const known = constantOf(right);
  if (known === undefined)
    return isConstant(left) && !isConstant(right) ? b.compare(MIRRORED[op], right, left) : undefined;
  if (isUnsigned(left.type) && Number(known) === 0 && (op === "lt" || op === "ge")) {
    return b.constant(type, Number(op === "ge"));
  }
  // A condition that was turned into a number and is now tested.
  const [source] = left.args;
  let outcomes: (Scalar | undefined)[] = [];
  if (left.op === "convert" && source.type.kind === "bool")
    outcomes = [1, 0].map((x) => normalize(laneOf(left.type), x));
  else if (left.op === "select" && source.type === type) outcomes = left.args.slice(1).map(constantOf);
  const [whenTrue, whenFalse] = outcomes;
  if (whenTrue === undefined || whenFalse === undefined) return undefined;
  const holds = (value: Scalar): Value => b.constant(type, Number(foldCompare(op, value, known)));
  return b.select(source, holds(whenTrue), holds(whenFalse));
}

function foldSelect(b: Builder, condition: Value, whenTrue: Value, whenFalse: Value): Value | undefined {
  const known = constantOf(condition);
  if (known !== undefined) return known ? whenTrue : whenFalse;
  if (sameValue(whenTrue, whenFalse)) return whenTrue;
  if (condition.op === "not") return b.select(condition.args[0], whenFalse, whenTrue);
  if (whenTrue.type !== condition.type) return undefined;
  const yes = valueWhen(whenTrue, condition, 1);
  const no = valueWhen(whenFalse, condition, 0);
  if (yes !== undefined)
    return yes ? b.binary("or", condition, whenFalse) : b.binary("and", b.not(condition), whenFalse);
  if (no !== undefined) return no ? b.binary("or", b.not(condition), whenTrue) : b.binary("and", condition, whenTrue);
  return undefined;
}

/** What a `bool` is known to be, given that `condition` is `outcome`. */
export function valueWhen(value: Value, condition: Value, outcome: number): Scalar | undefined {
  if (value === condition) return outcome;
  const isOpposite =
    value.op === "not"
      ? value.args[0] === condition
      : isCompare(value) &&
        condition.op === OPPOSITE[value.op] &&
        !isFloat(value.args[0].type) &&
        value.args.every((arg, index) => sameValue(arg, condition.args[index]));
  return isOpposite ? 1 - outcome : constantOf(value);
}

function foldCast(b: Builder, value: Value, type: Type): Value | undefined {
  if (value.type === type) return value;
  if (type.kind === "bool") return b.compare("ne", value, 0);
  if (value.op !== "convert" || !isInteger(value.type)) return undefined;
  const [source] = value.args;
  if (source.type.kind === "bool") return b.convert(source, type);
  if (!isInteger(source.type)) return undefined;
  const keepsValue =
    laneBits(value.type) > laneBits(source.type) && (isUnsigned(source.type) || !isUnsigned(value.type));
  const keepsBits = isInteger(type) && laneBits(type) <= laneBits(value.type);
  return keepsValue || keepsBits ? b.convert(source, type) : undefined;
}

function foldReinterpretation(b: Builder, instr: Instr): Value | undefined {
  const { type } = instr;
  const [value] = instr.args;
  if (value.type === type) return value;
  if (value.op === "bitcast") return b.bitcast(value.args[0], type);
  if (value.type.lanes !== type.lanes)
    return isInteger(type) && isInteger(value.type) && isConstant(value) ? regroupLanes(b, value, type) : undefined;
  if (isInteger(type) && isInteger(value.type)) return b.convert(value, type);
  if (type.kind === "pointer") return constantOf(value) === 0 ? b.constant(type, 0) : undefined;
  return onConstants(b, instr, (x) => foldBitcast(laneOf(value.type), laneOf(type), x));
}

/** The bytes of a constant integer, as integers of another width. */
function regroupLanes(b: Builder, value: Value, type: Type): Value {
  const view = new DataView(new ArrayBuffer(accessBytes(type)));
  for (const [index, lane] of b.lanes(value).entries())
    writeScalar(view, index * laneBytes(value.type), lane.type, (lane as Const).value);
  return b.construct(lanesIn(view, type).map((lane) => b.constant(laneOf(type), lane)));
}

const lanesIn = (view: DataView, type: Type): Scalar[] =>
  Array.from({ length: type.lanes }, (_, lane) => readScalar(view, lane * laneBytes(type), laneOf(type)));

/** The vector whose lanes these are, in order. */
function wholeVector(lanes: readonly Value[]): Value | undefined {
  const vector = lanes[0].args[0];
  const isLane = (lane: Value, index: number): boolean =>
    lane.op === "extract" && lane.args[0] === vector && constantOf(lane.args[1]) === index;
  return lanes.every(isLane) && vector.type.lanes === lanes.length ? vector : undefined;
}

function foldExtract(b: Builder, vector: Value, lane: Value): Value | undefined {
  if (lane.op !== "const") return undefined;
  if (Number(lane.value) >= vector.type.lanes) return b.constant(laneOf(vector.type), 0);
  if (vector.op === "construct") return vector.args[Number(lane.value)];
  if (vector.op !== "insert" || vector.args[1].op !== "const") return undefined;
  return vector.args[1].value === lane.value ? vector.args[2] : b.extract(vector.args[0], lane);
}

function foldTableLoad(b: Builder, { args, type }: Load): Value | undefined {
  const place = fixedPlace(args[0]);
  const bytes = place?.variable.bytes;
  if (!bytes || place.variable.pointers?.length || type.kind === "pointer" || type === BOOL) return undefined;
  if (place.offset < 0 || place.offset + accessBytes(type) > bytes.length) return undefined;
  const view = new DataView(bytes.buffer, bytes.byteOffset + place.offset);
  const lanes = lanesIn(view, type);
  return lanes.some(Number.isNaN) ? undefined : b.construct(lanes.map((lane) => b.constant(laneOf(type), lane)));
}

function foldIntegerIntrinsic(b: Builder, instr: InstrOf<"intrinsic">): Value | undefined {
  if (instr.fn === "min") return onConstants(b, instr, (x, y) => Math.min(Number(x), Number(y)));
  if (instr.fn === "max") return onConstants(b, instr, (x, y) => Math.max(Number(x), Number(y)));
  if (instr.fn === "abs") return onConstants(b, instr, (x) => Math.abs(Number(x)));
  if (instr.fn === "countOneBits")
    return onConstants(b, instr, (x) => (Number(x) >>> 0).toString(2).replaceAll("0", "").length);
  return instr.fn === "countLeadingZeros" ? onConstants(b, instr, (x) => Math.clz32(Number(x))) : undefined;
}
