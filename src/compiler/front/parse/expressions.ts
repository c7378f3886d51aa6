// The grammar of expressions. Each rule hands its operands to `check/` and gives the typed result.

import { call, isCallable, undeclared } from "../check/calls.js";
import { cast } from "../check/casts.js";
import { constantOf, integerValue } from "../check/constants.js";
import { objectOf, rvalue } from "../check/conversions.js";
import { checkAddressFromOutside } from "../check/kept-addresses.js";
import { assign, binary, conditional, unary, update } from "../check/operators.js";
import { dereference, member, mention, subscript, takeAddress } from "../check/places.js";
import { sizeConstant } from "../check/size-type.js";
import { checkSharedLayout } from "../check/size-warnings.js";
import { vectorLiteral } from "../check/vectors.js";
import { characterOf } from "../literal-values.js";
import { quoted, reject, rejectQuietly } from "../rejection.js";
import { PRECEDENCE } from "../symbols.js";
import { type Token, tokenAt } from "../token.js";
import type { Expr } from "../tree.js";
import { C_BOOL, declaredAlignment, INT, isComplete, isVector, type Qualified, sameType, sizeOf } from "../types.js";
import { NO_BLOCKS, whyUnavailable } from "../unavailable.js";
import type { Unit } from "../unit.js";
import { typeName } from "./declarators.js";
import { identifier, isName } from "./keywords.js";
import { numberLiteral, stringObject, strings } from "./literals.js";
import { compoundLiteral, newObject } from "./objects.js";
import { startsType } from "./specifiers.js";
import { statementExpression } from "./statements.js";
import { typeOperator } from "./type-operators.js";

const COMPOUND = new Set("+= -= *= /= %= &= |= ^= <<= >>=".split(" "));
const TYPE_QUERIES = new Set(["sizeof", "vec_step", "_Alignof", "__alignof", "__alignof__"]);

export function expression(unit: Unit): Expr {
  let left = assignment(unit);
  while (unit.is(",")) {
    const at = unit.next();
    const right = rvalue(assignment(unit));
    left = { kind: "comma", type: right.type, at, left: rvalue(left), right };
  }
  return left;
}

export function assignment(unit: Unit): Expr {
  unit.enter();
  let result = conditionalExpression(unit);
  const at = unit.token;
  if (unit.accept("=")) result = assign(unit, result, assignment(unit), at);
  else if (COMPOUND.has(at.text)) result = update(unit, unit.next().text.slice(0, -1), result, assignment(unit), at);
  unit.leave();
  return result;
}

export const integerConstant = (unit: Unit, what: string): number =>
  Number(integerValue(rvalue(conditionalExpression(unit)), what));

interface Arm {
  readonly test: Expr;
  readonly value: Expr;
  readonly at: Token;
}

/** GNU's `a ?: b` is `(kept = a) ? kept : b`. */
function armOfItsTest(test: Expr, at: Token): Arm {
  if (test.kind === "constant") return { test, value: test, at };
  const { type } = test;
  const kept = mention(newObject("kept", at, { type }, "private"), at);
  return { test: { kind: "assign", type, at, target: kept, operand: test }, value: rvalue(kept), at };
}

/** Reads `a ? b : c ? d : ...` with a loop, since generated source makes long chains. */
export function conditionalExpression(unit: Unit): Expr {
  let last = binaryExpression(unit, 1);
  if (!unit.is("?")) return last;
  const arms: Arm[] = [];
  let levels = 0;
  while (unit.is("?")) {
    const at = unit.next();
    const test = rvalue(last);
    arms.push(unit.is(":") ? armOfItsTest(test, at) : { test, value: rvalue(expression(unit)), at });
    unit.expect(":", at);
    // Only scalar conditions are lowered by a loop too.
    if (isVector(last.type)) {
      unit.enter();
      levels++;
    }
    last = binaryExpression(unit, 1);
  }
  unit.leave(levels);
  return arms.reduceRight((rest, { test, value, at }) => conditional(unit, test, value, rest, at), rvalue(last));
}

function binaryExpression(unit: Unit, least: number): Expr {
  let left = castExpression(unit);
  for (;;) {
    const level = PRECEDENCE.get(unit.token.text) ?? 0;
    if (level < least) return left;
    const at = unit.next();
    // The outermost operator takes its right operand at no cost, so that `a + (b + (...))` counts its brackets alone.
    if (least > 1) unit.enter();
    left = binary(unit, at.text, rvalue(left), rvalue(binaryExpression(unit, level + 1)), at);
    if (least > 1) unit.leave();
  }
}

const startsParenthesizedType = (unit: Unit): boolean => unit.is("(") && startsType(unit, unit.peek(1));

function parenthesizedType(unit: Unit): Qualified {
  const opener = unit.expect("(");
  const named = typeName(unit);
  unit.expect(")", opener);
  return named;
}

/** The operand of a cast or a prefix operator. */
function operand(unit: Unit): Expr {
  unit.enter();
  const result = castExpression(unit);
  unit.leave();
  return result;
}

function castExpression(unit: Unit): Expr {
  if (!startsParenthesizedType(unit)) return unaryExpression(unit);
  const at = unit.token;
  const named = parenthesizedType(unit);
  const { type } = named;
  if (unit.is("{")) return postfixes(unit, compoundLiteral(unit, named, at));
  if (type.kind === "numeric" && type.lanes > 1 && unit.is("(") && !startsParenthesizedType(unit)) {
    return postfixes(unit, vectorLiteral(type, argumentList(unit), at));
  }
  const value = rvalue(operand(unit));
  checkAddressFromOutside(unit, value, type, at);
  const isNewView = type.kind === "pointer" && type.space === "global" && !sameType(type, value.type);
  if (isNewView) checkSharedLayout(unit, type, at);
  return cast(value, named, at);
}

