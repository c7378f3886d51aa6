// clang's and C11's operators that look like calls but take a type.

import { call } from "../check/calls.js";
import { rvalue } from "../check/conversions.js";
import { pathTo } from "../check/places.js";
import { sizeConstant } from "../check/size-type.js";
import { quoted, reject } from "../rejection.js";
import { type Token, tokenAt } from "../token.js";
import type { Expr } from "../tree.js";
import { sameType, sizeOf, spell } from "../types.js";
import type { Unit } from "../unit.js";
import { typeName } from "./declarators.js";
import { assignment, integerConstant } from "./expressions.js";
import { identifier } from "./keywords.js";

/** Reads the operands of such an operator, if `name` is one. */
export function typeOperator(unit: Unit, name: Token): Expr | undefined {
  const operator = OPERATORS.get(name.text);
  if (!operator) return undefined;
  const opener = unit.expect("(");
  const result = operator(unit, name);
  unit.expect(")", opener);
  return result;
}

export const isTypeOperator = (name: string): boolean => OPERATORS.has(name);

const OPERATORS = new Map([
  ["__builtin_offsetof", offsetOf],
  ["__builtin_astype", retyped],
  ["__builtin_convertvector", retyped],
  ["_Generic", genericSelection],
]);

function offsetOf(unit: Unit, at: Token): Expr {
  let { type } = typeName(unit);
  let offset = 0;
  unit.expect(",");
  do {
    for (const step of pathTo(type, identifier(unit))) [type, offset] = [step.type, offset + step.offset];
    while (type.kind === "array" && unit.accept("[")) {
      type = type.element;
      offset += integerConstant(unit, "the subscript") * sizeOf(type);
      unit.expect("]");
    }
  } while (unit.accept("."));
  return sizeConstant(unit, offset, at);
}

function retyped(unit: Unit, at: Token): Expr {
  const value = rvalue(assignment(unit));
  unit.expect(",");
  const name = `${at.text === "__builtin_astype" ? "as" : "convert"}_${spell(typeName(unit).type)}`;
  return call(unit, tokenAt(at, "identifier", name), [], [value]);
}

function genericSelection(unit: Unit, at: Token): Expr {
  const { type } = rvalue(assignment(unit));
  let chosen: Expr | undefined;
  while (unit.accept(",")) {
    const named = unit.accept("default") ? undefined : typeName(unit).type;
    unit.expect(":");
    const value = assignment(unit);
    if (named ? sameType(named, type) : !chosen) chosen = value;
  }
  return (
    chosen ?? reject(at, `controlling expression type ${quoted(type)} not compatible with any generic association type`)
  );
}
