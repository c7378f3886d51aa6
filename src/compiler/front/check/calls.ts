// Calls: to the program's functions, with overloading, and to built-ins.

import { foldBitcast } from "../../ir/scalars.js";
import { entry } from "../../maps.js";
import { builtinNames, isBuiltin, resolveBuiltin } from "../builtins/signatures.js";
import { suggestion } from "../diagnostics.js";
import { quoted, reject } from "../rejection.js";
import { type Token, tokenAt } from "../token.js";
import type { CFunction, Expr } from "../tree.js";
import {
  C_VOID,
  type CType,
  DOUBLE,
  FLOAT,
  isComplete,
  isFloating,
  isInteger,
  type NumericType,
  pointer,
  spell,
  ULONG,
} from "../types.js";
import type { Unit } from "../unit.js";
import { assignable, distance } from "./casts.js";
import { callSpecial, unprefixed } from "./clang-builtins.js";
import { constantOf, isNull } from "./constants.js";
import { convert, isWeak, promoted, settle } from "./conversions.js";
import { printf } from "./printf.js";
import { givesSize } from "./size-type.js";
import { checkPassedSize } from "./size-warnings.js";
import { callNeedsDouble, isExactFloat, preciseOf, withPrecise } from "./unsuffixed.js";

/** The casts whose result has room for more of an unsuffixed literal than a `float` holds. */
const WHOLE_DOUBLE_CASTS = /^(convert_u?(int|long)|as_(u?long|u?int2)$)/;

const TO_INTEGER = /^convert_u?(char|short|int|long)/;

const MAX_CANDIDATES_SHOWN = 4;

export const isCallable = (name: string): boolean => name === "printf" || isBuiltin(name);

export function undeclared(unit: Unit, name: Token): never {
  const names = [...unit.scope.visible((entity) => entity.kind !== "invalid"), "printf", ...builtinNames()];
  return reject(name, `use of undeclared identifier '${name.text}'${suggestion(name.text, names)}`);
}

/** The arguments are values. `overloads` are the program's functions of this name. */
export function call(unit: Unit, name: Token, overloads: readonly CFunction[], args: readonly Expr[]): Expr {
  const builtin = isCallable(name.text);
  if (!overloads.length || (builtin && unit.dialect.library)) return callBuiltin(unit, name, args);
  const [first] = overloads;
  if (!first.overloadable && !builtin) return callFunction(unit, name, first, args);
  const settled = args.map(settle);
  const types = settled.map(({ type }) => type);
  const { viable, best } = rankOverloads(overloads, settled);
  const builtinFits = (): boolean =>
    name.text === "printf" || !("error" in resolveBuiltin(name.text, types, unit.dialect));
  if (builtin && !(best && hidesBuiltin(best)) && builtinFits()) return callBuiltin(unit, name, args);
  if (best || !first.overloadable) return callFunction(unit, name, best?.callee ?? first, args);
  const written = `'${name.text}(${types.map((type) => spell(type)).join(", ")})'`;
  const listed = viable.length ? viable.map(({ callee }) => callee) : overloads;
  return reject(
    name,
    viable.length ? `call to ${written} is ambiguous` : `no matching function for call to ${written}`,
    ...listed
      .slice(0, MAX_CANDIDATES_SHOWN)
      .map(({ at, type }) => ({ at, message: `candidate function ${quoted(type)}` })),
  );
}

interface Candidate {
  readonly callee: CFunction;
  /** Of each argument from its parameter. */
  readonly distances: readonly number[];
}

/** The best candidate is the only one that no other beats on any argument. */
function rankOverloads(
  overloads: readonly CFunction[],
  args: readonly Expr[],
): { viable: Candidate[]; best?: Candidate } {
  const viable = overloads
    .filter(({ type }) => type.params.length === args.length)
    .map((callee) => ({ callee, distances: callee.type.params.map((param, i) => distance(args[i], param)) }))
    .filter(({ distances }) => distances.every(Number.isFinite));
  const unbeaten = viable.filter((one) =>
    viable.every((other) => one.distances.every((steps, i) => steps <= other.distances[i])),
  );
  return { viable, best: unbeaten.length === 1 ? unbeaten[0] : undefined };
}

/**
 * A plain function replaces the built-in of its name wherever it can be called, and an overload only where it fits
 * exactly. An overload that is only declared, as in a copy of a driver's header, is the built-in itself.
 */
const hidesBuiltin = ({ callee, distances }: Candidate): boolean =>
  !callee.overloadable || (!!callee.definition && distances.every((steps) => steps < 2));