function unaryExpression(unit: Unit): Expr {
  const at = unit.token;
  if (TYPE_QUERIES.has(at.text)) return typeQuery(unit);
  switch (at.text) {
    case "++":
    case "--":
      return update(unit, unit.next().text[0], operand(unit), constantOf(INT, 1, at), at);
    case "+":
    case "-":
    case "~":
    case "!":
      return unary(unit, unit.next().text, rvalue(operand(unit)), at);
    case "*":
      unit.next();
      return dereference(rvalue(operand(unit)), at);
    case "&":
      unit.next();
      return takeAddress(operand(unit), at);
    default:
      return postfixes(unit, primary(unit));
  }
}

/** The operand of `sizeof`, `typeof` and their like: a type in parentheses, or an expression that is not run. */
export function typeOperand(unit: Unit): Qualified {
  const at = unit.token;
  unit.enter();
  unit.unevaluated++;
  try {
    const named = startsParenthesizedType(unit) ? parenthesizedType(unit) : undefined;
    if (named && !unit.is("{")) return named;
    const measured = named ? postfixes(unit, compoundLiteral(unit, named, at)) : unaryExpression(unit);
    const { type, place } = measured;
    const object = place && objectOf(measured);
    if (object) object.reads++;
    return { type: type.kind === "pointer" ? unit.sized(type) : type, const: place?.const, volatile: place?.volatile };
  } finally {
    unit.unevaluated--;
    unit.leave();
  }
}

function typeQuery(unit: Unit): Expr {
  const at = unit.next();
  const named = typeOperand(unit);
  const { type } = named;
  if (at.text === "vec_step") {
    if (type.kind !== "numeric") reject(at, `'vec_step' requires a scalar or vector type, ${quoted(type)} invalid`);
    return constantOf(INT, type.lanes === 3 ? 4 : type.lanes, at);
  }
  if (!isComplete(type)) reject(at, `invalid application of '${at.text}' to an incomplete type ${quoted(type)}`);
  return sizeConstant(unit, at.text === "sizeof" ? sizeOf(type) : declaredAlignment(named), at);
}

function postfixes(unit: Unit, start: Expr): Expr {
  let result = start;
  for (let levels = 0; ; levels++) {
    const at = unit.token;
    if (unit.accept("[")) {
      result = subscript(result, expression(unit), at);
      unit.expect("]", at);
    } else if (unit.accept(".")) result = member(result, identifier(unit));
    else if (unit.accept("->")) {
      const base = rvalue(result);
      if (base.type.kind !== "pointer") {
        reject(at, `member reference type ${quoted(base.type)} is not a pointer; did you mean to use '.'?`);
      }
      result = member(dereference(base, base.at), identifier(unit));
    } else if (unit.accept("++") || unit.accept("--")) {
      result = update(unit, at.text[0], result, constantOf(INT, 1, at), at, true);
    } else {
      if (unit.is("(")) reject(at, `called object type ${quoted(result.type)} is not a function`);
      unit.leave(levels);
      return result;
    }
    unit.enter();
  }
}

function argumentList(unit: Unit): Expr[] {
  const opener = unit.expect("(");
  const args: Expr[] = [];
  if (!unit.is(")")) {
    do args.push(rvalue(assignment(unit)));
    while (unit.accept(","));
  }
  unit.expect(")", opener);
  return args;
}

function primary(unit: Unit): Expr {
  const at = unit.token;
  if (at.kind === "number") return numberLiteral(unit, unit.next());
  if (at.kind === "character") return constantOf(INT, characterOf(unit.next(), unit.reporter), at);
  if (at.kind === "string") return mention(stringObject(unit, strings(unit)), at);
  if (isName(at)) return nameUse(unit, unit.next());
  if (unit.accept("true") || unit.accept("false")) return constantOf(C_BOOL, Number(at.text === "true"), at);
  if (!unit.accept("(")) reject(at, unit.is("^") && unit.isModern ? NO_BLOCKS : "expected expression");
  // Macros protect a function's name with parentheses.
  if (unit.token.kind === "identifier" && unit.peek(1).text === ")" && unit.peek(2).text === "(") {
    const name = unit.next();
    unit.next();
    return nameUse(unit, name);
  }
  const inner = unit.is("{") ? statementExpression(unit) : expression(unit);
  unit.expect(")", at);
  return inner;
}

function nameUse(unit: Unit, name: Token): Expr {
  const entity = unit.scope.find(name.text);
  switch (entity?.kind) {
    case "object":
      entity.uses++;
      return mention(entity, name);
    case "enumerator":
      return { ...entity.value, at: name };
    case "invalid":
      return rejectQuietly(name);
    case "typedef":
      return reject(name, `unexpected type name '${name.text}': expected expression`);
  }
  const special = typeOperator(unit, name);
  if (special) return special;
  const unavailable = !entity && whyUnavailable(name.text, unit.isModern);
  if (unavailable) reject(name, unavailable);
  if (unit.is("(")) return call(unit, name, entity?.overloads ?? [], argumentList(unit));
  if (entity || isCallable(name.text)) {
    reject(name, `function '${name.text}' must be called: OpenCL C has no pointers to functions`);
  }
  if (unit.function && /^__(func|FUNCTION|PRETTY_FUNCTION)__$/.test(name.text)) {
    return mention(stringObject(unit, [tokenAt(name, "string", `"${unit.function.declared.name}"`)]), name);
  }
  return undeclared(unit, name);
}
