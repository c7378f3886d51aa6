// An address lasts for one launch. These warn where a program keeps one in a buffer, or takes one from the host.

import type { Token } from "../token.js";
import type { CFunction, CObject, Expr } from "../tree.js";
import { type CType, isInteger } from "../types.js";
import type { Unit } from "../unit.js";
import { objectOf } from "./conversions.js";
import { fixedAddress } from "./static-data.js";

const SEARCHED_DEPTH = 8;

/** Where an integer's value came from, as far as its expression and the variables in it show. */
function originOf(expr: Expr, depth = SEARCHED_DEPTH): CObject["origin"] {
  if (expr.type.kind === "pointer") return expr.kind === "constant" || fixedAddress(expr) ? undefined : "pointer";
  if (!depth) return undefined;
  if (expr.kind === "convert") return originOf(expr.left, depth - 1);
  if (expr.kind === "call") return expr.callee.origin;
  if (expr.kind === "binary") {
    const [left, right] = [expr.left, expr.right].map((side) => originOf(side, depth - 1));
    // The distance between two addresses is none, and neither are an address's low bits.
    if (expr.op === "sub" ? right === "pointer" : expr.op !== "add" && expr.op !== "or") return undefined;
    return left === "pointer" || right === "pointer" ? "pointer" : (left ?? right);
  }
  let whole: Expr = expr;
  while (whole.kind === "member" || whole.kind === "swizzle") whole = "record" in whole ? whole.record : whole.vector;
  const type = whole.kind === "dereference" ? whole.pointer.type : undefined;
  const isInBuffer = type?.kind === "pointer" && (type.space === "global" || type.space === "constant");
  return isInBuffer ? "outside" : objectOf(expr)?.origin;
}

export function noteOrigin(holder: CObject | CFunction | undefined, value: Expr): void {
  // A union may be given a pointer, and be read as an integer.
  if (!holder || !(isInteger(value.type) || holder.type.kind === "union")) return;
  if (holder.origin !== "pointer") holder.origin = originOf(value) ?? holder.origin;
}

export function checkStoredAddress({ reporter }: Unit, target: Expr, value: Expr, at: Token): void {
  if (target.place?.space !== "global") noteOrigin(objectOf(target), value);
  else if (originOf(value) === "pointer") {
    const what = value.type.kind === "pointer" ? "a pointer" : "an address";
    reporter.advise(at, `${what} stored in a buffer lasts for this launch only; store an offset`);
  }
}

/** Checks the cast of `value` to `type`. */
export function checkAddressFromOutside({ reporter }: Unit, value: Expr, type: CType, at: Token): void {
  if (type.kind !== "pointer" || !isInteger(value.type) || originOf(value) !== "outside") return;
  reporter.advise(
    at,
    "an address lasts for one launch only, so one from the host or an earlier launch points nowhere; " +
      "pass the buffer as an argument, and keep an offset into it",
  );
}
