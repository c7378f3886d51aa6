// The built-ins that the catalogue cannot describe: clang's own, and those that keep the type a pointer points to.

import { GLOBAL_MEM_FENCE, LOCAL_MEM_FENCE } from "../../memory-orders.js";
import { isBuiltin } from "../builtins/signatures.js";
import { quoted, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { Expr, ExprOf } from "../tree.js";
import { C_BOOL, C_VOID, DOUBLE, FLOAT, INT, isInteger, numeric, type PointerType, pointer, UINT } from "../types.js";
import type { Unit } from "../unit.js";
import { assignable } from "./casts.js";
import { constantOf } from "./constants.js";
import { convert } from "./conversions.js";

interface Call {
  readonly unit: Unit;
  readonly at: Token;
  readonly args: readonly Expr[];
  /** What the groups of the name's pattern matched. */
  readonly parts: readonly string[];
}

interface Special {
  readonly name: RegExp;
  /** Any number, if absent. */
  readonly count?: number;
  check(call: Call): Expr;
}

const PREFIX = "__builtin_";

const SPECIALS: readonly Special[] = [
  { name: /^__builtin_(inf|huge_val|nan)(f?)$/, check: specialValue },
  { name: /^__builtin_(expect|expect_with_probability|unpredictable|assume_aligned)$/, check: firstArgument },
  { name: /^__builtin_(assume|unreachable|prefetch)$/, check: ({ at }) => convert(constantOf(INT, 0, at), C_VOID) },
  {
    name: /^__builtin_constant_p$/,
    count: 1,
    check: ({ at, args }) => constantOf(INT, Number(args[0].kind === "constant"), at),
  },
  { name: /^__builtin_(memcpy|memmove|memset)(?:_inline)?$/, count: 3, check: bytesCall },
  { name: /^__builtin_()(add|sub|mul)()_overflow$/, count: 3, check: overflowCall },
  { name: /^__builtin_([su])(add|sub|mul)(l{0,2})_overflow$/, count: 3, check: overflowCall },
  { name: /^to_(global|local|private)$/, count: 1, check: (call) => narrowed(call, call.parts[0]) },
  { name: /^get_fence$/, count: 1, check: fenceFor },
];

/** Gives nothing if no such built-in has the name. */
export function callSpecial(unit: Unit, at: Token, args: readonly Expr[]): Expr | undefined {
  const special = SPECIALS.find(({ name }) => name.test(at.text));
  if (!special) return undefined;
  const { name, count = args.length, check } = special;
  if (args.length !== count)
    reject(at, `'${at.text}' takes ${count} argument${count > 1 ? "s" : ""}, not ${args.length}`);
  return check({ unit, at, args, parts: name.exec(at.text)?.slice(1) ?? [] });
}

/** The OpenCL function that a name such as `__builtin_fabs` or `__builtin_fabsf` stands for. */
export function unprefixed(name: string): string | undefined {
  const plain = name.slice(PREFIX.length);
  return [plain, plain.replace(/f$/, "")].find(isBuiltin);
}

export const isClangBuiltin = (name: string): boolean =>
  isBuiltin(name) || SPECIALS.some((special) => special.name.test(name)) || !!unprefixed(name);

function specialValue({ unit, at, parts: [which, single] }: Call): Expr {
  const constant = constantOf(single ? FLOAT : DOUBLE, which === "nan" ? Number.NaN : Number.POSITIVE_INFINITY, at);
  return { ...constant, weak: !single && unit.dialect.literals !== "double" };
}

function firstArgument({ at, args }: Call): Expr {
  return args[0] ?? reject(at, `'${at.text}' needs an argument`);
}

function pointerArgument({ at }: Call, arg: Expr, use: "read" | "written"): PointerType {
  const { type } = arg;
  if (type.kind !== "pointer") reject(arg.at, `'${at.text}' needs a pointer here, not ${quoted(type)}`);
  if (use === "written" && type.space === "constant") reject(arg.at, `'${at.text}' cannot write to ${quoted(type)}`);
  return type;
}

function bytesCall(call: Call): Expr {
  const { unit, at, args, parts } = call;
  const fn = parts[0] as ExprOf<"bytes">["fn"];
  const [target, given, bytes] = args;
  const { space } = pointerArgument(call, target, "written");
  if (fn !== "memset") pointerArgument(call, given, "read");
  const source = fn === "memset" ? assignable(unit, given, numeric("uchar"), "passing") : given;
  const count = assignable(unit, bytes, UINT, "passing");
  return { kind: "bytes", type: pointer(C_VOID, space), at, fn, target, source, count };
}

function overflowCall(call: Call): Expr {
  const { unit, at, args, parts } = call;
  const [sign, op, length] = parts;
  const [left, right, given] = args;
  const pointed = pointerArgument(call, given, "written");
  const named = sign && numeric(`${sign === "u" ? "u" : ""}${length ? "long" : "int"}`);
  const operands = [left, right].map((arg) => (named ? assignable(unit, arg, named, "passing") : arg));
  const target = named ? assignable(unit, given, pointer(named, pointed.space, pointed), "passing") : given;
  const result = named || pointed.target;
  if (!operands.every(({ type }) => isInteger(type)) || !isInteger(result) || result === C_BOOL) {
    reject(at, `'${at.text}' takes two integers, and a pointer to an integer for the result`);
  }
  return { kind: "overflow", type: C_BOOL, at, op: op as ExprOf<"overflow">["op"], operands, target };
}

function narrowed(call: Call, space: string): Expr {
  const { at, args } = call;
  const type = pointerArgument(call, args[0], "read");
  const generic = convert(args[0], { ...type, space: "generic" });
  return { kind: "narrow", type: { ...type, space: space as PointerType["space"] }, at, pointer: generic };
}

function fenceFor(call: Call): Expr {
  const [whenTrue, whenFalse] = [LOCAL_MEM_FENCE, GLOBAL_MEM_FENCE].map((flag) => constantOf(UINT, flag, call.at));
  return { kind: "conditional", type: UINT, at: call.at, condition: narrowed(call, "local"), whenTrue, whenFalse };
}
