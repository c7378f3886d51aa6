// Which address spaces a pointer may be converted between.

import type { CObject, Expr } from "../tree.js";
import type { PointerType } from "../types.js";
import { objectOf } from "./conversions.js";

/** The place whose address a pointer was computed from, by arithmetic and casts alone. */
function placeBehind(pointer: Expr): Expr | undefined {
  let base = pointer;
  while (base.kind === "offset" || base.kind === "convert") base = base.left;
  return base.kind === "address" ? base.operand : undefined;
}

/** Whether `value` points into an object that `mayBeConstant`, and is wanted as a pointer into `__constant`. */
function impliedConstant(value: Expr, to: PointerType): CObject | undefined {
  const place = to.space === "constant" ? placeBehind(value) : undefined;
  const object = place && objectOf(place);
  return object?.mayBeConstant ? object : undefined;
}

/**
 * Whether a pointer converts without a cast. Beyond the specification, one into `__constant` may become generic, and a
 * generic one private: a pointer with no qualifier is private in OpenCL C 1.2, and such programs still build.
 */
export function spaceConverts(value: Expr, to: PointerType): boolean {
  const from = (value.type as PointerType).space;
  if (from === to.space || to.space === "generic") return true;
  return (from === "generic" && to.space === "private") || !!impliedConstant(value, to);
}

export const spaceCasts = (value: Expr, to: PointerType): boolean =>
  spaceConverts(value, to) || ((value.type as PointerType).space === "generic" && to.space !== "constant");

/** Keeps an object in `__constant` once a pointer into it has been converted to that space. */
export function noteSpaceChange(value: Expr, to: PointerType): void {
  const object = impliedConstant(value, to);
  if (object) object.usedAsConstant = true;
}

/** The space in which two pointers are compared, subtracted or chosen between, if there is one. */
export function commonSpace(a: PointerType, b: PointerType): PointerType["space"] | undefined {
  return a.space === b.space || a.space === "generic" ? a.space : b.space === "generic" ? b.space : undefined;
}
