// The conversions that a program asks for, by a cast or by an assignment, with the rules that allow each.

import { quoted, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { Expr } from "../tree.js";
import {
  alignOf,
  C_BOOL,
  type CType,
  INT,
  isComplete,
  isFloating,
  isInteger,
  type NumericType,
  type PointerType,
  type Qualified,
  sameType,
  sizeOf,
  UINT,
} from "../types.js";
import type { Unit } from "../unit.js";
import { noteSpaceChange, spaceCasts, spaceConverts } from "./address-spaces.js";
import { constantOf, isNull } from "./constants.js";
import { convert, promoted, rankOf } from "./conversions.js";
import { castToWord } from "./size-type.js";

/** `true` fills a vector with all bits set. */
function convertNumber(value: Expr, type: NumericType, at: Token): Expr {
  // From here on it is a `float` in C too.
  if (value.precise && value.type === type) return { ...value, precise: undefined };
  if (value.type !== C_BOOL || type.lanes === 1) return convert(value, type, at);
  if (value.kind === "constant") return convert(constantOf(INT, -value.values[0], at), type);
  return convert({ kind: "unary", type: INT, at, op: "neg", operand: convert(value, INT) }, type);
}

export function cast(value: Expr, { type, sizeType }: Qualified, at: Token): Expr {
  const from = value.type;
  if (type.kind === "void") return { kind: "convert", type, at, left: value };
  if (from.kind === "numeric" && type.kind === "numeric") {
    if (from.lanes > 1 && from !== type) rejectVectorCast(from, type, at);
    return type === UINT ? castToWord(value, !!sizeType, at) : convertNumber(value, type, at);
  }
  if (from.kind === "pointer" && type.kind === "pointer" && !isNull(value)) {
    if (!spaceCasts(value, type))
      reject(at, `casting ${quoted(from)} to type ${quoted(type)} ${changesSpace(from, type)}`);
    noteSpaceChange(value, type);
  }
  const addressLike = (side: CType): boolean => side.kind === "pointer" || isInteger(side);
  if ((addressLike(from) && addressLike(type)) || isHandle(value, type)) return convert(value, type, at);
  return sameType(from, type) ? value : reject(at, `cannot cast ${quoted(from)} to ${quoted(type)}`);
}

function rejectVectorCast(from: NumericType, to: NumericType, at: Token): never {
  const prefixes = [from.lanes === to.lanes && "convert", sizeOf(from) === sizeOf(to) && "as"].filter(Boolean);
  const remedy = prefixes.map((prefix) => `${prefix}_${to.name}()`).join(" or ");
  return reject(
    at,
    `invalid conversion from vector type ${quoted(from)} to ${quoted(to)}${remedy && `; use ${remedy}`}`,
  );
}

const isHandle = (value: Expr, type: CType): boolean =>
  type.kind === "sampler" ? isInteger(value.type) : type.kind === "event" && isNull(value);

function changesSpace(from: PointerType, to: PointerType): string {
  const fault = "changes address space of pointer";
  if (from.space === "generic" && to.space !== "constant") return `${fault}; cast it, or use to_${to.space}()`;
  if (to.space !== "private") return fault;
  const remedy = `add '__${from.space}'${from.space === "constant" ? "" : ", or build with -cl-std=CL2.0"}`;
  return `${fault}; a pointer with no qualifier points to private memory, so ${remedy}`;
}

/** Less than any other step, so that overloads on generic pointers rank as they do on private ones. */
const CHANGE_OF_SPACE = 0.5;

/** How far a value is from a parameter's type: 0 for the same type, and infinity if it does not convert. */
export function distance(value: Expr, to: CType): number {
  const from = value.type;
  if (sameType(from, to)) return 0;
  if (from.kind === "numeric" && to.kind === "numeric" && from.lanes === 1) return scalarDistance(from, to);
  if (from.kind === "pointer" && to.kind === "pointer" && spaceConverts(value, to)) {
    return pointerDistance({ ...from, space: to.space }, to) + (from.space === to.space ? 0 : CHANGE_OF_SPACE);
  }
  const converts =
    (to.kind === "pointer" && isNull(value)) ||
    (from.kind === "pointer" && to === C_BOOL) ||
    (from.kind === "image" && to.kind === "image" && from.name === to.name && from.access === "read_write") ||
    isHandle(value, to);
  return converts ? 3 : Number.POSITIVE_INFINITY;
}

function scalarDistance(from: NumericType, to: NumericType): number {
  if (to.lanes > 1) return from.scalar === to.scalar ? 4 : 5;
  return promoted(from) === to || (isFloating(from) && rankOf(to) > rankOf(from)) ? 2 : 3;
}

function pointerDistance(from: PointerType, to: PointerType): number {
  if (sameType(from, to)) return 0;
  if (sameType(from.target, to.target)) return from.const && !to.const ? 6 : 1;
  return similar(from.target, to.target) ? 3 : 7;
}

type Purpose = "assigning" | "initializing" | "passing" | "returning";

function describe(purpose: Purpose, from: CType, to: CType, type = "type"): string {
  if (purpose === "assigning") return `assigning to ${quoted(to)} from ${type} ${quoted(from)}`;
  if (purpose === "initializing") return `initializing ${quoted(to)} with an expression of ${type} ${quoted(from)}`;
  if (purpose === "passing") return `passing ${quoted(from)} to parameter of ${type} ${quoted(to)}`;
  return `returning ${quoted(from)} from a function with result of ${type} ${quoted(to)}`;
}

/** Converts a value as assignment does. */
export function assignable(unit: Unit, value: Expr, to: CType, purpose: Purpose): Expr {
  const { type: from, at } = value;
  const converts = isComplete(to) && distance(value, to) < Number.POSITIVE_INFINITY;
  if (from.kind === "pointer" && to.kind === "pointer") {
    if (!converts) reject(at, `${describe(purpose, from, to)} ${changesSpace(from, to)}`);
    noteSpaceChange(value, to);
    const warning = pointerWarning(from, to, purpose);
    if (warning) unit.reporter.warning(at, warning);
  } else if (!converts) {
    if (!(from.kind === "pointer" && isInteger(to)) && !(to.kind === "pointer" && isInteger(from))) {
      const sameLanes = from.kind === "numeric" && to.kind === "numeric" && from.lanes === to.lanes;
      reject(at, describe(purpose, from, to, "incompatible type") + (sameLanes ? `; use convert_${to.name}()` : ""));
    }
    const direction = to.kind === "pointer" ? "integer to pointer" : "pointer to integer";
    unit.reporter.warning(at, `incompatible ${direction} conversion ${describe(purpose, from, to)}`);
  }
  if (from.kind === "image") return value;
  return to.kind === "numeric" ? convertNumber(value, to, at) : convert(value, to);
}

function pointerWarning(from: PointerType, to: PointerType, purpose: Purpose): string | undefined {
  if (!similar(from.target, to.target)) return `incompatible pointer types ${describe(purpose, from, to)}`;
  if ((from.const && !to.const && to.space !== "constant") || (from.volatile && !to.volatile)) {
    return `${describe(purpose, from, to)} discards qualifiers`;
  }
  if (!from.align || from.align >= Math.min(alignOf(from.target), to.align ?? alignOf(to.target))) return undefined;
  return `${describe(purpose, from, to)} may result in an unaligned pointer; copy the packed member to a variable first`;
}

/** Whether pointers to these types mix without a warning. */
export const similar = (a: CType, b: CType): boolean => a.kind === "void" || b.kind === "void" || sameType(a, b);
