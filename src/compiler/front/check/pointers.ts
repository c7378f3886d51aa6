// What binary operators and `?:` do with pointers.

import type { BinaryOp } from "../../ir/nodes.js";
import { quoted, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { Expr } from "../tree.js";
import { C_VOID, INT, isComplete, isInteger, LONG, type PointerType, pointer, sameType, sizeOf } from "../types.js";
import type { Unit } from "../unit.js";
import { commonSpace, noteSpaceChange } from "./address-spaces.js";
import { similar } from "./casts.js";
import { constantOf, isNull } from "./constants.js";
import { convert, indexOf, invalidOperands } from "./conversions.js";
import { fixedAddress } from "./static-data.js";

function strideOf({ target }: PointerType, at: Token): number {
  if (isComplete(target) || target.kind === "void") return sizeOf(target);
  return reject(at, `arithmetic on a pointer to an incomplete type ${quoted(target)}`);
}

export function pointerArithmetic(unit: Unit, op: BinaryOp, left: Expr, right: Expr, at: Token): Expr {
  if (op === "sub" && left.type.kind === "pointer" && right.type.kind === "pointer") {
    if (!commonSpace(left, right) || !sameType(left.type.target, right.type.target)) {
      reject(at, `${quoted(left.type)} and ${quoted(right.type)} are not pointers to compatible types`);
    }
    const stride = strideOf(left.type, at) || 1;
    const [end, start] = [fixedAddress(left), fixedAddress(right)];
    const type = unit.hasLongAddresses ? LONG : INT;
    if (end && start && end.object === start.object) {
      return constantOf(type, Math.trunc((end.offset - start.offset) / stride), at);
    }
    const [a, b] = left.type.space === right.type.space ? [left, right] : balancePointers(unit, left, right, at);
    return convert({ kind: "difference", type: INT, at, left: a, right: b, stride }, type);
  }
  const [base, index] = op === "add" && right.type.kind === "pointer" ? [right, left] : [left, right];
  if ((op !== "add" && op !== "sub") || base.type.kind !== "pointer" || !isInteger(index.type)) {
    invalidOperands(left, right, at);
  }
  strideOf(base.type, at);
  return { kind: "offset", type: base.type, at, left: base, right: indexOf(index), backward: op === "sub" };
}

/** Converts a pointer and a pointer or an integer to one type, for a comparison or a conditional. */
export function balancePointers(unit: Unit, left: Expr, right: Expr, at: Token): [Expr, Expr] {
  const [main, other] =
    left.type.kind !== "pointer" || (isNull(left) && right.type.kind === "pointer") ? [right, left] : [left, right];
  let type = main.type as PointerType;
  const both = `(${quoted(left.type)} and ${quoted(right.type)})`;
  if (!isNull(other)) {
    if (other.type.kind === "pointer") {
      const { target } = other.type;
      const space = commonSpace(main, other) ?? reject(at, `the operands point to different address spaces ${both}`);
      if (!similar(target, type.target)) unit.reporter.warning(at, `pointer type mismatch ${both}`);
      const qualifiers = {
        const: type.const || other.type.const,
        volatile: type.volatile || other.type.volatile,
        atomic: type.atomic && other.type.atomic,
      };
      type = pointer(sameType(target, type.target) ? target : C_VOID, space, qualifiers);
    } else if (isInteger(other.type)) unit.reporter.warning(at, `pointer and integer type mismatch ${both}`);
    else invalidOperands(left, right, at);
  }
  for (const operand of [left, right]) noteSpaceChange(operand, type);
  return [convert(left, type), convert(right, type)];
}
