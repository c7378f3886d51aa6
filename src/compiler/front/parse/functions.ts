// Declarations and definitions of functions, and the rules for kernels.

import { checkSharedLayout } from "../check/size-warnings.js";
import { quoted, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { CFunction } from "../tree.js";
import {
  C_BOOL,
  type CType,
  EVENT,
  type FunctionType,
  innermost,
  isComplete,
  memberSearch,
  sameParams,
  sameType,
} from "../types.js";
import type { Unit } from "../unit.js";
import type { Declarator, Prototype } from "./declarators.js";
import { functionBody } from "./statements.js";

export function declareFunction(unit: Unit, name: Token, found: Declarator, storage: readonly string[]): CFunction {
  const { attributes } = found;
  const type = found.declared.type as FunctionType;
  const overloadable = !!attributes.overloadable || unit.dialect.library;
  const earlier = unit.fileScope.names.get(name.text);
  const previous = { at: earlier?.at, message: "previous declaration is here" };
  if (earlier && earlier.kind !== "functions" && earlier.kind !== "invalid") {
    reject(name, `redefinition of '${name.text}' as different kind of symbol`, previous);
  }
  const overloads = earlier?.kind === "functions" ? earlier.overloads : [];
  const conflict = `conflicting types for '${name.text}'`;
  let declared = overloads.find((other) => sameParams(other.type, type));
  if (declared && !sameType(declared.type.result, type.result)) reject(name, conflict, previous);
  if (!declared) {
    if (!overloadable && overloads.some((other) => !other.overloadable)) {
      reject(name, `${conflict}; to overload it, add __attribute__((overloadable))`, previous);
    }
    const plain = {
      kernel: false,
      isStatic: false,
      isInline: false,
      alwaysInline: false,
      launchAttributes: new Set<string>(),
    };
    declared = { kind: "function", name: name.text, type, at: name, overloadable, ...plain };
    overloads.push(declared);
    for (const other of overloads) other.overloadable ||= overloads.length > 1;
  }
  declared.kernel ||= storage.includes("kernel");
  declared.isStatic ||= storage.includes("static");
  declared.isInline ||= storage.includes("inline") || storage.includes("forceinline");
  declared.alwaysInline ||= !!attributes.alwaysInline || storage.includes("forceinline");
  declared.requiredLocalSize = attributes.requiredLocalSize ?? declared.requiredLocalSize;
  declared.badSubGroupSize ??= attributes.badSubGroupSize;
  declared.requiredSubGroupSize = attributes.requiredSubGroupSize ?? declared.requiredSubGroupSize;
  for (const text of attributes.launch ?? []) declared.launchAttributes.add(text);
  const entity = { kind: "functions", at: earlier?.at ?? name, overloads } as const;
  for (const scope of [unit.fileScope, unit.scope]) scope.names.set(name.text, entity);
  if (declared.kernel) checkKernel(unit, name, found, overloads);
  return declared;
}

const hasPointerMember = memberSearch(({ type }) => innermost(type).kind === "pointer");

function checkKernel(unit: Unit, name: Token, found: Declarator, overloads: readonly CFunction[]): void {
  const { reporter } = unit;
  const { result } = found.declared.type as FunctionType;
  if (result.kind !== "void") reporter.error(name, "kernel must have void return type; write the result to a buffer");
  if (name.text === "main") reporter.error(name, "kernel cannot be called 'main'");
  if (overloads.filter(({ kernel }) => kernel).length > 1) reporter.error(name, `two kernels are named '${name.text}'`);
  for (const param of found.prototype?.params ?? []) {
    const { at, type } = param;
    param.origin = "outside";
    const fault = kernelParameterFault(type);
    if (fault) reporter.error(at, fault);
    if (hasPointerMember(type)) {
      reporter.advise(at, `the host cannot set the pointers in ${quoted(type)}; pass each buffer as its own argument`);
    } else checkSharedLayout(unit, type, at);
  }
}

function kernelParameterFault(type: CType): string | undefined {
  if (type.kind === "pointer" && type.target.kind === "pointer") {
    return "kernel parameter cannot be declared as a pointer to a pointer; store offsets into a buffer";
  }
  if (type.kind === "pointer" && (type.space === "private" || type.space === "generic")) {
    return "pointer arguments to kernel functions must reside in '__global', '__constant' or '__local' address space";
  }
  if (type !== EVENT && type !== C_BOOL) return undefined;
  return `${quoted(type)} cannot be used as the type of a kernel parameter${type === C_BOOL ? "; use 'int'" : ""}`;
}

export function defineFunction(unit: Unit, declared: CFunction, name: Token, prototype: Prototype | undefined): void {
  const { result } = declared.type;
  if (unit.function) reject(unit.token, "function definition is not allowed here; is a '}' missing before it?");
  if (declared.definition) {
    reject(name, `redefinition of '${name.text}'`, { at: declared.at, message: "previous definition is here" });
  }
  if (result.kind !== "void" && !isComplete(result)) {
    reject(name, `incomplete result type ${quoted(result)} in function definition`);
  }
  const { params, scope } = prototype ?? reject(name, "a function definition must list its parameters");
  for (const { type, at } of params) if (!isComplete(type)) reject(at, `variable has incomplete type ${quoted(type)}`);
  declared.at = name;
  unit.functions.push(declared);
  const define = (): void => unit.scoped(() => functionBody(unit, declared, params), scope);
  if (unit.dialect.library) declared.define = define;
  else define();
}
