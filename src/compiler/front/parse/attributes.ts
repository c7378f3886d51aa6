// `__attribute__((...))`, `_Alignas` and pragmas.

import type { Triple } from "../../program.js";
import { suggestion } from "../diagnostics.js";
import { lex } from "../preprocess/lexer.js";
import { reject } from "../rejection.js";
import { type Token, tokenAt } from "../token.js";
import { alignOf } from "../types.js";
import { Unit } from "../unit.js";
import { typeName } from "./declarators.js";
import { integerConstant } from "./expressions.js";
import { KEYWORDS } from "./keywords.js";
import { startsType } from "./specifiers.js";

export interface Attributes {
  aligned?: number;
  packed?: boolean;
  overloadable?: boolean;
  alwaysInline?: boolean;
  requiredLocalSize?: Triple;
  unroll?: number;
  /** `ext_vector_type` */
  lanes?: number;
}

/** Hints that cannot change what a program computes. */
const HINTS = (
  "work_group_size_hint vec_type_hint endian nosvm unused used const pure noinline noreturn nothrow convergent " +
  "noduplicate deprecated fallthrough visibility weak warn_unused_result nonnull may_alias flatten hot cold " +
  "optnone format annotate artificial gnu_inline nodebug internal_linkage max_constant_size"
).split(" ");
const VENDOR_HINT = /^(intel|amdgpu|xcl|qcom)_/;
const MEANINGFUL = ["aligned", "packed", "overloadable", "always_inline", "reqd_work_group_size", "opencl_unroll_hint"];
/** That of `long16`, the widest type. */
const WIDEST_ALIGNMENT = 128;

/** Reads any attributes that stand here into `found`. */
export function attributes(unit: Unit, found: Attributes): Attributes {
  while (KEYWORDS.get(unit.token.text)?.role === "attribute") {
    unit.enter();
    if (unit.next().text === "_Alignas") alignment(unit, found);
    else {
      const openers = [unit.expect("("), unit.expect("(")];
      do if (unit.token.kind === "identifier") attribute(unit, found);
      while (unit.accept(","));
      for (const opener of openers.reverse()) unit.expect(")", opener);
    }
    unit.leave();
  }
  return found;
}

function attribute(unit: Unit, found: Attributes): void {
  const at = unit.next();
  const name = at.text.replace(/^__(.+)__$/, "$1");
  if (name === "aligned") alignment(unit, found);
  else if (name === "packed") found.packed = true;
  else if (name === "overloadable") found.overloadable = true;
  else if (name === "always_inline") found.alwaysInline = true;
  else if (name === "opencl_unroll_hint") found.unroll = unit.is("(") ? positiveIntegers(unit, at, 1)[0] : 0;
  else if (name === "ext_vector_type") found.lanes = positiveIntegers(unit, at, 1)[0];
  else if (name === "reqd_work_group_size") {
    const [x, y, z] = positiveIntegers(unit, at, 3);
    found.requiredLocalSize = [x, y, z];
  } else if (name === "vector_size" || name === "mode" || name === "address_space" || name === "cleanup") {
    reject(at, `the attribute '${name}' is not supported`);
  } else {
    if (!HINTS.includes(name) && !VENDOR_HINT.test(name)) {
      unit.reporter.warning(at, `unknown attribute '${name}' ignored${suggestion(name, [...MEANINGFUL, ...HINTS])}`);
    }
    for (let depth = 0; (depth || unit.is("(")) && !unit.atEnd; unit.next()) {
      depth += Number(unit.is("(")) - Number(unit.is(")"));
    }
  }
}

function positiveIntegers(unit: Unit, name: Token, count: number): number[] {
  const opener = unit.expect("(");
  const values: number[] = [];
  do values.push(integerConstant(unit, `the argument of '${name.text}'`));
  while (unit.accept(","));
  unit.expect(")", opener);
  if (values.length !== count || values.some((value) => value < 1 || value >= 2 ** 32)) {
    reject(name, `'${name.text}' requires ${count === 1 ? "one positive integer" : "three positive integers"}`);
  }
  return values;
}

function alignment(unit: Unit, found: Attributes): void {
  const opener = unit.token;
  let bytes = WIDEST_ALIGNMENT;
  if (unit.accept("(")) {
    bytes = startsType(unit, unit.token) ? alignOf(typeName(unit).type) : integerConstant(unit, "the alignment");
    unit.expect(")", opener);
  }
  if (bytes < 1 || bytes > 2 ** 16 || bytes & (bytes - 1)) {
    reject(opener, "requested alignment is not a power of 2 up to 65536");
  }
  found.aligned = Math.max(found.aligned ?? 1, bytes);
}

/** Obeys the pragmas before the present token. Gives the unroll count that they ask for, as the IR has it. */
export function pragmas(unit: Unit): number | undefined {
  let unroll: number | undefined;
  for (const pragma of unit.takePragmas() ?? []) {
    const [name, ...words] = pragma.text.split(" ");
    if (name === "nounroll") unroll = 1;
    else if (name === "unroll") unroll = words.length ? unrollCount(unit, pragma, words.join(" ")) : 0;
    else if (name === "pack") pack(unit, words);
    else if (words[0] === "FP_CONTRACT") unit.contracts = words[1] !== "OFF";
  }
  return unroll;
}

function unrollCount(unit: Unit, pragma: Token, text: string): number | undefined {
  const tokens = [...lex(text).map((token) => tokenAt(pragma, token.kind, token.text)), tokenAt(pragma, "end", "")];
  const inner = new Unit(tokens, unit.reporter, unit.dialect, unit.scope);
  // clang reads a count of 0 as 1.
  return inner.recover(() => Math.max(1, Math.min(2 ** 30, integerConstant(inner, "the count of '#pragma unroll'"))));
}

function pack({ packing }: Unit, words: readonly string[]): void {
  const bytes = words.map(Number).find((value) => [1, 2, 4, 8, 16].includes(value));
  if (words.includes("push")) packing.push(packing[packing.length - 1]);
  else if (words.includes("pop")) packing.length = Math.max(1, packing.length - 1);
  else packing[packing.length - 1] = Number.POSITIVE_INFINITY;
  if (bytes) packing[packing.length - 1] = bytes;
}
