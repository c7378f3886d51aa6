// The specifiers that start with `struct`, `union` or `enum`, and the lists of enums.

import { constantOf, integerValue } from "../check/constants.js";
import { convert, rvalue } from "../check/conversions.js";
import { quoted, reject } from "../rejection.js";
import type { Tag } from "../scope.js";
import type { Token } from "../token.js";
import type { Constant, Entity } from "../tree.js";
import {
  type CType,
  holds,
  INT,
  isRecord,
  LONG,
  type NumericType,
  numeric,
  type Qualified,
  type ScalarName,
  sizeOf,
  UINT,
  ULONG,
} from "../types.js";
import type { Unit } from "../unit.js";
import { type Attributes, attributes } from "./attributes.js";
import { typeName } from "./declarators.js";
import { conditionalExpression } from "./expressions.js";
import { identifier } from "./keywords.js";
import { defineRecord, UNNAMED } from "./records.js";

export function taggedType(unit: Unit): Qualified {
  const keyword = unit.next();
  const kind = keyword.text as Tag["kind"];
  const written = attributes(unit, {});
  const name = unit.is("{") || unit.is(":") ? undefined : identifier(unit);
  const visible = name && unit.scope.findTag(name.text);
  // `_Generic` has colons after types too.
  const fixed = kind === "enum" && !visible?.defined && unit.accept(":") ? typeName(unit).type : undefined;
  const declares = unit.is("{") || unit.is(";");
  const tag = tagFor(unit, kind, name, declares);
  const at = name ?? keyword;
  if (declares && !tag.defined) Object.assign(tag.layout, written);
  if (unit.is("{")) define(unit, tag, at, fixed);
  else if (!declares && !tag.defined) {
    if (kind === "enum" && (unit.function || !name)) reject(at, `'enum ${at.text}' is not defined; ${LIST_FIRST}`);
    tag.usedEarly = true;
  }
  return { type: tag.type, align: kind === "enum" ? tag.layout.aligned : undefined };
}

const LIST_FIRST = "put its list of values before its first use";

/** A specifier that `declares` its tag hides any tag of an outer scope. */
function tagFor({ scope }: Unit, kind: Tag["kind"], name: Token | undefined, declares: boolean): Tag {
  const earlier = name && (declares ? scope.tags.get(name.text) : scope.findTag(name.text));
  if (earlier?.kind === kind) return earlier;
  if (earlier) reject(name, `use of '${name.text}' with tag type that does not match previous declaration`);
  const type = kind === "enum" ? UINT : { kind, name: `${kind} ${name?.text ?? UNNAMED}`, size: 0, align: 1 };
  const tag = { kind, type, layout: {} };
  if (name) scope.tags.set(name.text, tag);
  return tag;
}

function define(unit: Unit, tag: Tag, at: Token, fixed: CType | undefined): void {
  if (tag.defined) reject(at, `redefinition of '${tag.kind} ${at.text}'`);
  tag.defined = true;
  if (isRecord(tag.type)) defineRecord(unit, tag.type, tag.layout, at);
  else {
    tag.type = enumerators(unit, tag.layout, fixed);
    if (tag.usedEarly && tag.type !== UINT) reject(at, `'enum ${at.text}' was taken to be 'uint'; ${LIST_FIRST}`);
  }
}

const ENUM_TYPES: readonly ScalarName[] = ["uchar", "char", "ushort", "short", "uint", "int", "ulong", "long"];

/** Declares the constants, and gives the enum's type: as in clang, unsigned unless a value is negative. */
function enumerators(unit: Unit, layout: Attributes, fixed: CType | undefined): NumericType {
  const opener = unit.expect("{");
  const declared: Extract<Entity, { kind: "enumerator" }>[] = [];
  let candidates = ENUM_TYPES.map((name) => numeric(name)).filter((type) => !fixed || type === fixed);
  let value = 0n;
  do {
    const name = identifier(unit);
    attributes(unit, {});
    if (unit.accept("=")) value = BigInt(integerValue(rvalue(conditionalExpression(unit)), "an enumerator's value"));
    candidates = candidates.filter((type) => holds(type, value));
    if (!candidates.length) reject(name, `no ${fixed ? quoted(fixed) : "integer type"} can hold the enum's values`);
    const type = fixed ?? [INT, UINT, LONG].find((candidate) => holds(candidate, value)) ?? ULONG;
    declared.push({ kind: "enumerator", at: name, value: constantOf(type, value++, name) });
    unit.declare(name, declared[declared.length - 1]);
  } while (unit.accept(",") && !unit.is("}"));
  unit.expect("}", opener);
  const { packed } = attributes(unit, layout);
  const type = candidates.find((candidate) => packed || fixed || sizeOf(candidate) >= 4) as NumericType;
  // From here on, a constant that is too large for an `int` has the enum's type.
  for (const entity of declared) if (entity.value.type !== INT) entity.value = convert(entity.value, type) as Constant;
  return type;
}
