// Declarations of variables, and compound literals: where each may live, and what it starts as.

import type { Variable } from "../../ir/nodes.js";
import type { AddressSpace } from "../../ir/types.js";
import { LIMITS } from "../../limits.js";
import { noteOrigin } from "../check/kept-addresses.js";
import { mention } from "../check/places.js";
import { castToWord } from "../check/size-type.js";
import { checkStoredSize } from "../check/size-warnings.js";
import { contentsOf } from "../check/static-data.js";
import { quoted, reject } from "../rejection.js";
import { positionOf, type Token } from "../token.js";
import type { CObject, Constant, Expr, Initializer, Stmt } from "../tree.js";
import { alignOf, innermost, isAggregate, isComplete, type Qualified, sameType, sizeOf } from "../types.js";
import type { Unit } from "../unit.js";
import type { Declarator } from "./declarators.js";
import { initializer } from "./initializers.js";

const FOR_LASTING_STATE = "for data that changes, pass a buffer or build with -cl-std=CL2.0";

export function newObject(name: string, at: Token, declared: Qualified, space: AddressSpace): CObject {
  const object: CObject = { ...declared, kind: "object", name, at, space, uses: 0, reads: 0 };
  if (space === "constant" || space === "global") {
    object.storage = { name: name || "literal", space, size: 0, align: 1, at: positionOf(at) };
  }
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
  if (space === "generic")
    reject(name, "a variable cannot be in the generic address space; only a pointer's target can");
  if (!unit.function || storage.includes("extern")) return programSpaceOf(unit, name, declared);
  // A constant scalar has no state to keep.
  const isState = storage.includes("static") && (!declared.const || isAggregate(type) || space === "global");
  if (unit.isModern && isState && (space ?? "global") === "global") return "global";
  if (space === "global") {
    reject(
      name,
      `function scope variable cannot be declared in global address space${unit.isModern ? "; add 'static'" : ""}`,
    );
  }
  if (space === "local" && !unit.function.declared.kernel) {
    reject(
      name,
      "non-kernel function variable cannot be declared in local address space; declare it in the kernel and pass a pointer",
    );
  }
  if (storage.includes("static") && (space ?? "private") === "private" && !declared.const) {
    reject(
      name,
      `variables in function scope cannot be declared static; ${unit.isModern ? "remove '__private'" : FOR_LASTING_STATE}`,
    );
  }
  return space ?? "private";
}

/** At program scope, several drivers take a plain `const`, or a table of strings with no qualifier of its own. */
function impliesConstant({ type, space, const: isConst }: Qualified): boolean {
  const element = innermost(type);
  return !space && (!!isConst || (element.kind === "pointer" && element.space === "constant"));
}

function programSpaceOf(unit: Unit, name: Token, declared: Qualified): AddressSpace {
  const { type, space } = declared;
  if (space === "constant" || (!space && type.kind === "sampler")) return "constant";
  if (unit.isModern) {
    if ((space ?? "global") === "global") return "global";
    reject(name, "program scope variable must reside in global or constant address space");
  }
  if (impliesConstant(declared)) return "constant";
  return reject(
    name,
    `program scope variable must reside in constant address space; add '__constant', or ${FOR_LASTING_STATE}`,
  );
}

/** Gives the earlier object if this only declares it again. */
function declareObject(unit: Unit, name: Token, found: Declarator, storage: readonly string[]): CObject {
  const { declared, attributes } = found;
  const space = spaceOf(unit, name, declared, storage);
  const external = storage.includes("extern");
  const earlier = (external ? unit.fileScope : unit.scope).names.get(name.text);
  const mayRepeat = external || (!unit.function && space === "global");
  const redeclares =
    earlier?.kind === "object" && earlier.storage && (!earlier.storage.bytes || (mayRepeat && !unit.is("=")));
  const align = Math.max(declared.align ?? 1, attributes.aligned ?? 1);
  const object = redeclares ? earlier : newObject(name.text, name, { ...declared, align }, space);
  if (!sameType(object.type, declared.type)) {
    const previous = { at: object.at, message: "previous declaration is here" };
    reject(name, `redeclaration of '${name.text}' with a different type`, previous);
  }
  if (object.storage && !redeclares) {
    object.external = external || (!unit.function && !storage.includes("static"));
    object.mayBeConstant = space === "global" && impliesConstant(declared);
    unit.statics.push(object);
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
    if (space === "global") defineAsZero(unit, object);
    if (space === "local" && unit.function) unit.function.definition.usesGroups = true;
    return undefined;
  }
  if (space === "local")
    reject(name, "'__local' variable cannot have an initializer; assign to it, then call barrier()");
  const parts = initialize(unit, object);
  const value = isAggregate(object.type) ? undefined : parts[0].value;
  if (value) checkStoredSize(unit, object, value, name);
  if (value) noteOrigin(object, value);
  if (value?.kind === "constant" && (object.const || space === "constant") && !object.volatile) {
    const stored = { ...value, wide: undefined };
    object.constant = object.sizeType ? (castToWord(stored, true, name) as Constant) : stored;
  }
  return object.storage ? undefined : { kind: "initialize", at: name, object, initializer: parts };
}

function defineAsZero(unit: Unit, object: CObject): void {
  if (object.tentative || object.storage?.bytes) return;
  reserve(unit, object);
  // Inside a function, no later declaration can give it a value.
  if (unit.function) Object.assign(object.storage as Variable, contentsOf(object.type, []));
  else object.tentative = true;
}

function reserve(unit: Unit, { type, storage, align = 1, at, tentative }: CObject): void {
  Object.assign(storage as Variable, { size: sizeOf(type), align: Math.max(alignOf(type), align) });
  if (!tentative) unit.staticBytes += sizeOf(type);
  if (unit.staticBytes <= LIMITS.staticBytes) return;
  const what = "the __constant, program-scope and static variables";
  reject(at, `${what} exceed the limit of ${LIMITS.staticBytes} bytes; pass the data in a buffer`);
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
    reserve(unit, object);
    Object.assign(object.storage, contentsOf(type, parts));
  }
  return parts;
}

export function compoundLiteral(unit: Unit, declared: Qualified, at: Token): Expr {
  const isWritable = unit.isModern && !unit.function && isAggregate(declared.type) && declared.space !== "constant";
  const space = unit.function ? (declared.space ?? "private") : isWritable ? "global" : "constant";
  if (unit.function && space !== "private" && space !== "constant") {
    reject(at, `a compound literal cannot be in the __${space} address space`);
  }
  if (declared.type.kind === "image") reject(at, "a compound literal cannot be an image");
  const object = newObject("", at, declared, space);
  const parts = initialize(unit, object);
  if (object.storage) unit.statics.push(Object.assign(object, { uses: 1, mayBeConstant: isWritable }));
  const value = parts[0]?.value;
  if (!isAggregate(object.type) && value?.kind === "constant" && !unit.function) object.constant = value;
  return mention(object, at, object.storage ? undefined : parts);
}
