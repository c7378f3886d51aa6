// Declarations of variables, and compound literals: where each may live, and what it starts as.

import type { AddressSpace } from "../../ir/types.js";
import { LIMITS } from "../../limits.js";
import { mention } from "../check/places.js";
import { castToWord, checkStoredSize } from "../check/size-type.js";
import { contentsOf } from "../check/static-data.js";
import { quoted, reject } from "../rejection.js";
import { positionOf, type Token } from "../token.js";
import type { CObject, Constant, Expr, Initializer, Stmt } from "../tree.js";
import { alignOf, innermost, isAggregate, isComplete, type Qualified, sameType, sizeOf } from "../types.js";
import type { Unit } from "../unit.js";
import type { Declarator } from "./declarators.js";
import { initializer } from "./initializers.js";

export function newObject(name: string, at: Token, declared: Qualified, space: AddressSpace): CObject {
  const object: CObject = { ...declared, kind: "object", name, at, space, uses: 0, reads: 0 };
  if (space === "constant") object.storage = { name: name || "literal", space, size: 0, align: 1, at: positionOf(at) };
  return object;
}

function spaceOf(unit: Unit, name: Token, declared: Qualified, storage: readonly string[]): AddressSpace {
  const { type, space } = declared;
  if (type.kind === "image") reject(name, `type ${quoted(type)} can only be used as a function parameter`);
  if (type.kind === "sampler" && (space === "local" || space === "global")) {
    reject(name, "sampler type cannot be used with the __local and __global address space qualifiers");
  }
  if (innermost(type).kind === "event" && (!unit.function || (space ?? "private") !== "private")) {
    reject(name, "the 'event_t' type can only be used in a function, in the __private address space");
  }
  if (!unit.function || storage.includes("extern")) return programSpaceOf(name, declared);
  if (space === "global") reject(name, "function scope variable cannot be declared in global address space");
  if (space === "local" && !unit.function.declared.kernel) {
    reject(
      name,
      "non-kernel function variable cannot be declared in local address space; declare it in the kernel and pass a pointer",
    );
  }
  if (storage.includes("static") && (space ?? "private") === "private" && !declared.const) {
    reject(name, "variables in function scope cannot be declared static; keep lasting state in a buffer");
  }
  return space ?? "private";
}

function programSpaceOf(name: Token, declared: Qualified): AddressSpace {
  // Several drivers take a plain `const` here, and a sampler or a table of strings with no qualifier of its own.
  const element = innermost(declared.type);
  const implied =
    declared.const || element.kind === "sampler" || (element.kind === "pointer" && element.space === "constant");
  if (declared.space ? declared.space === "constant" : implied) return "constant";
  const remedy = "add '__constant', or pass a buffer to the kernel for data that changes";
  return reject(name, `program scope variable must reside in constant address space; ${remedy}`);
}

/** Gives the earlier object if this only declares it again. */
function declareObject(unit: Unit, name: Token, found: Declarator, storage: readonly string[]): CObject {
  const { declared, attributes } = found;
  const space = spaceOf(unit, name, declared, storage);
  const external = storage.includes("extern");
  const earlier = (external ? unit.fileScope : unit.scope).names.get(name.text);
  const redeclares =
    earlier?.kind === "object" && earlier.storage && (!earlier.storage.bytes || (external && !unit.is("=")));
  const align = Math.max(declared.align ?? 1, attributes.aligned ?? 1);
  const object = redeclares ? earlier : newObject(name.text, name, { ...declared, align }, space);
  if (!sameType(object.type, declared.type)) {
    const previous = { at: object.at, message: "previous declaration is here" };
    reject(name, `redeclaration of '${name.text}' with a different type`, previous);
  }
  if (isComplete(declared.type)) object.type = declared.type;
  if (unit.scope.names.get(name.text) !== object) unit.declare(name, object);
  if (external && !earlier) unit.fileScope.names.set(name.text, object);
  return object;
}

/** Declares a variable and reads its initialiser. Gives the statement that initialises it, if one must run. */
export function variable(unit: Unit, name: Token, found: Declarator, storage: readonly string[]): Stmt | undefined {
  const object = declareObject(unit, name, found, storage);
  const { space } = object;
  if (!unit.accept("=")) {
    if (storage.includes("extern")) return undefined;
    if (space === "constant") reject(name, "variable in constant address space must be initialized");
    checkSize(object);
    if (space === "local" && unit.function) unit.function.definition.usesGroups = true;
    return undefined;
  }
  if (space === "local")
    reject(name, "'__local' variable cannot have an initializer; assign to it, then call barrier()");
  const parts = initialize(unit, object);
  const value = isAggregate(object.type) ? undefined : parts[0].value;
  if (value) checkStoredSize(unit, object, value, name);
  if (value?.kind === "constant" && (object.const || object.storage) && !object.volatile) {
    const stored = { ...value, wide: undefined };
    object.constant = object.sizeType ? (castToWord(stored, true, name) as Constant) : stored;
  }
  return object.storage ? undefined : { kind: "initialize", at: name, object, initializer: parts };
}

function checkSize({ type, at }: CObject): void {
  if (!isComplete(type)) reject(at, `variable has incomplete type ${quoted(type)}`);
  if (sizeOf(type) <= LIMITS.variableBytes) return;
  reject(
    at,
    `variable of ${sizeOf(type)} bytes is larger than the limit of ${LIMITS.variableBytes}; pass the data in a buffer`,
  );
}

function initialize(unit: Unit, object: CObject): Initializer {
  if (object.type.kind !== "array") checkSize(object);
  const { type, parts } = initializer(unit, object.type);
  object.type = type;
  checkSize(object);
  if (object.storage) {
    unit.constantBytes += sizeOf(type);
    if (unit.constantBytes > LIMITS.constantBytes) {
      reject(
        object.at,
        `the __constant variables exceed the limit of ${LIMITS.constantBytes} bytes; pass the data in a buffer`,
      );
    }
    Object.assign(object.storage, contentsOf(type, parts), {
      size: sizeOf(type),
      align: Math.max(alignOf(type), object.align ?? 1),
    });
  }
  return parts;
}

export function compoundLiteral(unit: Unit, declared: Qualified, at: Token): Expr {
  const space = unit.function ? (declared.space ?? "private") : "constant";
  if (space === "global" || space === "local")
    reject(at, `a compound literal cannot be in the __${space} address space`);
  if (declared.type.kind === "image") reject(at, "a compound literal cannot be an image");
  const object = newObject("", at, declared, space);
  const parts = initialize(unit, object);
  const value = parts[0]?.value;
  if (!isAggregate(object.type) && value?.kind === "constant" && !unit.function) object.constant = value;
  return mention(object, at, object.storage ? undefined : parts);
}
