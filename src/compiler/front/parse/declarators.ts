// Declarators: the pointers, arrays and parameter lists around a declared name.

import { LIMITS } from "../../limits.js";
import { integerValue } from "../check/constants.js";
import { rvalue } from "../check/conversions.js";
import { quoted, reject, rejectQuietly } from "../rejection.js";
import { Scope } from "../scope.js";
import type { Token } from "../token.js";
import type { CObject, Writable } from "../tree.js";
import { type CType, isComplete, isRecord, LANE_COUNTS, numeric, type Qualified, sizeOf } from "../types.js";
import { NO_BLOCKS } from "../unavailable.js";
import type { Unit } from "../unit.js";
import { type Attributes, attributes } from "./attributes.js";
import { assignment } from "./expressions.js";
import { identifier, isName } from "./keywords.js";
import { newObject } from "./objects.js";
import { qualifier, type Specifiers, specifiers, startsType } from "./specifiers.js";

/** A function's parameters, and the scope that its body shares with them. */
export interface Prototype {
  readonly params: readonly CObject[];
  readonly scope: Scope;
}

export interface Declarator {
  readonly name?: Token;
  readonly declared: Qualified;
  readonly attributes: Attributes;
  /** If it declares a function. */
  readonly prototype?: Prototype;
}

type Naming = "required" | "optional" | "none";

/** Makes a type from the one that it is derived from. */
type Derivation = (from: Qualified) => Qualified;

const depths = new WeakMap<CType, number>();

/** Typedefs can nest types with no nesting in the source, and everything that reads a type recurses. */
export function checkDepth(type: CType, at: Token): void {
  let parts: readonly CType[] = [];
  if (isRecord(type)) parts = type.members?.map((member) => member.type) ?? [];
  else if (type.kind === "array") parts = [type.element];
  else if (type.kind === "pointer") parts = [type.target];
  const depth = parts.reduce((most, part) => Math.max(most, depths.get(part) ?? 0), 0) + 1;
  if (depth > LIMITS.nesting) reject(at, `this type is nested deeper than the limit of ${LIMITS.nesting}`);
  depths.set(type, depth);
}

export function declarator(unit: Unit, shared: Specifiers, naming: Naming): Declarator {
  const result: Writable<Declarator> = { declared: shared.base, attributes: { ...shared.attributes } };
  const at = unit.token;
  const steps = derivations(unit, naming, result);
  const { lanes } = attributes(unit, result.attributes);
  if (lanes) {
    const { type } = shared.base;
    if (type.kind !== "numeric" || type.lanes > 1 || type.scalar === "bool" || !LANE_COUNTS.includes(lanes)) {
      reject(at, `there is no vector of ${lanes} ${quoted(type)}`);
    }
    result.declared = { ...shared.base, type: numeric(type.scalar, lanes) };
  }
  for (const derive of steps) {
    result.declared = derive(result.declared);
    checkDepth(result.declared.type, at);
  }
  return result;
}

export function typeName(unit: Unit): Qualified {
  const at = unit.token;
  const shared = specifiers(unit);
  if (shared.invalid) rejectQuietly(at);
  if (shared.storage.length) reject(at, `a type name cannot be '${shared.storage[0]}'`);
  return declarator(unit, shared, "none").declared;
}

/** Gives the derivations in the order that they apply, which is from the outside in. */
function derivations(unit: Unit, naming: Naming, result: Writable<Declarator>): Derivation[] {
  unit.enter();
  const pointers: Derivation[] = [];
  attributes(unit, result.attributes);
  if (unit.is("^")) reject(unit.token, NO_BLOCKS);
  while (unit.is("*")) pointers.push(pointerTo(unit, result.attributes));
  let inner: Derivation[] = [];
  const opener = unit.token;
  if (unit.is("(") && (naming === "required" || (unit.peek(1).text !== ")" && !startsType(unit, unit.peek(1))))) {
    unit.next();
    inner = derivations(unit, naming, result);
    unit.expect(")", opener);
  } else if (naming === "required" || (naming === "optional" && isName(opener))) {
    result.name = identifier(unit);
  }
  const suffixes: Derivation[] = [];
  while (unit.is("[") || unit.is("(")) suffixes.push(unit.is("[") ? arrayOf(unit) : functionOf(unit, result));
  unit.leave();
  return pointers.concat(suffixes.reverse(), inner);
}

