// Declarations and function definitions.

import { quoted, Rejection, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { CFunction, CObject, Stmt } from "../tree.js";
import { type FunctionType, isComplete, isRecord, sameParams, sameType } from "../types.js";
import type { Unit } from "../unit.js";
import { pragmas } from "./attributes.js";
import { type Declarator, declarator, type Parameter } from "./declarators.js";
import { integerConstant } from "./expressions.js";
import { isKeyword } from "./keywords.js";
import { stringBytes } from "./literals.js";
import { newObject, variable } from "./objects.js";
import { UNNAMED } from "./records.js";
import { specifiers } from "./specifiers.js";
import { functionBody } from "./statements.js";

export function translationUnit(unit: Unit): void {
  for (pragmas(unit); !unit.atEnd; pragmas(unit)) {
    if (unit.is("}")) unit.reporter.error(unit.next(), "extraneous closing brace ('}')");
    else if (!unit.accept(";")) unit.recover(() => declaration(unit));
  }
}

export function staticAssertion(unit: Unit): boolean {
  const at = unit.token;
  if (!unit.accept("_Static_assert")) return false;
  const opener = unit.expect("(");
  const holds = integerConstant(unit, "a static assertion");
  const message = unit.accept(",") ? `: ${new TextDecoder().decode(Uint8Array.from(stringBytes(unit)))}` : "";
  unit.expect(")", opener);
  unit.expectSemicolon("'_Static_assert'");
  if (!holds) unit.reporter.error(at, `static assertion failed${message}`);
  return true;
}

/** Gives the statements that initialise what it declares. */
export function declaration(unit: Unit): Stmt[] {
  const statements: Stmt[] = [];
  if (staticAssertion(unit)) return statements;
  const shared = specifiers(unit);
  const { storage } = shared;
  if (unit.is(";")) {
    if (shared.attributes.packed || shared.attributes.aligned) warnOfMisplacedAttribute(unit, unit.token);
    unit.next();
    return statements;
  }
  do {
    const start = unit.position;
    let name: Token | undefined;
    try {
      const found = declarator(unit, shared, "required");
      const { type } = found.declared;
      name = found.name as Token;
      if (shared.invalid) reject(name, "");
      if (storage.includes("typedef")) typedef(unit, name, found);
      else if (type.kind === "function") {
        const declared = declareFunction(unit, name, type, found, storage);
        if (unit.is("{")) {
          defineFunction(unit, declared, name, found.params ?? []);
          return statements;
        }
      } else {
        if (storage.includes("kernel")) reject(name, "'kernel' can only appear on functions");
        const statement = variable(unit, name, found, storage);
        if (statement) statements.push(statement);
      }
    } catch (error) {
      if (error instanceof Rejection) spoil(unit, start);
      throw error;
    }
  } while (unit.accept(","));
  unit.expectSemicolon("declaration");
  return statements;
}

/** Declares, as invalid, what looks like the names of a failed declaration, so that their uses bring no more errors. */
function spoil(unit: Unit, start: number): void {
  let depth = 0;
  let expectsName = true;
  for (let distance = start - unit.position; ; distance++) {
    const { kind, text } = unit.peek(distance);
    if (kind === "end" || text === ";" || (text === "{" && unit.peek(distance - 1).text === ")")) return;
    if (kind === "identifier" && expectsName && !isKeyword(text)) {
      if (!unit.scope.names.has(text)) unit.scope.names.set(text, { kind: "invalid" });
      expectsName = false;
    } else if (kind === "punctuator") {
      depth += Number("([{".includes(text)) - Number(")]}".includes(text));
      if (depth < 0) return;
      expectsName ||= text === "," && !depth;
    }
  }
}

function warnOfMisplacedAttribute(unit: Unit, at: Token): void {
  unit.reporter.warning(at, "the layout attribute is ignored here; put it just after 'struct' or its closing brace");
}

function typedef(unit: Unit, name: Token, { declared, attributes }: Declarator): void {
  const { type } = declared;
  const earlier = unit.scope.names.get(name.text);
  if (attributes.packed) warnOfMisplacedAttribute(unit, name);
  if (earlier?.kind === "typedef" && sameType(earlier.named.type, type)) return;
  if (isRecord(type) && type.name.endsWith(UNNAMED)) type.name = name.text;
  unit.declare(name, {
    kind: "typedef",
    at: name,
    named: { ...declared, align: attributes.aligned ?? declared.align },
  });
}

function declareFunction(
  unit: Unit,
  name: Token,
  type: FunctionType,
  found: Declarator,
  storage: readonly string[],
): CFunction {
  const { attributes } = found;
  const overloadable = !!attributes.overloadable || unit.dialect.library;
  const earlier = unit.fileScope.names.get(name.text);
  const previous = { at: earlier?.at, message: "previous declaration is here" };
  if (earlier && earlier.kind !== "functions" && earlier.kind !== "invalid") {
    reject(name, `redefinition of '${name.text}' as different kind of symbol`, previous);
  }
  const overloads = earlier?.kind === "functions" ? earlier.overloads : [];
  let declared = overloads.find((other) => sameParams(other.type, type));
  const conflicts = declared
    ? !sameType(declared.type.result, type.result)
    : !overloadable && overloads.some((other) => !other.overloadable);
  if (conflicts) {
    const remedy = declared ? "" : "; to overload it, add __attribute__((overloadable))";
    reject(name, `conflicting types for '${name.text}'${remedy}`, previous);
  }
  if (!declared) {
    declared = { kind: "function", name: name.text, type, at: name, kernel: false, overloadable, alwaysInline: false };
    overloads.push(declared);
    for (const other of overloads) other.overloadable ||= overloads.length > 1;
  }
  declared.kernel ||= storage.includes("kernel");
  declared.alwaysInline ||= !!attributes.alwaysInline || storage.includes("forceinline");
  declared.requiredLocalSize = attributes.requiredLocalSize ?? declared.requiredLocalSize;
  const entity = { kind: "functions", at: earlier?.at ?? name, overloads } as const;
  for (const scope of [unit.fileScope, unit.scope]) scope.names.set(name.text, entity);
  if (declared.kernel) checkKernel(unit, name, type, found.params ?? [], overloads);
  return declared;
}

function checkKernel(
  unit: Unit,
  name: Token,
  type: FunctionType,
  params: readonly Parameter[],
  overloads: readonly CFunction[],
): void {
  const { reporter } = unit;
  if (type.result.kind !== "void")
    reporter.error(name, "kernel must have void return type; write the result to a buffer");
  if (name.text === "main") reporter.error(name, "kernel cannot be called 'main'");
  if (overloads.filter((other) => other.kernel).length > 1)
    reporter.error(name, `two kernels are named '${name.text}'`);
  for (const { at, declared } of params) {
    const param = declared.type;
    if (param.kind === "pointer" && param.target.kind === "pointer") {
      reporter.error(at, "kernel parameter cannot be declared as a pointer to a pointer; store offsets into a buffer");
    } else if (param.kind === "pointer" && param.space === "private") {
      reporter.error(
        at,
        "pointer arguments to kernel functions must reside in '__global', '__constant' or '__local' address space",
      );
    } else if (param.kind === "event" || (param.kind === "numeric" && param.scalar === "bool")) {
      reporter.error(
        at,
        `${quoted(param)} cannot be used as the type of a kernel parameter${param.kind === "event" ? "" : "; use 'int'"}`,
      );
    }
  }
}

function defineFunction(unit: Unit, declared: CFunction, name: Token, params: readonly Parameter[]): void {
  const { result } = declared.type;
  if (unit.function) reject(unit.token, "function definition is not allowed here; is a '}' missing before it?");
  if (declared.definition)
    reject(name, `redefinition of '${name.text}'`, { at: declared.at, message: "previous definition is here" });
  if (result.kind !== "void" && !isComplete(result))
    reject(name, `incomplete result type ${quoted(result)} in function definition`);
  if (params.length !== declared.type.params.length) reject(name, "a function definition must list its parameters");
  declared.at = name;
  unit.functions.push(declared);
  const define = (): void =>
    unit.scoped(() => {
      const objects = params.map(({ name: own, at, declared: param, invalid }): CObject => {
        if (!isComplete(param.type)) reject(at, `variable has incomplete type ${quoted(param.type)}`);
        const object = newObject(own?.text ?? "", at, param, "private");
        if (own) unit.declare(own, invalid ? { kind: "invalid" } : object);
        return object;
      });
      functionBody(unit, declared, objects);
    });
  if (unit.dialect.library) declared.define = define;
  else define();
}
