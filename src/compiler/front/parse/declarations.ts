// The grammar of declarations, and typedefs.

import { bytesOf } from "../literal-values.js";
import { Rejection, reject, rejectQuietly } from "../rejection.js";
import type { Token } from "../token.js";
import type { Stmt } from "../tree.js";
import { isRecord, sameType } from "../types.js";
import { nestingOf, type Unit } from "../unit.js";
import { type Declarator, declarator } from "./declarators.js";
import { integerConstant } from "./expressions.js";
import { declareFunction, defineFunction } from "./functions.js";
import { isName } from "./keywords.js";
import { strings } from "./literals.js";
import { variable } from "./objects.js";
import { pragmas } from "./pragmas.js";
import { UNNAMED } from "./records.js";
import { type Specifiers, specifiers } from "./specifiers.js";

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
  const text = unit.accept(",") && bytesOf(strings(unit), unit.reporter).subarray(0, -1);
  const message = text ? `: ${new TextDecoder().decode(text)}` : "";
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
  if (unit.is(";")) {
    if (shared.attributes.packed || shared.attributes.aligned) warnOfMisplacedAttribute(unit, unit.token);
    unit.next();
    return statements;
  }
  do {
    const start = unit.position;
    try {
      if (declareOne(unit, shared, statements) === "definition") return statements;
    } catch (error) {
      if (error instanceof Rejection) spoil(unit, start);
      throw error;
    }
  } while (unit.accept(","));
  unit.expectSemicolon("declaration");
  return statements;
}

/** Reads one declarator with its initialiser, or with the function's body that makes it a definition. */
function declareOne(unit: Unit, shared: Specifiers, statements: Stmt[]): "declaration" | "definition" {
  const { storage } = shared;
  const found = declarator(unit, shared, "required");
  const name = found.name as Token;
  if (shared.invalid) rejectQuietly(name);
  if (storage.includes("typedef")) typedef(unit, name, found);
  else if (found.declared.type.kind === "function") {
    const declared = declareFunction(unit, name, found, storage);
    if (!unit.is("{")) return "declaration";
    defineFunction(unit, declared, name, found.prototype);
    return "definition";
  } else {
    if (storage.includes("kernel")) reject(name, "'kernel' can only appear on functions");
    const statement = variable(unit, name, found, storage);
    if (statement) statements.push(statement);
  }
  return "declaration";
}

/** Declares, as invalid, what looks like the names of a failed declaration, so that their uses bring no more errors. */
function spoil(unit: Unit, start: number): void {
  let depth = 0;
  let expectsName = true;
  for (let distance = start - unit.position; ; distance++) {
    const token = unit.peek(distance);
    const { kind, text } = token;
    depth += nestingOf(token);
    if (kind === "end" || text === ";" || depth < 0 || (text === "{" && unit.peek(distance - 1).text === ")")) return;
    if (expectsName && isName(token)) {
      if (!unit.scope.names.has(text)) unit.scope.names.set(text, { kind: "invalid" });
      expectsName = false;
    }
    expectsName ||= text === "," && !depth;
  }
}

function warnOfMisplacedAttribute(unit: Unit, at: Token): void {
  unit.reporter.warning(at, "the layout attribute is ignored here; put it just after 'struct' or its closing brace");
}

function typedef(unit: Unit, name: Token, { declared, attributes }: Declarator): void {
  const { type } = declared;
  const earlier = unit.scope.names.get(name.text);
  if (attributes.packed) warnOfMisplacedAttribute(unit, name);
  const repeated = earlier?.kind === "typedef" ? earlier.named : undefined;
  if (repeated && sameType(repeated.type, type) && repeated.space === declared.space) return;
  if (isRecord(type) && type.name.endsWith(UNNAMED)) type.name = name.text;
  unit.declare(name, {
    kind: "typedef",
    at: name,
    named: { ...declared, align: attributes.aligned ?? declared.align },
  });
}
