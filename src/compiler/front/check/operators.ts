// Gives each operator's result its type, and folds it where the operands are constant.

import type { BinaryOp, CompareOp, Scalar } from "../../ir/nodes.js";
import { foldBinary, foldCompare, foldUnary, normalize } from "../../ir/scalars.js";
import { integerKind, laneBytes, laneOf, withKind } from "../../ir/types.js";
import { quoted, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { Constant, Expr, Held } from "../tree.js";
import {
  C_VOID,
  type CType,
  DOUBLE,
  INT,
  isComplete,
  isIntegral,
  isRecord,
  isVector,
  type NumericType,
  numeric,
  numericOf,
  type PointerType,
  pointer,
  sameType,
  sizeOf,
  UINT,
} from "../types.js";
import type { Unit } from "../unit.js";
import { constantOf, fixedAddress, isNull, isTrue } from "./constants.js";
import {
  assignable,
  commonType,
  conditionOf,
  convert,
  higherRanked,
  indexOf,
  isInteger,
  isScalar,
  isWeak,
  promoted,
  rvalue,
  settle,
  similar,
} from "./conversions.js";
import { checkWritable } from "./places.js";
import { hasLargeFactor, wideSize } from "./size-type.js";

const ARITHMETIC: Record<string, BinaryOp> = { "+": "add", "-": "sub", "*": "mul", "/": "div" };
const INTEGRAL: Record<string, BinaryOp> = { "%": "rem", "&": "and", "|": "or", "^": "xor", "<<": "shl", ">>": "shr" };
const COMPARISONS: Record<string, CompareOp> = { "==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge" };

/** What a comparison of this type gives: `int`, or a vector of signed integers as wide as the lanes. */
const maskOf = (type: CType): NumericType =>
  type.kind === "numeric" && type.lanes > 1 ? numericOf(withKind(type.ir, integerKind(laneBytes(type.ir), true))) : INT;

function truths(type: NumericType, lanes: readonly boolean[], at: Token): Constant {
  const values = lanes.map((holds) => normalize(laneOf(type.ir), holds ? (type.lanes > 1 ? -1 : 1) : 0));
  return { kind: "constant", type, at, values };
}

const isPlainConstant = (expr: Expr): boolean => expr.kind === "constant" && !isVector(expr.type);

function invalidOperands(left: Expr, right: Expr, at: Token): never {
  return reject(at, `invalid operands to binary expression (${quoted(left.type)} and ${quoted(right.type)})`);
}

/** Converts two numeric operands to their common type. */
function balance(left: Expr, right: Expr, at: Token): [Expr, Expr] {
  if (left.type.kind !== "numeric" || right.type.kind !== "numeric") invalidOperands(left, right, at);
  // A `float` would lose too much of a `long`.
  const wide = [left, right].every(({ type }) => sizeOf(type) === 8 && !isVector(type));
  const exact = wide || (isPlainConstant(left) && isPlainConstant(right));
  const type = exact ? commonType(left, right, at) : commonType(settle(left), settle(right), at);
  return [convert(left, type), convert(right, type)];
}

/** Both operands are values. */
export function binary(unit: Unit, symbol: string, left: Expr, right: Expr, at: Token): Expr {
  if (symbol === "&&" || symbol === "||") return logical(symbol === "&&" ? "and" : "or", left, right, at);
  if (symbol in COMPARISONS) return compare(unit, COMPARISONS[symbol], left, right, at);
  const op = ARITHMETIC[symbol] ?? INTEGRAL[symbol];
  if (left.type.kind === "pointer" || right.type.kind === "pointer") return pointerArithmetic(op, left, right, at);
  if (symbol in INTEGRAL && !(isIntegral(left.type) && isIntegral(right.type))) invalidOperands(left, right, at);
  const shifts = op === "shl" || op === "shr";
  const [a, b] = shifts ? shiftOperands(left, right, at) : balance(left, right, at);
  const type = a.type as NumericType;
  if (a.kind === "constant" && b.kind === "constant") {
    const values = a.values.map((value, i) => foldBinary(op, laneOf(type.ir), value, b.values[i]));
    const weak = type === DOUBLE && [left, right].every((side) => isWeak(side) || side.type !== DOUBLE);
    if (!values.includes(undefined)) return { kind: "constant", type, at, values: values as Scalar[], weak };
  }
  if ((op === "div" || op === "rem") && isIntegral(type) && b.kind === "constant" && !b.values.every(isTrue)) {
    unit.reporter.warning(at, `${op === "div" ? "division" : "remainder"} by zero is undefined`);
  }
  const fenced = op === "mul" && !unit.contracts && type.scalar === "float";
  const [wideLeft, wideRight] = type === UINT ? [wideSize(left), shifts ? undefined : wideSize(right)] : [];
  const wide = (wideLeft ?? wideRight) && binary(unit, symbol, wideLeft ?? left, wideRight ?? right, at);
  return wide && hasLargeFactor(wide, 1) ? wide : { kind: "binary", type, at, op, left: a, right: b, fenced, wide };
}

function shiftOperands(left: Expr, right: Expr, at: Token): [Expr, Expr] {
  const type = promoted(left.type as NumericType);
  if (isVector(right.type) && (right.type as NumericType).lanes !== type.lanes) invalidOperands(left, right, at);
  return [convert(left, type), convert(right, type)];
}

function strideOf({ target }: PointerType, at: Token): number {
  if (isComplete(target) || target.kind === "void") return sizeOf(target);
  return reject(at, `arithmetic on a pointer to an incomplete type ${quoted(target)}`);
}

function pointerArithmetic(op: BinaryOp, left: Expr, right: Expr, at: Token): Expr {
  if (op === "sub" && left.type.kind === "pointer" && right.type.kind === "pointer") {
    if (left.type.space !== right.type.space || !sameType(left.type.target, right.type.target)) {
      reject(at, `${quoted(left.type)} and ${quoted(right.type)} are not pointers to compatible types`);
    }
    const stride = strideOf(left.type, at) || 1;
    const [end, start] = [fixedAddress(left), fixedAddress(right)];
    if (end && start && end.object === start.object) return constantOf(INT, (end.offset - start.offset) / stride, at);
    return { kind: "difference", type: INT, at, left, right, stride };
  }
  const [base, index] = op === "add" && right.type.kind === "pointer" ? [right, left] : [left, right];
  if ((op !== "add" && op !== "sub") || base.type.kind !== "pointer" || !isInteger(index.type)) {
    invalidOperands(left, right, at);
  }
  strideOf(base.type, at);
  return { kind: "offset", type: base.type, at, left: base, right: indexOf(index), backward: op === "sub" };
}

/** Converts a pointer and a pointer or an integer to one type, for a comparison or a conditional. */
function balancePointers(unit: Unit, left: Expr, right: Expr, at: Token): [Expr, Expr] {
  const [main, other] =
    left.type.kind !== "pointer" || (isNull(left) && right.type.kind === "pointer") ? [right, left] : [left, right];
  let type = main.type as PointerType;
  const both = `(${quoted(left.type)} and ${quoted(right.type)})`;
  if (!isNull(other)) {
    if (other.type.kind === "pointer") {
      const { target, space } = other.type;
      if (space !== type.space) reject(at, `the operands point to different address spaces ${both}`);
      if (!similar(target, type.target)) unit.reporter.warning(at, `pointer type mismatch ${both}`);
      const qualifiers = { const: type.const || other.type.const, volatile: type.volatile || other.type.volatile };
      type = pointer(sameType(target, type.target) ? target : C_VOID, space, qualifiers);
    } else if (isInteger(other.type)) unit.reporter.warning(at, `pointer and integer type mismatch ${both}`);
    else invalidOperands(left, right, at);
  }
  return [convert(left, type), convert(right, type)];
}

function compare(unit: Unit, op: CompareOp, left: Expr, right: Expr, at: Token): Expr {
  const pointers = left.type.kind === "pointer" || right.type.kind === "pointer";
  const handles = left.type.kind === "sampler" && right.type.kind === "sampler";
  const [a, b] = handles ? [left, right] : pointers ? balancePointers(unit, left, right, at) : balance(left, right, at);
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
  if (a.kind === "constant") {
    if (!vectors && isTrue(a.values[0]) === (op === "or")) return truths(type, [op === "or"], at);
    if (b.kind === "constant") {
      const lanes = a.values.map((value, i) => (isTrue(value) === (op === "or") ? op === "or" : isTrue(b.values[i])));
      return truths(type, lanes, at);
    }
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
  if (operand.kind !== "constant") return { kind: "unary", type, at, op, operand };
  return { ...operand, at, values: operand.values.map((lane) => foldUnary(op, laneOf(type.ir), lane)) };
}

/** All three operands are values. */
export function conditional(unit: Unit, test: Expr, left: Expr, right: Expr, at: Token): Expr {
  if (isVector(test.type)) return laneWiseConditional(test, left, right, at);
  const condition = conditionOf(test);
  let arms = [left, right];
  if (left.type.kind === "numeric" && right.type.kind === "numeric") {
    if (condition.kind === "constant" && isWeak(left) && isWeak(right))
      return isTrue(condition.values[0]) ? left : right;
    arms = balance(settle(left), settle(right), at);
  } else if (left.type.kind === "void" || right.type.kind === "void") arms = arms.map((arm) => convert(arm, C_VOID));
  else if (left.type.kind === "pointer" || right.type.kind === "pointer") arms = balancePointers(unit, left, right, at);
  else if (!sameType(left.type, right.type)) {
    reject(at, `incompatible operand types (${quoted(left.type)} and ${quoted(right.type)})`);
  }
  const [whenTrue, whenFalse] = arms;
  if (condition.kind === "constant") return isTrue(condition.values[0]) ? whenTrue : whenFalse;
  if (whenTrue.type.kind === "image") reject(at, "an image cannot be chosen with '?:'; use an 'if' around each use");
  return { kind: "conditional", type: whenTrue.type, at, condition, whenTrue, whenFalse };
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
  if (target.type.kind === "pointer" && target.place?.space === "global" && operand.kind !== "constant") {
    unit.reporter.warning(at, "a pointer stored in a buffer lasts for this launch only; store an offset");
  }
  return { kind: "assign", type: target.type, at, target, operand };
}

/** A compound assignment, `++` or `--`. */
export function update(unit: Unit, symbol: string, target: Expr, source: Expr, at: Token, postfix = false): Expr {
  checkWritable(target, at);
  const { type } = target;
  const operand = rvalue(source);
  if (isRecord(type) || (operand.type.kind === "pointer" && type.kind !== "numeric"))
    invalidOperands(target, operand, at);
  const old: Held = { kind: "held", type, at };
  const held: Held = { kind: "held", type: operand.type, at };
  const result = binary(unit, symbol, old, operand.kind === "constant" ? operand : held, at);
  const value = assignable(unit, result, type, "assigning");
  return { kind: "assign", type, at, target, operand, update: { old, operand: held, value, postfix } };
}