function pointerTo(unit: Unit, found: Attributes): Derivation {
  const at = unit.next();
  const qualifiers = {};
  do attributes(unit, found);
  while (qualifier(unit, qualifiers));
  return (from) => {
    const { kind } = from.type;
    if (kind === "function") reject(at, "pointers to functions are not allowed in OpenCL C");
    if (kind === "image" || kind === "sampler")
      reject(at, `pointer to type ${quoted(from.type)} is invalid in OpenCL C`);
    return { type: unit.pointerTo(from), ...qualifiers };
  };
}

function arrayOf(unit: Unit): Derivation {
  const at = unit.next();
  while (unit.accept("static") || qualifier(unit, {}));
  let length: number | undefined;
  if (!unit.is("]")) {
    const size = rvalue(assignment(unit));
    if (size.kind !== "constant") {
      reject(
        size.at,
        "variable length arrays are not supported in OpenCL C; use a constant, a macro or a __local argument",
      );
    }
    length = Number(integerValue(size, "the size of an array"));
    if (length < 0) reject(size.at, "array has a negative size");
  }
  unit.expect("]", at);
  return (from) => {
    const element = from.type;
    if (!isComplete(element)) reject(at, `array has incomplete element type ${quoted(element)}`);
    if (element.kind === "image" || element.kind === "sampler") {
      reject(at, `array of ${quoted(element)} type is invalid in OpenCL C`);
    }
    checkLength(element, length ?? 0, at);
    return { ...from, type: { kind: "array", element, length } };
  };
}

export function checkLength(element: CType, length: number, at: Token): void {
  if (length * (sizeOf(element) || 1) <= LIMITS.typeBytes) return;
  reject(at, `array is too large (${length} elements); the limit is ${LIMITS.typeBytes} bytes`);
}

function functionOf(unit: Unit, result: Writable<Declarator>): Derivation {
  const at = unit.next();
  const scope = new Scope(unit.scope);
  const params = unit.is(")") ? [] : unit.scoped(() => parameterList(unit), scope);
  unit.expect(")", at);
  result.prototype ??= { params, scope };
  return ({ type, space, sizeType }) => {
    if (type.kind === "array" || type.kind === "function" || type.kind === "image") {
      reject(at, `function cannot return ${quoted(type)}`);
    }
    if (space && space !== "private") reject(at, "return value cannot be qualified with address space");
    const sizes = { sizeParams: params.map((param) => !!param.sizeType), sizeResult: !!sizeType };
    return { type: { kind: "function", result: type, params: params.map((param) => param.type), ...sizes } };
  };
}

function parameterList(unit: Unit): CObject[] {
  const params: CObject[] = [];
  do params.push(parameter(unit));
  while (unit.accept(","));
  const empty = params.find(({ type }) => type.kind === "void");
  if (empty && (empty.name || params.length > 1)) reject(empty.at, "argument may not have 'void' type");
  return empty ? [] : params;
}

function parameter(unit: Unit): CObject {
  const start = unit.token;
  if (unit.is("...")) reject(start, "variadic functions are not allowed in OpenCL C; use a variadic macro");
  const shared = specifiers(unit);
  const { invalid, storage } = shared;
  if (storage.some((word) => word !== "register")) reject(start, `a parameter cannot be '${storage[0]}'`);
  const { name, declared } = declarator(unit, shared, "optional");
  const at = name ?? start;
  const own = adjusted(unit, declared, at);
  const object = newObject(name?.text ?? "", at, { ...own, alias: aliasOf(own.type, shared.base) }, "private");
  if (name) unit.declare(name, invalid ? { kind: "invalid" } : object);
  return object;
}

/** The host is told a parameter's type by the names that the source used. */
function aliasOf(type: CType, base: Qualified): string | undefined {
  if (type === base.type) return base.alias;
  return base.alias && type.kind === "pointer" && type.target === base.type ? `${base.alias}*` : undefined;
}

/** A parameter that is declared as an array is a pointer. */
function adjusted(unit: Unit, declared: Qualified, at: Token): Qualified {
  const { type, space = "private" } = declared;
  if (type.kind === "array") return { type: unit.pointerTo({ ...declared, type: type.element }) };
  if (type.kind === "function") reject(at, "pointers to functions are not allowed in OpenCL C");
  if (space !== "private" && type.kind !== "image" && type.kind !== "sampler") {
    reject(at, `parameter may not be qualified with an address space; did you mean a pointer, '__${space} ... *'?`);
  }
  return declared;
}
