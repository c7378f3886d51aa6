// Gives each operator's result its type, and folds it where the operands are constant.

import type { BinaryOp, CompareOp, Scalar } from "../../ir/nodes.js";
import { foldBinary, foldCompare, foldUnary, normalize } from "../../ir/scalars.js";
import { integerKind, laneBytes, laneOf, withKind } from "../../ir/types.js";
import { quoted, reject } from "../rejection.js";
import { COMPARISONS, OPERATIONS } from "../symbols.js";
import type { Token } from "../token.js";
import type { Constant, Expr, Held } from "../tree.js";
import {
  C_VOID,
  type CType,
  DOUBLE,
  FLOAT,
  INT,
  isIntegral,
  isRecord,
  isScalar,
  isVector,
  LONG,
  type NumericType,
  numeric,
  numericOf,
  sameType,
  sizeOf,
  UINT,
  ULONG,
} from "../types.js";
import type { Unit } from "../unit.js";
import { assignable } from "./casts.js";
import { constantOf, isTrue, knownTruth } from "./constants.js";
import {
  commonType,
  conditionOf,
  convert,
  higherRanked,
  invalidOperands,
  isWeak,
  promoted,
  rvalue,
  settle,
} from "./conversions.js";
import { checkStoredAddress } from "./kept-addresses.js";
import { checkWritable } from "./places.js";
import { balancePointers, pointerArithmetic } from "./pointers.js";
import { castToWord, fitsWord, staysWide, wideSize } from "./size-type.js";
import { checkGrowth, checkStoredSize, growthOf } from "./size-warnings.js";
import { comparisonInFloat, isDoubleInC, isExactFloat, onlyScales, preciseOf, withPrecise } from "./unsuffixed.js";

const FLOATING_OPERATIONS = ["add", "sub", "mul", "div"];

/** What a comparison of this type gives: `int`, or a vector of signed integers as wide as the lanes. */
const maskOf = (type: CType): NumericType =>
  type.kind === "numeric" && type.lanes > 1 ? numericOf(withKind(type.ir, integerKind(laneBytes(type.ir), true))) : INT;

function truths(type: NumericType, lanes: readonly boolean[], at: Token): Constant {
  const truth = type.lanes > 1 ? -1 : 1;
  const values = lanes.map((holds) => normalize(laneOf(type.ir), holds ? truth : 0));
  return { kind: "constant", type, at, values };
}

const isScalarConstant = (expr: Expr): boolean => expr.kind === "constant" && !isVector(expr.type);
const hasEightBytes = ({ type }: Expr): boolean => sizeOf(type) === 8 && !isVector(type);

/** Converts two numeric operands to their common type. Weak constants stay so if the operator `folds` them. */
function balance(left: Expr, right: Expr, at: Token, folds = true): Expr[] {
  if (left.type.kind !== "numeric" || right.type.kind !== "numeric") invalidOperands(left, right, at);
  if (isWeak(left) || isWeak(right)) return balanceWeak([left, right], at, folds);
  // Next to a `long`, a `size_t` is a `ulong`.
  const hasLong = left.type === LONG || right.type === LONG;
  const type = hasLong && (wideSize(left) ?? wideSize(right)) ? ULONG : commonType(left, right, at);
  return [convert(left, type), convert(right, type)];
}

function balanceWeak(sides: readonly Expr[], at: Token, folds: boolean): Expr[] {
  if (folds && sides.every(isScalarConstant)) {
    const weak = sides.every((side) => isWeak(side) || side.type !== DOUBLE);
    return sides.map((side) => ({ ...convert(side, DOUBLE), weak }));
  }
  // A `float` would lose too much of a `long`.
  const keepsDouble = sides.every(hasEightBytes) && !sides.every(isWeak);
  const type = keepsDouble ? DOUBLE : commonType(settle(sides[0]), settle(sides[1]), at);
  return sides.map((side) => convert(side, type));
}

/** Both operands are values. */
export function binary(unit: Unit, symbol: string, left: Expr, right: Expr, at: Token): Expr {
  if (symbol === "&&" || symbol === "||") return logical(symbol === "&&" ? "and" : "or", left, right, at);
  if (symbol in COMPARISONS) return compare(unit, COMPARISONS[symbol], left, right, at);
  const op = OPERATIONS[symbol];
  if (left.type.kind === "pointer" || right.type.kind === "pointer")
    return pointerArithmetic(unit, op, left, right, at);
  const result = arithmetic(unit, op, left, right, at);
  if (result.type === FLOAT) {
    const inDouble = (a: Expr, b: Expr): Expr => arithmetic(unit, op, a, b, at);
    return withPrecise(result, [left, right], onlyScales(op, left, right) ? undefined : inDouble);
  }
  if (result.type !== UINT) return result;
  const [wideLeft, wideRight] = [wideSize(left), isShift(op) ? undefined : wideSize(right)];
  if (!wideLeft && !wideRight) return result;
  const growth = checkGrowth(unit, op, left, right, at);
  // Dividing in 64 bits is slow, and needless while neither side has any high bits.
  const divides = (op === "div" || op === "rem") && left.type === UINT;
  if (divides && [left, right].every(fitsWord)) return { ...result, wide: convert(result, ULONG) };
  const wide = arithmetic(unit, op, wideLeft ?? left, wideRight ?? right, at);
  return staysWide(op, right, wide) ? wide : Object.assign(result, { wide, growth });
}

