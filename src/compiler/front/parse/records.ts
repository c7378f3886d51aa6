// The member lists of structs and unions, and their layout.

import { LIMITS } from "../../limits.js";
import { roundUp } from "../../sizes.js";
import { memberPaths } from "../check/places.js";
import { quoted, reject } from "../rejection.js";
import type { Token } from "../token.js";
import {
  declaredAlignment,
  innermost,
  isComplete,
  isRecord,
  type Member,
  type Qualified,
  type RecordType,
  sizeOf,
} from "../types.js";
import type { Unit } from "../unit.js";
import { type Attributes, attributes } from "./attributes.js";
import { staticAssertion } from "./declarations.js";
import { checkDepth, declarator } from "./declarators.js";
import { pragmas } from "./pragmas.js";
import { type Specifiers, specifiers } from "./specifiers.js";

interface Field {
  readonly name: string;
  readonly at: Token;
  readonly declared: Qualified;
  readonly attributes: Attributes;
}

export const UNNAMED = "(unnamed)";

/** Reads the members of a struct or union, and the attributes after them. */
export function defineRecord(unit: Unit, record: RecordType, layout: Attributes, at: Token): void {
  const packing = unit.packing[unit.packing.length - 1];
  layOut(record, fieldList(unit), attributes(unit, layout), packing);
  if (record.size > LIMITS.typeBytes)
    reject(at, `${quoted(record)} is larger than the limit of ${LIMITS.typeBytes} bytes`);
  checkDepth(record, at);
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
    do add(namedField(unit, shared));
    while (unit.accept(","));
  } else if (isRecord(base.type) && base.type.name.endsWith(UNNAMED)) {
    add({ name: "", at, declared: base, attributes: shared.attributes });
  }
  if (unit.is("}")) unit.reporter.warning(unit.token, "expected ';' at end of declaration list");
  else unit.expectSemicolon("a member's declaration");
}

function namedField(unit: Unit, shared: Specifiers): Field {
  const { name, declared, attributes: own } = declarator(unit, shared, unit.is(":") ? "optional" : "required");
  if (unit.is(":") || !name) reject(unit.token, "bit-fields are not supported in OpenCL C; use shifts and masks");
  const { type, space } = declared;
  if (["image", "sampler", "event", "function"].includes(innermost(type).kind)) {
    reject(name, `the type ${quoted(type)} cannot be used to declare a structure or union field`);
  }
  if (!isComplete(type) && type.kind !== "array") reject(name, `field has incomplete type ${quoted(type)}`);
  if (space && space !== "private") reject(name, "field may not be qualified with an address space");
  return { name: name.text, at: name, declared, attributes: own };
}

/** `packing` is the limit that `#pragma pack` puts on each member's alignment. */
function layOut(record: RecordType, fields: readonly Field[], whole: Attributes, packing: number): void {
  let end = 0;
  record.align = whole.aligned ?? 1;
  record.members = fields.map(({ name, declared, attributes: own }): Member => {
    const natural = whole.packed || own.packed ? 1 : declaredAlignment(declared);
    const align = Math.min(packing, Math.max(natural, own.aligned ?? 1));
    const offset = record.kind === "union" ? 0 : roundUp(end, align);
    end = Math.max(end, offset + sizeOf(declared.type));
    record.align = Math.max(record.align, align);
    return { ...declared, name, offset };
  });
  record.size = roundUp(end, record.align);
}
