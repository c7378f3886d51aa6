// Which address spaces a pointer may be converted between.

import type { CObject, Expr } from "../tree.js";
import type { PointerType } from "../types.js";
import { isNull } from "./constants.js";
import { objectOf } from "./conversions.js";

/** The objects whose address a pointer may have been computed from, by arithmetic, casts and `?:` alone. */
function objectsBehind(pointer: Expr): (CObject | undefined)[] {
  const objects: (CObject | undefined)[] = [];
  const pending = [pointer];
  for (const each of pending) {
    if (each.kind === "offset" || each.kind === "convert") pending.push(each.left);
    else if (each.kind === "conditional") pending.push(each.whenTrue, each.whenFalse);
    else if (!isNull(each)) objects.push(each.kind === "address" ? objectOf(each.operand) : undefined);
  }
  return objects;
}

/** The objects that `value` points into, if it is wanted as a pointer into `__constant` and they all `mayBeConstant`. */
function impliedConstant(value: Expr, to: PointerType): CObject[] | undefined {
  const objects = to.space === "constant" ? objectsBehind(value) : [];
  return objects.length && objects.every((object): object is CObject => !!object?.mayBeConstant) ? objects : undefined;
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
  for (const object of impliedConstant(value, to) ?? []) object.usedAsConstant = true;
}

/** The space in which two pointers are compared, subtracted or chosen between, if there is one. */
export function commonSpace(left: Expr, right: Expr): PointerType["space"] | undefined {
  const [a, b] = [left.type, right.type] as PointerType[];
  if (a.space === b.space || a.space === "generic" || impliedConstant(right, a)) return a.space;
  return b.space === "generic" || impliedConstant(left, b) ? b.space : undefined;
}
