// Calls: to the program's functions, with overloading, and to built-ins.

import { foldBitcast } from "../../ir/scalars.js";
import { builtinNames, isBuiltin, resolveBuiltin } from "../builtins/signatures.js";
import { suggestion } from "../diagnostics.js";
import { quoted, reject } from "../rejection.js";
import { type Token, tokenAt } from "../token.js";
import type { CFunction, Expr } from "../tree.js";
import { C_VOID, DOUBLE, FLOAT, INT, isComplete, isFloating, type NumericType, numeric, spell } from "../types.js";
import type { Unit } from "../unit.js";
import { constantOf } from "./constants.js";
import { assignable, convert, distance, isWeak, settle } from "./conversions.js";
import { printf } from "./printf.js";

/** clang's built-ins that stand for constants. */
const CONSTANTS = /^__builtin_(inf|huge_val|nan)(f?)$/;
const NO_EFFECT = ["__builtin_assume", "__builtin_unreachable", "__builtin_prefetch"];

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
  const candidates = overloads
    .filter(({ type }) => type.params.length === args.length)
    .map((callee) => ({ callee, distances: callee.type.params.map((param, i) => distance(settled[i], param)) }))
    .filter(({ distances }) => distances.every(Number.isFinite));
  const best = candidates.filter((one) =>
    candidates.every((other) => one.distances.every((steps, i) => steps <= other.distances[i])),
  );
  if (builtin) {
    // An overload adds to a built-in, and a plain function replaces it wherever it can be called.
    // One that is only declared, as in a copy of a driver's header, is the built-in itself.
    const own = best.length === 1 && !!best[0].callee.definition;
    const wins = best.length === 1 && (!first.overloadable || (own && best[0].distances.every((steps) => steps <= 1)));
    const types = settled.map(({ type }) => type);
    if (!wins && (name.text === "printf" || !("error" in resolveBuiltin(name.text, types, unit.dialect)))) {
      return callBuiltin(unit, name, args);
    }
  }
  if (best.length === 1 || !first.overloadable) return callFunction(unit, name, best[0]?.callee ?? first, args);
  const written = `'${name.text}(${settled.map(({ type }) => spell(type)).join(", ")})'`;
  const listed = candidates.length ? candidates.map(({ callee }) => callee) : overloads;
  return reject(
    name,
    candidates.length ? `call to ${written} is ambiguous` : `no matching function for call to ${written}`,
    ...listed.slice(0, 4).map(({ at, type }) => ({ at, message: `candidate function ${quoted(type)}` })),
  );
}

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
  const calls = unit.function?.definition.calls;
  if (calls && !calls.has(callee) && !unit.unevaluated) calls.set(callee, at);
  const args = given.map((arg, i) => assignable(unit, arg, params[i], "passing"));
  return { kind: "call", type: result, at, callee, args };
}

function callBuiltin(unit: Unit, at: Token, given: readonly Expr[]): Expr {
  const name = at.text;
  if (name === "printf") return printf(unit, at, given);
  if (name.startsWith("__builtin_") && !isBuiltin(name)) return callCompilerBuiltin(unit, at, given);
  if (!isBuiltin(name) && !unit.dialect.library) undeclared(unit, at);
  const types = given.map((arg) => (isWeak(arg) ? FLOAT : arg.type));
  const found = resolveBuiltin(name, types, unit.dialect);
  if ("error" in found) reject(at, found.error);
  const args = given.map((arg, i) => {
    const param = found.params[i];
    // Built-ins' pointer parameters take any qualifiers.
    const same = param.kind === "pointer" && arg.type.kind === "pointer" && param.space === arg.type.space;
    return same ? convert(arg, param) : assignable(unit, arg, param, "passing");
  });
  const { result: type, signature, barrier } = found;
  const [first] = args;
  if (name.startsWith("as_") && first.kind === "constant" && first.values.length === 1) {
    const [from, to] = [first.type, type] as NumericType[];
    const value = to.lanes === 1 ? foldBitcast(from.ir, to.ir, first.values[0]) : undefined;
    if (value !== undefined) return constantOf(type, value, at);
  }
  if (unit.function && found.usesGroups) unit.function.definition.usesGroups = true;
  return { kind: "builtin", type, at, name, signature, args, barrier };
}

function callCompilerBuiltin(unit: Unit, at: Token, args: readonly Expr[]): Expr {
  const match = CONSTANTS.exec(at.text);
  if (match) {
    const value = match[1] === "nan" ? Number.NaN : Number.POSITIVE_INFINITY;
    return {
      ...constantOf(match[2] ? FLOAT : DOUBLE, value, at),
      weak: !match[2] && unit.dialect.literals !== "double",
    };
  }
  if (at.text === "__builtin_expect" && args.length === 2) return args[0];
  if (at.text === "__builtin_constant_p" && args.length === 1)
    return constantOf(INT, Number(args[0].kind === "constant"), at);
  if (NO_EFFECT.includes(at.text)) return convert(constantOf(INT, 0, at), C_VOID);
  // `__builtin_clz`, `__builtin_fabsf` and their like are OpenCL's functions on a fixed type.
  const [, counted, long] = /^__builtin_(clz|popcount)(l?)l?$/.exec(at.text) ?? [];
  const plain = at.text.slice("__builtin_".length);
  const single = !isBuiltin(plain) && plain.endsWith("f");
  const name = counted ?? (single ? plain.slice(0, -1) : plain);
  if (!isBuiltin(name)) undeclared(unit, at);
  const fixed = counted ? numeric(long ? "ulong" : "uint") : single && FLOAT;
  const converted = args.map((arg) =>
    fixed && (counted || isFloating(arg.type)) ? assignable(unit, arg, fixed, "passing") : arg,
  );
  const result = callBuiltin(unit, tokenAt(at, "identifier", name), converted);
  return counted ? convert(result, INT) : result;
}
