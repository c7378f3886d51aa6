// Declarations of variables, and compound literals: where each may live, and what it starts as.

import { LIMITS } from "../../limits.js";
import { imageOf } from "../check/constants.js";
import { mention } from "../check/places.js";
import { hasLargeFactor } from "../check/size-type.js";
import { quoted, reject } from "../rejection.js";
import { positionOf, type Token } from "../token.js";
import type { CObject, Expr, Initializer, Stmt } from "../tree.js";
import { alignOf, isAggregate, isComplete, type Qualified, sameType, sizeOf } from "../types.js";
import type { Unit } from "../unit.js";
import { type Declarator, innermost } from "./declarators.js";
import { initializer } from "./initializers.js";

export function newObject(name: string, at: Token, declared: Qualified, space: CObject["space"]): CObject {
  const { type, volatile, align, sizeType } = declared;
  const object: CObject = {
    kind: "object",
    name,
    at,
    type,
    space,
    const: declared.const,
    volatile,
    align,
    sizeType,
    uses: 0,
    reads: 0,
  };
  if (space === "constant") object.storage = { name: name || "literal", space, size: 0, align: 1, at: positionOf(at) };
  return object;
}

function spaceOf(unit: Unit, name: Token, declared: Qualified, storage: readonly string[]): CObject["space"] {
  const { type, space } = declared;
  if (type.kind === "image") reject(name, `type ${quoted(type)} can only be used as a function parameter`);
  if (type.kind === "sampler" && (space === "local" || space === "global")) {
    reject(name, "sampler type cannot be used with the __local and __global address space qualifiers");
  }
  if (innermost(type).kind === "event" && (!unit.function || (space ?? "private") !== "private")) {
    reject(name, "the 'event_t' type can only be used in a function, in the __private address space");
  }
  if (!unit.function || storage.includes("extern")) {
    // Several drivers take a plain `const` here, and a sampler or a table of strings with no qualifier of its own.
    const element = innermost(type);
    const implied =
      declared.const || element.kind === "sampler" || (element.kind === "pointer" && element.space === "constant");
    if (space === "constant" || (!space && implied)) return "constant";
    const remedy = "add '__constant', or pass a buffer to the kernel for data that changes";
    reject(name, `program scope variable must reside in constant address space; ${remedy}`);
  }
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

/** Declares a variable and reads its initialiser. Gives the statement that initialises it, if one must run. */
export function variable(unit: Unit, name: Token, found: Declarator, storage: readonly string[]): Stmt | undefined {
  const { declared, attributes } = found;
  const space = spaceOf(unit, name, declared, storage);
  const align = Math.max(declared.align ?? 1, attributes.aligned ?? 1);
  const external = storage.includes("extern");
  const earlier = (external ? unit.fileScope : unit.scope).names.get(name.text);
  const redeclares = earlier?.kind === "object" && earlier.storage && (external || !earlier.storage.bytes);
  const object = redeclares ? earlier : newObject(name.text, name, { ...declared, align }, space);
  if (!redeclares) unit.declare(name, object);
  else if (!sameType(earlier.type, declared.type)) {
    reject(name, `redeclaration of '${name.text}' with a different type`, {
      at: earlier.at,
      message: "previous declaration is here",
    });
  } else if (isComplete(declared.type)) object.type = declared.type;

  if (!unit.accept("=")) {
    if (external) {
      unit.fileScope.names.set(name.text, object);
      return undefined;
    }
    if (space === "constant") reject(name, "variable in constant address space must be initialized");
    checkSize(object);
    if (space === "local" && unit.function) unit.function.definition.usesGroups = true;
    return undefined;
  }
  if (space === "local")
    reject(name, "'__local' variable cannot have an initializer; assign to it, then call barrier()");
  const parts = initialize(unit, object);
  const [first] = parts;
  if (object.sizeType && first?.value.kind === "convert" && hasLargeFactor(first.value.left)) {
    const remedy = "declare it 'ulong' for the result of a 64-bit driver, or 'uint' if it is meant to wrap";
    unit.reporter.warning(name, `'size_t' has 32 bits here, so '${name.text}' can overflow; ${remedy}`);
  }
  if (
    (object.const || object.storage) &&
    !object.volatile &&
    !isAggregate(object.type) &&
    first?.value.kind === "constant"
  ) {
    object.constant = first.value;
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
    Object.assign(object.storage, imageOf(type, parts), {
      size: sizeOf(type),
      align: Math.max(alignOf(type), object.align ?? 1),
    });
  }
  return parts;
}

export function compoundLiteral(unit: Unit, declared: Qualified, at: Token): Expr {
  const space = unit.function ? (declared.space ?? "private") : "constant";
  if (space === "global" || space === "local" || declared.type.kind === "image") {
    reject(
      at,
      `a compound literal cannot be ${declared.type.kind === "image" ? "an image" : `in the __${space} address space`}`,
    );
  }
  const object = newObject("", at, declared, space);
  const parts = initialize(unit, object);
  const value = parts[0]?.value;
  if (!isAggregate(object.type) && value?.kind === "constant" && !unit.function) object.constant = value;
  return mention(object, at, object.storage ? undefined : parts);
}
