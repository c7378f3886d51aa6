// Structs, unions and enums, and the layout of their members.

import { LIMITS } from "../../limits.js";
import { constantOf, integerValue } from "../check/constants.js";
import { rvalue } from "../check/conversions.js";
import { memberPaths } from "../check/places.js";
import { quoted, reject } from "../rejection.js";
import type { Token } from "../token.js";
import {
  alignOf,
  type CType,
  INT,
  isComplete,
  isRecord,
  isSignedInteger,
  type Member,
  type NumericType,
  numeric,
  type Qualified,
  type RecordType,
  sizeOf,
  UINT,
} from "../types.js";
import type { Unit } from "../unit.js";
import { type Attributes, attributes, pragmas } from "./attributes.js";
import { staticAssertion } from "./declarations.js";
import { checkDepth, declarator, innermost, typeName } from "./declarators.js";
import { conditionalExpression } from "./expressions.js";
import { identifier } from "./keywords.js";
import { specifiers } from "./specifiers.js";

interface Field {
  readonly name: string;
  readonly at: Token;
  readonly declared: Qualified;
  readonly attributes: Attributes;
}

export const UNNAMED = "(unnamed)";

const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;

/** Reads a specifier that starts with `struct`, `union` or `enum`. */
export function taggedType(unit: Unit): CType {
  const keyword = unit.next();
  const kind = keyword.text as "struct" | "union" | "enum";
  const found = attributes(unit, {});
  const tag = unit.is("{") || unit.is(":") ? undefined : identifier(unit);
  // `_Generic` has colons after types too.
  const fixed = kind === "enum" && !(tag && unit.scope.findTag(tag.text)) && unit.accept(":") && typeName(unit).type;
  const defines = unit.is("{");
  const { scope } = unit;
  let type = tag && (defines || unit.is(";") ? scope.tags.get(tag.text) : scope.findTag(tag.text));
  if (tag && type) {
    if (kind !== (type.kind === "numeric" ? "enum" : type.kind)) {
      reject(tag, `use of '${tag.text}' with tag type that does not match previous declaration`);
    }
    if (!defines) return type;
    if (isComplete(type)) reject(tag, `redefinition of '${kind} ${tag.text}'`);
  }
  if (kind !== "enum") type ??= { kind, name: `${kind} ${tag?.text ?? UNNAMED}`, size: 0, align: 1 };
  else if (defines) type = enumerators(unit, found, fixed || undefined);
  else return reject(tag ?? keyword, `'enum ${tag?.text}' is not defined; put its list of values before this use`);
  if (tag) scope.tags.set(tag.text, type);
  if (defines && isRecord(type)) {
    const fields = fieldList(unit);
    if (type.members) reject(tag ?? keyword, `nested redefinition of ${quoted(type)}`);
    layOut(type, fields, attributes(unit, found), unit.packing[unit.packing.length - 1]);
    if (type.size > LIMITS.typeBytes)
      reject(keyword, `${quoted(type)} is larger than the limit of ${LIMITS.typeBytes} bytes`);
    checkDepth(type, keyword);
  }
  return type;
}

function fieldList(unit: Unit): Field[] {
  const opener = unit.expect("{");
  const fields: Field[] = [];
  const names = new Set<string>();
  const add = (field: Field): void => {
    for (const name of field.name ? [field.name] : memberPaths(field.declared.type as RecordType).keys()) {
      if (names.has(name)) reject(field.at, `duplicate member '${name}'`);
      names.add(name);
    }
    const last = fields.at(-1);
    if (last && !isComplete(last.declared.type))
      reject(last.at, `flexible array member '${last.name}' is not at the end`);
    fields.push(field);
  };
  for (pragmas(unit); !unit.is("}") && !unit.atEnd; pragmas(unit)) {
    if (!unit.accept(";")) unit.recover(() => staticAssertion(unit) || fieldDeclaration(unit, add));
  }
  unit.expect("}", opener);
  return fields;
}

function fieldDeclaration(unit: Unit, add: (field: Field) => void): void {
  const at = unit.token;
  const shared = specifiers(unit);
  const { base, storage } = shared;
  if (storage.length) reject(at, `a member cannot be '${storage[0]}'`);
  if (!unit.is(";")) {
    do {
      const { name, declared, attributes: own } = declarator(unit, shared, unit.is(":") ? "optional" : "required");
      if (unit.is(":") || !name) reject(unit.token, "bit-fields are not supported in OpenCL C; use shifts and masks");
      const { type, space } = declared;
      const { kind } = innermost(type);
      if (kind === "image" || kind === "sampler" || kind === "event" || kind === "function") {
        reject(name, `the type ${quoted(type)} cannot be used to declare a structure or union field`);
      }
      if (!isComplete(type) && type.kind !== "array") reject(name, `field has incomplete type ${quoted(type)}`);
      if (space && space !== "private") reject(name, "field may not be qualified with an address space");
      add({ name: name.text, at: name, declared, attributes: own });
    } while (unit.accept(","));
  } else if (isRecord(base.type) && base.type.name.endsWith(UNNAMED)) {
    add({ name: "", at, declared: base, attributes: shared.attributes });
  }
  if (unit.is("}")) unit.reporter.warning(unit.token, "expected ';' at end of declaration list");
  else unit.expectSemicolon("a member's declaration");
}

/** `packing` is the limit that `#pragma pack` puts on each member's alignment. */
function layOut(record: RecordType, fields: readonly Field[], whole: Attributes, packing: number): void {
  let end = 0;
  record.align = whole.aligned ?? 1;
  record.members = fields.map(({ name, declared, attributes: own }): Member => {
    const natural = whole.packed || own.packed ? 1 : (declared.align ?? alignOf(declared.type));
    const align = Math.min(packing, Math.max(natural, own.aligned ?? 1));
    const offset = record.kind === "union" ? 0 : roundUp(end, align);
    end = Math.max(end, offset + sizeOf(declared.type));
    record.align = Math.max(record.align, align);
    return { ...declared, name, offset };
  });
  record.size = roundUp(end, record.align);
}

const ENUM_TYPES = (["uchar", "char", "ushort", "short", "uint", "int", "ulong", "long"] as const).map((name) =>
  numeric(name),
);

function holds(type: NumericType, value: bigint): boolean {
  const bits = 8 * sizeOf(type);
  return value === (isSignedInteger(type) ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value));
}

/** Declares the constants, and gives the enum's type: as in clang, unsigned unless a value is negative. */
function enumerators(unit: Unit, found: Attributes, fixed?: CType): NumericType {
  const opener = unit.expect("{");
  let candidates = ENUM_TYPES.filter((type) => !fixed || type === fixed);
  let value = 0n;
  do {
    const name = identifier(unit);
    attributes(unit, {});
    if (unit.accept("=")) value = BigInt(integerValue(rvalue(conditionalExpression(unit)), "an enumerator's value"));
    candidates = candidates.filter((type) => holds(type, value));
    if (!candidates.length) reject(name, `no ${fixed ? quoted(fixed) : "integer type"} can hold the enum's values`);
    const type = fixed ?? [INT, UINT, numeric("long")].find((candidate) => holds(candidate, value)) ?? candidates[0];
    unit.declare(name, { kind: "enumerator", at: name, value: constantOf(type, value++, name) });
  } while (unit.accept(",") && !unit.is("}"));
  unit.expect("}", opener);
  const { packed } = attributes(unit, found);
  return candidates.find((type) => packed || fixed || sizeOf(type) >= 4) as NumericType;
}
