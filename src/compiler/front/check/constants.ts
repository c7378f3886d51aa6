// Makes and reads the constants of the checked tree.

import type { Scalar } from "../../ir/nodes.js";
import { normalize } from "../../ir/scalars.js";
import { laneOf, U32 } from "../../ir/types.js";
import { quoted, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { Constant, Expr } from "../tree.js";
import { type CType, irType, isIntegral } from "../types.js";

/** A constant with `value` in every lane. */
export function constantOf(type: CType, value: Scalar, at: Token): Constant {
  const ir = irType(type);
  const lane = normalize(ir.kind === "pointer" ? U32 : laneOf(ir), value);
  return { kind: "constant", type, at, values: ir.lanes === 1 ? [lane] : new Array<Scalar>(ir.lanes).fill(lane) };
}

export const isTrue = (value: Scalar): boolean => Number(value) !== 0;

/** Whether a condition holds, if it is constant. */
export const knownTruth = (condition: Expr): boolean | undefined =>
  condition.kind === "constant" ? isTrue(condition.values[0]) : undefined;

/** Whether this is `0` or `(void*)0`, which converts to a pointer into any address space. */
export function isNull(expr: Expr): boolean {
  if (expr.kind !== "constant" || expr.values.length > 1 || isTrue(expr.values[0])) return false;
  const { type } = expr;
  if (type.kind !== "pointer") return isIntegral(type);
  return type.target.kind === "void" && (type.space === "private" || type.space === "generic");
}

export function integerValue(expr: Expr, what: string): Scalar {
  if (expr.kind !== "constant") reject(expr.at, `${what} is not an integer constant expression`);
  if (!isIntegral(expr.type) || expr.values.length > 1) {
    reject(expr.at, `${what} has type ${quoted(expr.type)}, which is not an integer type`);
  }
  return expr.values[0];
}