function callFunction(unit: Unit, at: Token, callee: CFunction, given: readonly Expr[]): Expr {
  const { params, result } = callee.type;
  if (given.length !== params.length) {
    const amount = given.length < params.length ? "few" : "many";
    reject(at, `too ${amount} arguments to function call, expected ${params.length}, have ${given.length}`, {
      at: callee.at,
      message: `'${callee.name}' declared here`,
    });
  }
  if (result.kind !== "void" && !isComplete(result)) {
    reject(at, `calling '${callee.name}' with incomplete return type ${quoted(result)}`);
  }
  if (unit.function && !unit.unevaluated) entry(unit.function.definition.calls, callee, () => at);
  const args = given.map((arg, i) => assignable(unit, arg, params[i], "passing"));
  for (const arg of args.filter((_, i) => callee.type.sizeParams[i])) {
    checkPassedSize(unit, `this argument of '${callee.name}'`, arg);
  }
  return { kind: "call", type: result, at, callee, args };
}

/** The type that an argument counts as, where that is not its own. */
function typeForOverloading(unit: Unit, name: string, arg: Expr, index: number): CType {
  // Without the extension's overloads a sum of bytes is an `int`, and programs in OpenCL C 1.2 may count on that.
  const promotes = !unit.isModern && !unit.extendsSubGroupTypes && /^sub_group_(reduce|scan)_/.test(name);
  if (promotes && arg.type.kind === "numeric" && isInteger(arg.type)) return promoted(arg.type);
  if (arg.wide && /^convert_u?long/.test(name)) return ULONG;
  if (isWeak(arg)) return WHOLE_DOUBLE_CASTS.test(name) ? DOUBLE : FLOAT;
  return name === "wait_group_events" && index === 1 && isNull(arg) ? pointer(C_VOID, "private") : arg.type;
}

const withLongAddresses = (name: string): string =>
  name.replace(/^(as|convert)_(size_t|uintptr_t)/, "$1_ulong").replace(/^(as|convert)_(ptrdiff_t|intptr_t)/, "$1_long");

function callBuiltin(unit: Unit, at: Token, given: readonly Expr[]): Expr {
  const name = at.text;
  if (TO_INTEGER.test(name) && !given.every(isExactFloat)) return callAsGiven(unit, at, given.map(preciseOf));
  const result = callAsGiven(unit, at, given);
  // These say that they give a `float`, or take nothing else.
  if (/^(convert|as|native|half)_|^__builtin_\w+f$/.test(name)) return result;
  const inDouble = (...args: Expr[]): Expr => callAsGiven(unit, at, args);
  return withPrecise(result, given, callNeedsDouble(name, given) ? inDouble : undefined);
}

function callAsGiven(unit: Unit, at: Token, given: readonly Expr[]): Expr {
  const name = unit.hasLongAddresses ? withLongAddresses(at.text) : at.text;
  if (name === "printf") return printf(unit, at, given);
  const special = callSpecial(unit, at, given);
  if (special) return special;
  if (name.startsWith("__builtin_") && !isBuiltin(name)) return callUnprefixed(unit, at, given);
  if (!isBuiltin(name) && !unit.dialect.library) undeclared(unit, at);
  const found = resolveBuiltin(
    name,
    given.map((arg, i) => typeForOverloading(unit, name, arg, i)),
    unit.dialect,
  );
  if ("error" in found) reject(at, found.error);
  const args = given.map((arg, i) => assignable(unit, arg, found.params[i], "passing"));
  const { result: type, signature, barrier } = found;
  const [first] = args;
  if (name.startsWith("as_") && first.kind === "constant" && first.values.length === 1) {
    const [from, to] = [first.type, type] as NumericType[];
    const value = to.lanes === 1 ? foldBitcast(from.ir, to.ir, first.values[0]) : undefined;
    if (value !== undefined) return constantOf(type, value, at);
  }
  if (unit.function && found.usesGroups) unit.function.definition.usesGroups = true;
  const result: Expr = { kind: "builtin", type, at, name, signature, args, barrier };
  return unit.hasLongAddresses && givesSize(name) ? convert(result, ULONG) : result;
}

/** `__builtin_fabs` is OpenCL's `fabs`, and `__builtin_fabsf` the same on `float`. */
function callUnprefixed(unit: Unit, at: Token, args: readonly Expr[]): Expr {
  const name = unprefixed(at.text) ?? undeclared(unit, at);
  const single = !at.text.endsWith(name);
  const converted = args.map((arg) => (single && isFloating(arg.type) ? assignable(unit, arg, FLOAT, "passing") : arg));
  return callBuiltin(unit, tokenAt(at, "identifier", name), converted);
}
