// C's conversions, with OpenCL's rules for vectors and address spaces. Constants are converted at once.

import { foldConvert } from "../../ir/scalars.js";
import { isFloat, isSigned, laneBytes, laneOf } from "../../ir/types.js";
import { quoted, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { CObject, Expr } from "../tree.js";
import {
  alignAt,
  alignOf,
  C_BOOL,
  type CType,
  FLOAT,
  INT,
  isComplete,
  isFloating,
  isIntegral,
  isRecord,
  isVector,
  type NumericType,
  numeric,
  type PointerType,
  pointer,
  sameType,
  sizeOf,
  UINT,
} from "../types.js";
import type { Unit } from "../unit.js";
import { constantOf, fixedAddress, isNull, isTrue, readFixed } from "./constants.js";

export const isScalar = (type: CType): boolean =>
  type.kind === "pointer" || (type.kind === "numeric" && !isVector(type));
export const isInteger = (type: CType): boolean => isIntegral(type) && !isVector(type);
export const elementOf = (type: NumericType): NumericType => numeric(type.scalar);

/** The variable that a place lies in, where only members, lanes and array subscripts lead there. */
export function objectOf(place: Expr): CObject | undefined {
  if (place.kind === "object") return place.object;
  if (place.kind === "member") return objectOf(place.record);
  if (place.kind === "swizzle" || place.kind === "lane") return objectOf(place.vector);
  if (place.kind !== "dereference" || place.pointer.kind !== "offset") return undefined;
  const array = place.pointer.left;
  return array.kind === "address" && array.operand.type.kind === "array" ? objectOf(array.operand) : undefined;
}

/** The alignment of a place in a packed struct, if that is less than its type's. */
function reducedAlignment(place: Expr): number | undefined {
  let align = alignOf(place.type);
  let outer = place;
  for (; outer.kind === "member"; outer = outer.record) {
    align = alignAt(Math.min(align, alignOf(outer.record.type)), outer.member.offset);
  }
  if (outer.kind === "dereference") align = Math.min(align, (outer.pointer.type as PointerType).align ?? align);
  return align < alignOf(place.type) ? align : undefined;
}

/** The address of a place, as a pointer to `target`. */
export function addressAs(operand: Expr, target: CType, at: Token): Expr {
  const { place } = operand;
  return {
    kind: "address",
    type: pointer(target, place?.space ?? "private", place, reducedAlignment(operand)),
    at,
    operand,
  };
}

/** The value of an expression. An array decays to a pointer, and an object that cannot change gives its constant. */
export function rvalue(expr: Expr): Expr {
  const { type, place, at } = expr;
  if (type.kind === "array") return addressAs(expr, type.element, at);
  if (!place) return expr;
  if (isRecord(type) && !type.members) reject(at, `incomplete type ${quoted(type)} where a complete type is required`);
  if (expr.kind === "object" && expr.object.constant) return { ...expr.object.constant, at };
  const object = type.kind === "numeric" ? objectOf(expr) : undefined;
  if (object) object.reads++;
  return (place.space === "constant" && readFixed(expr)) || { ...expr, place: undefined };
}

export const isWeak = (expr: Expr): boolean => expr.kind === "constant" && !!expr.weak;

/** Gives a weak constant its type for good: `float`, unless that cannot hold it. */
export function settle(expr: Expr): Expr {
  if (expr.kind !== "constant" || !expr.weak) return expr;
  const size = Math.abs(Number(expr.values[0]));
  const fits = !size || !Number.isFinite(size) || (size >= 2 ** -149 && Math.fround(size) < Number.POSITIVE_INFINITY);
  return convert(expr, fits ? FLOAT : expr.type);
}

/** Converts a value with no check. A scalar becomes a vector by repeating it. */
export function convert(expr: Expr, type: CType, at: Token = expr.at): Expr {
  const from = expr.type;
  if (expr.kind === "constant" && type.kind !== "void") {
    if (from === type && !expr.weak) return expr;
    const [value] = expr.values;
    if (from.kind === "numeric" && type.kind === "numeric") {
      const lanes = expr.values.map((lane) => foldConvert(laneOf(from.ir), laneOf(type.ir), lane));
      return from.lanes > 1 ? { kind: "constant", type, at, values: lanes } : constantOf(type, lanes[0], at);
    }
    return constantOf(type, type === C_BOOL ? Number(isTrue(value)) : value, at);
  }
  if (from === type) return expr;
  if (expr.kind === "binary" && expr.wide && isIntegral(type) && laneBytes((type as NumericType).ir) === 8)
    return convert(expr.wide, type, at);
  if (from.kind === "pointer" && type.kind === "pointer" && from.align === type.align && sameType(from, type))
    return expr;
  // The usual `offsetof` macro.
  const address = from.kind === "pointer" && type.kind === "numeric" ? fixedAddress(expr) : undefined;
  if (address && !address.object) return constantOf(type, address.offset, at);
  return { kind: "convert", type, at, left: expr };
}

export const promoted = (type: NumericType): NumericType => (isInteger(type) && sizeOf(type) < 4 ? INT : type);

/** Orders scalar types as the usual arithmetic conversions do. */
const rankOf = ({ ir }: NumericType): number =>
  ir.kind === "bool" ? 0 : (isFloat(ir) ? 100 : 0) + 2 * laneBytes(ir) + (isSigned(ir) ? 0 : 1);

export const higherRanked = (a: NumericType, b: NumericType): NumericType => (rankOf(a) < rankOf(b) ? b : a);

/** The type that two numeric operands are converted to. */
export function commonType(left: Expr, right: Expr, at: Token): NumericType {
  const a = left.type as NumericType;
  const b = right.type as NumericType;
  if (a.lanes === 1 && b.lanes === 1) return higherRanked(promoted(a), promoted(b));
  if (a === b) return a;
  if (a.lanes > 1 && b.lanes > 1) {
    const remedy = a.lanes === b.lanes ? `; use convert_${higherRanked(a, b).name}()` : "";
    reject(at, `implicit conversions between vector types (${quoted(a)} and ${quoted(b)}) are not permitted${remedy}`);
  }
  const [vector, scalar] = a.lanes > 1 ? [a, right] : [b, left];
  // Drivers differ on `bytes + 1` and `floats * 0.5`, and the meaning is plain.
  const plain = scalar.kind === "constant" && (isFloating(vector) || !isFloating(scalar.type));
  if (!plain && rankOf(scalar.type as NumericType) > rankOf(vector)) {
    reject(
      at,
      `scalar operand type has greater rank than the type of the vector element (${quoted(a)} and ${quoted(b)}); ` +
        `cast the scalar to '${vector.scalar}'`,
    );
  }
  return vector;
}

/** The value of a controlling expression. */
export function conditionOf(expr: Expr): Expr {
  const value = rvalue(expr);
  if (isScalar(value.type)) return value;
  const remedy = isVector(value.type) ? "; use any() or all()" : "";
  return reject(value.at, `a condition requires an expression of scalar type (${quoted(value.type)} invalid)${remedy}`);
}

/** `true` fills a vector with all bits set. */
function widen(value: Expr, type: NumericType, at: Token): Expr {
  if (value.type !== C_BOOL || type.lanes === 1) return convert(value, type, at);
  if (value.kind === "constant") return convert(constantOf(INT, -value.values[0], at), type);
  return convert({ kind: "unary", type: INT, at, op: "neg", operand: convert(value, INT) }, type);
}

export function cast(operand: Expr, type: CType, at: Token): Expr {
  const value = rvalue(operand);
  const from = value.type;
  // A cast to `uint` is kept, since it says that a `size_t` is meant to wrap.
  if (type.kind === "void" || (from === UINT && type === UINT && value.kind !== "constant")) {
    return { kind: "convert", type, at, left: value };
  }
  if (from.kind === "numeric" && type.kind === "numeric") {
    if (from.lanes === 1 || from === type) return widen(value, type, at);
    const remedies = [from.lanes === type.lanes && "convert", sizeOf(from) === sizeOf(type) && "as"].filter(Boolean);
    const remedy = remedies.length ? `; use ${remedies.map((prefix) => `${prefix}_${type.name}()`).join(" or ")}` : "";
    reject(at, `invalid conversion from vector type ${quoted(from)} to ${quoted(type)}${remedy}`);
  }
  if (from.kind === "pointer" && type.kind === "pointer" && from.space !== type.space && !isNull(value)) {
    reject(
      at,
      `casting ${quoted(from)} to type ${quoted(type)} changes address space of pointer${spaceHint(from, type)}`,
    );
  }
  const addressLike = (side: CType): boolean => side.kind === "pointer" || isInteger(side);
  if (addressLike(from) && addressLike(type)) return convert(value, type, at);
  if (sameType(from, type)) return value;
  if (isHandle(value, type)) return convert(value, type, at);
  return reject(at, `cannot cast ${quoted(from)} to ${quoted(type)}`);
}

const isHandle = (value: Expr, type: CType): boolean =>
  type.kind === "sampler" ? isInteger(value.type) : type.kind === "event" && isNull(value);

const spaceHint = (from: PointerType, to: PointerType): string =>
  to.space === "private" ? `; a pointer with no qualifier points to private memory, so add '__${from.space}'` : "";

type Purpose = "assigning" | "initializing" | "passing" | "returning";

function describe(purpose: Purpose, from: CType, to: CType, incompatible: boolean): string {
  const type = incompatible ? "incompatible type" : "type";
  if (purpose === "assigning") return `assigning to ${quoted(to)} from ${type} ${quoted(from)}`;
  if (purpose === "initializing") return `initializing ${quoted(to)} with an expression of ${type} ${quoted(from)}`;
  if (purpose === "passing") return `passing ${quoted(from)} to parameter of ${type} ${quoted(to)}`;
  return `returning ${quoted(from)} from a function with result of ${type} ${quoted(to)}`;
}

/** How far a value is from a parameter's type: 0 for the same type, and infinity if it does not convert. */
export function distance(value: Expr, to: CType): number {
  const from = value.type;
  if (sameType(from, to)) return 0;
  if (from.kind === "numeric" && to.kind === "numeric" && from.lanes === 1) {
    if (to.lanes > 1) return from.scalar === to.scalar ? 4 : 5;
    return promoted(from) === to || (isFloating(from) && rankOf(to) > rankOf(from)) ? 2 : 3;
  }
  if (from.kind === "pointer" && to.kind === "pointer" && from.space === to.space) {
    if (sameType(from.target, to.target)) return from.const && !to.const ? 6 : 1;
    return from.target.kind === "void" || to.target.kind === "void" ? 3 : 7;
  }
  if (from.kind === "image" && to.kind === "image" && from.name === to.name && from.access === "read_write") return 3;
  const converts = (to.kind === "pointer" && isNull(value)) || (from.kind === "pointer" && to === C_BOOL);
  return converts || isHandle(value, to) ? 3 : Number.POSITIVE_INFINITY;
}

/** Converts a value as assignment does. */
export function assignable(unit: Unit, value: Expr, to: CType, purpose: Purpose): Expr {
  const { type: from, at } = value;
  if (from === to && isComplete(to)) return convert(value, to);
  if (distance(value, to) === Number.POSITIVE_INFINITY || !isComplete(to)) {
    if (from.kind === "pointer" && to.kind === "pointer") {
      reject(at, `${describe(purpose, from, to, false)} changes address space of pointer${spaceHint(from, to)}`);
    }
    if (!(from.kind === "pointer" && isInteger(to)) && !(to.kind === "pointer" && isInteger(from))) {
      const sameLanes = from.kind === "numeric" && to.kind === "numeric" && from.lanes === to.lanes;
      reject(at, describe(purpose, from, to, true) + (sameLanes ? `; use convert_${to.name}()` : ""));
    }
    const direction = to.kind === "pointer" ? "integer to pointer" : "pointer to integer";
    unit.reporter.warning(at, `incompatible ${direction} conversion ${describe(purpose, from, to, false)}`);
  } else if (from.kind === "pointer" && to.kind === "pointer") {
    if (!similar(from.target, to.target)) {
      unit.reporter.warning(at, `incompatible pointer types ${describe(purpose, from, to, false)}`);
    } else if ((from.const && !to.const && to.space !== "constant") || (from.volatile && !to.volatile)) {
      unit.reporter.warning(at, `${describe(purpose, from, to, false)} discards qualifiers`);
    } else if (from.align && from.align < Math.min(alignOf(from.target), to.align ?? alignOf(to.target))) {
      const remedy = "copy the packed member to a variable first";
      unit.reporter.warning(at, `${describe(purpose, from, to, false)} may result in an unaligned pointer; ${remedy}`);
    }
  }
  if (from.kind === "image") return value;
  return to.kind === "numeric" ? widen(value, to, at) : convert(value, to);
}

/** Whether pointers to these types mix without a warning. */
export const similar = (a: CType, b: CType): boolean => a.kind === "void" || b.kind === "void" || sameType(a, b);

/** An index or a count of elements, in 32 bits. */
export const indexOf = (value: Expr): Expr => convert(value, value.type === UINT ? UINT : INT);
