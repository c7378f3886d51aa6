// The conversions that operands undergo, with OpenCL's rules for vectors. Constants are converted at once.

import { foldConvert } from "../../ir/scalars.js";
import { isFloat, isSigned, laneBytes, laneOf } from "../../ir/types.js";
import { quoted, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { CObject, Constant, Expr } from "../tree.js";
import {
  alignAt,
  alignOf,
  type CType,
  DOUBLE,
  elementOf,
  FLOAT,
  INT,
  isFloating,
  isInteger,
  isIntegral,
  isRecord,
  isScalar,
  isVector,
  type NumericType,
  type PointerType,
  pointer,
  sameType,
  sizeOf,
  UINT,
} from "../types.js";
import { constantOf } from "./constants.js";
import { fixedAddress, readFixed } from "./static-data.js";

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
  const object = objectOf(expr);
  if (object && (type.kind === "numeric" || object.storage)) object.reads++;
  if (expr.kind === "object" && expr.object.constant) return { ...expr.object.constant, at };
  const mayBeFixed = place.space === "constant" || (place.space === "global" && place.const);
  return (mayBeFixed && readFixed(expr)) || { ...expr, place: undefined };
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
  if (from === type && !isWeak(expr)) return expr;
  const precise = expr.precise?.value;
  const isRounded = precise && !(precise.kind === "convert" && precise.left.type === FLOAT);
  if (isRounded && (isIntegral(type) || type === DOUBLE)) return convert(precise, type, at);
  if (expr.wide && isIntegral(type) && sizeOf(elementOf(type as NumericType)) === 8)
    return convert(expr.wide, type, at);
  if (expr.kind === "constant" && type.kind !== "void") return convertConstant(expr, type, at);
  if (from.kind === "pointer" && type.kind === "pointer" && from.align === type.align && sameType(from, type))
    return expr;
  // The usual `offsetof` macro.
  const address = from.kind === "pointer" && type.kind === "numeric" ? fixedAddress(expr) : undefined;
  if (address && !address.object) return constantOf(type, address.offset, at);
  return { kind: "convert", type, at, left: expr };
}

function convertConstant({ type: from, values }: Constant, type: CType, at: Token): Constant {
  if (from.kind !== "numeric" || type.kind !== "numeric") return constantOf(type, values[0], at);
  const lanes = values.map((lane) => foldConvert(laneOf(from.ir), laneOf(type.ir), lane));
  return from.lanes > 1 ? { kind: "constant", type, at, values: lanes } : constantOf(type, lanes[0], at);
}

export const promoted = (type: NumericType): NumericType => (isInteger(type) && sizeOf(type) < 4 ? INT : type);

/** Orders scalar types as the usual arithmetic conversions do. */
export const rankOf = ({ ir }: NumericType): number =>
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

export function invalidOperands(left: Expr, right: Expr, at: Token): never {
  return reject(at, `invalid operands to binary expression (${quoted(left.type)} and ${quoted(right.type)})`);
}

/** The value of a controlling expression. */
export function conditionOf(expr: Expr): Expr {
  const value = rvalue(expr);
  if (isScalar(value.type)) return value;
  const remedy = isVector(value.type) ? "; use any() or all()" : "";
  return reject(value.at, `a condition requires an expression of scalar type (${quoted(value.type)} invalid)${remedy}`);
}

/** An index or a count of elements, in 32 bits. */
export const indexOf = (value: Expr): Expr => convert(value, value.type === UINT ? UINT : INT);