const isShift = (op: BinaryOp): boolean => op === "shl" || op === "shr";

function arithmetic(unit: Unit, op: BinaryOp, left: Expr, right: Expr, at: Token): Expr {
  const integers = isIntegral(left.type) && isIntegral(right.type);
  if (!integers && !FLOATING_OPERATIONS.includes(op)) invalidOperands(left, right, at);
  const [a, b] = isShift(op) ? shiftOperands(left, right, at) : balance(left, right, at);
  const type = a.type as NumericType;
  if (a.kind === "constant" && b.kind === "constant") {
    const values = a.values.map((value, i) => foldBinary(op, laneOf(type.ir), value, b.values[i]));
    if (!values.includes(undefined)) return { kind: "constant", type, at, values: values as Scalar[], weak: a.weak };
  }
  if ((op === "div" || op === "rem") && integers && b.kind === "constant" && !b.values.every(isTrue)) {
    unit.reporter.warning(at, `${op === "div" ? "division" : "remainder"} by zero is undefined`);
  }
  const fenced = op === "mul" && !unit.contracts && type.scalar === "float";
  return { kind: "binary", type, at, op, left: a, right: b, fenced, wide: undefined };
}

function shiftOperands(left: Expr, right: Expr, at: Token): [Expr, Expr] {
  const type = promoted(left.type as NumericType);
  if (isVector(right.type) && (right.type as NumericType).lanes !== type.lanes) invalidOperands(left, right, at);
  return [convert(left, type), convert(right, type)];
}

function compare(unit: Unit, op: CompareOp, left: Expr, right: Expr, at: Token): Expr {
  const sides = [left, right];
  const isRounded = sides.some(isDoubleInC) && sides.every(({ type }) => type.kind === "numeric" && type.lanes === 1);
  if (!isRounded || sides.every(isScalarConstant)) return compareAsGiven(unit, op, left, right, at);
  const inFloat = comparisonInFloat(op, left, right);
  if (inFloat) return compareAsGiven(unit, inFloat, convert(left, FLOAT), convert(right, FLOAT), at);
  return compareAsGiven(unit, op, preciseOf(left), preciseOf(right), at);
}

function compareAsGiven(unit: Unit, op: CompareOp, left: Expr, right: Expr, at: Token): Expr {
  const pointers = left.type.kind === "pointer" || right.type.kind === "pointer";
  const handles = left.type.kind === "sampler" && right.type.kind === "sampler";
  let [a, b] = [left, right];
  if (!handles) [a, b] = pointers ? balancePointers(unit, left, right, at) : balance(left, right, at);
  const type = maskOf(a.type);
  if (a.kind !== "constant" || b.kind !== "constant") return { kind: "compare", type, at, op, left: a, right: b };
  const lanes = a.values.map((value, i) => foldCompare(op, value, b.values[i]));
  return truths(type, lanes, at);
}

function logical(op: "and" | "or", left: Expr, right: Expr, at: Token): Expr {
  const vectors = isVector(left.type) || isVector(right.type);
  if (!vectors && !(isScalar(left.type) && isScalar(right.type))) invalidOperands(left, right, at);
  const [a, b] = vectors ? balance(left, right, at) : [left, right];
  const type = maskOf(a.type);
  const deciding = op === "or";
  if (!vectors && knownTruth(a) === deciding) return truths(type, [deciding], at);
  if (a.kind === "constant" && b.kind === "constant") {
    const lanes = a.values.map((value, i) => (isTrue(value) === deciding ? deciding : isTrue(b.values[i])));
    return truths(type, lanes, at);
  }
  return { kind: "logical", type, at, op, left: a, right: b };
}

/** `+`, `-`, `~` or `!`, on a value. */
export function unary(unit: Unit, symbol: string, value: Expr, at: Token): Expr {
  const from = value.type;
  const valid = symbol === "~" ? isIntegral(from) : from.kind === "numeric" || (symbol === "!" && isScalar(from));
  if (!valid) reject(at, `invalid argument type ${quoted(from)} to unary expression`);
  if (symbol === "!") return compare(unit, "eq", value, constantOf(from, 0, at), at);
  const type = promoted(from as NumericType);
  const operand = type === from ? value : convert(value, type);
  if (symbol === "+") return operand;
  const op = symbol === "-" ? "neg" : "not";
  const size = wideSize(operand);
  const wide = size && unary(unit, symbol, size, at);
  if (operand.kind !== "constant") {
    const inDouble = (precise: Expr): Expr => unary(unit, symbol, precise, at);
    const result: Expr = { kind: "unary", type, at, op, operand, wide, growth: operand.growth };
    return withPrecise(result, [operand], isExactFloat(operand) ? undefined : inDouble);
  }
  return { ...operand, at, values: operand.values.map((lane) => foldUnary(op, laneOf(type.ir), lane)), wide };
}

/** All three operands are values. */
export function conditional(unit: Unit, test: Expr, left: Expr, right: Expr, at: Token): Expr {
  if (isVector(test.type)) return laneWiseConditional(test, left, right, at);
  const inDouble = (a: Expr, b: Expr): Expr => scalarConditional(unit, test, a, b, at);
  const result = scalarConditional(unit, test, left, right, at);
  return withPrecise(result, [left, right], isExactFloat(left) && isExactFloat(right) ? undefined : inDouble);
}

function scalarConditional(unit: Unit, test: Expr, left: Expr, right: Expr, at: Token): Expr {
  const condition = conditionOf(test);
  const [whenTrue, whenFalse] = balanceArms(unit, left, right, at, condition.kind === "constant");
  if (condition.kind === "constant") return isTrue(condition.values[0]) ? whenTrue : whenFalse;
  const { type } = whenTrue;
  if (type.kind === "image") reject(at, "an image cannot be chosen with '?:'; use an 'if' around each use");
  const [wideLeft, wideRight] = type === UINT ? [left, right].map(wideSize) : [];
  const wide = (wideLeft ?? wideRight) && conditional(unit, condition, wideLeft ?? left, wideRight ?? right, at);
  return { kind: "conditional", type, at, condition, whenTrue, whenFalse, wide };
}

function balanceArms(unit: Unit, left: Expr, right: Expr, at: Token, folds: boolean): Expr[] {
  const kinds = [left.type.kind, right.type.kind];
  if (kinds.every((kind) => kind === "numeric")) return balance(left, right, at, folds);
  if (kinds.includes("void")) return [convert(left, C_VOID), convert(right, C_VOID)];
  if (kinds.includes("pointer")) return balancePointers(unit, left, right, at);
  if (sameType(left.type, right.type)) return [left, right];
  return reject(at, `incompatible operand types (${quoted(left.type)} and ${quoted(right.type)})`);
}

/** With a vector as its condition, `?:` chooses each lane by that lane's top bit. */
function laneWiseConditional(test: Expr, left: Expr, right: Expr, at: Token): Expr {
  if (!isIntegral(test.type))
    reject(test.at, `used type ${quoted(test.type)} where floating point type is not allowed`);
  if (left.type.kind !== "numeric" || right.type.kind !== "numeric") invalidOperands(left, right, at);
  const { lanes } = test.type as NumericType;
  const [a, b] = [settle(left), settle(right)];
  const { scalar } = higherRanked(a.type as NumericType, b.type as NumericType);
  const scalars = !isVector(a.type) && !isVector(b.type);
  const type = scalars ? numeric(scalar === "bool" ? "int" : scalar, lanes) : commonType(a, b, at);
  if (type.lanes !== lanes) {
    reject(
      at,
      `vector condition type ${quoted(test.type)} and result type ${quoted(type)} differ in their lane counts`,
    );
  }
  const [condition, whenTrue, whenFalse] = [convert(test, maskOf(test.type)), convert(a, type), convert(b, type)];
  if (condition.kind === "constant" && whenTrue.kind === "constant" && whenFalse.kind === "constant") {
    const values = condition.values.map((lane, i) => (lane < 0 ? whenTrue : whenFalse).values[i]);
    return { kind: "constant", type, at, values };
  }
  return { kind: "conditional", type, at, condition, whenTrue, whenFalse };
}

export function assign(unit: Unit, target: Expr, source: Expr, at: Token): Expr {
  checkWritable(target, at);
  const operand = assignable(unit, rvalue(source), target.type, "assigning");
  checkStoredAddress(unit, target, operand, at);
  if (target.kind === "object") checkStoredSize(unit, target.object, operand, at);
  return { kind: "assign", type: target.type, at, target, operand };
}

/** A compound assignment, `++` or `--`. */
export function update(unit: Unit, symbol: string, target: Expr, source: Expr, at: Token, postfix = false): Expr {
  checkWritable(target, at);
  const { type } = target;
  const given = rvalue(source);
  if (isRecord(type) || (given.type.kind === "pointer" && type.kind !== "numeric")) invalidOperands(target, given, at);
  const isLongTarget = type === LONG || type === ULONG;
  const operand = (isLongTarget && wideSize(given)) || (isIntegral(type) && given.precise?.value) || given;
  const old: Held = { kind: "held", type, at };
  const held: Held = { kind: "held", type: operand.type, at, growth: operand.growth };
  const left = wideSize(target) ? { ...castToWord(old, true, at), growth: growthOf(target) } : old;
  const result = binary(unit, symbol, left, operand.kind === "constant" ? operand : held, at);
  const value = assignable(unit, result, type, "assigning");
  if (target.kind === "object") checkStoredSize(unit, target.object, value, at);
  return { kind: "assign", type, at, target, operand, update: { old, operand: held, value, postfix } };
}
