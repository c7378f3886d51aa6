// Expressions that designate objects or their parts: names, `*`, `&`, subscripts, members and swizzles.

import { entry } from "../../maps.js";
import { suggestion } from "../diagnostics.js";
import { quoted, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { CObject, Expr, Initializer } from "../tree.js";
import {
  type CType,
  elementOf,
  isComplete,
  isInteger,
  isRecord,
  type Member,
  memberSearch,
  type RecordType,
  UINT,
} from "../types.js";
import { addressAs, convert, indexOf, objectOf, rvalue } from "./conversions.js";
import { lanesNamed, selectLanes } from "./vectors.js";

export function mention(object: CObject, at: Token, initializer?: Initializer): Expr {
  return { kind: "object", type: object.type, at, place: object, object, initializer };
}

export function dereference(value: Expr, at: Token): Expr {
  const { type } = value;
  if (type.kind !== "pointer") reject(at, `indirection requires pointer operand (${quoted(type)} invalid)`);
  return { kind: "dereference", type: type.target, at, place: type, pointer: value };
}

export function takeAddress(operand: Expr, at: Token): Expr {
  const { type, place } = operand;
  if (!place) reject(at, `cannot take the address of an rvalue of type ${quoted(type)}`);
  if (operand.kind === "swizzle" || operand.kind === "lane") {
    reject(at, "address of vector element requested; cast the vector's address to a pointer to its element type");
  }
  if (type.kind === "image" || type.kind === "sampler") reject(at, `cannot take the address of ${quoted(type)}`);
  if (operand.kind === "object") operand.object.addressTaken = true;
  return addressAs(operand, type, at);
}

export function subscript(left: Expr, right: Expr, at: Token): Expr {
  let index = rvalue(right);
  if (left.type.kind === "numeric" && left.type.lanes > 1 && isInteger(index.type)) {
    const lane = index.kind === "constant" ? Number(index.values[0]) : -1;
    if (lane >= 0 && lane < left.type.lanes) return selectLanes(left, [lane], at);
    const type = elementOf(left.type);
    return { kind: "lane", type, at, place: left.place, vector: left, index: convert(index, UINT) };
  }
  let base = rvalue(left);
  if (index.type.kind === "pointer") [base, index] = [index, base];
  const { type } = base;
  if (type.kind !== "pointer") reject(at, "subscripted value is not an array, pointer, or vector");
  if (!isInteger(index.type)) reject(index.at, "array subscript is not an integer");
  if (!isComplete(type.target)) reject(at, `subscript of pointer to incomplete type ${quoted(type.target)}`);
  return dereference({ kind: "offset", type, at, left: base, right: indexOf(index), backward: false }, left.at);
}

const memberIndexes = new WeakMap<RecordType, Map<string, readonly Member[]>>();

/** For each name in a record, the members that lead to it: more than one where some are anonymous. */
export function memberPaths(record: RecordType): ReadonlyMap<string, readonly Member[]> {
  return entry(memberIndexes, record, () => {
    const paths = new Map<string, readonly Member[]>();
    for (const member of record.members ?? []) {
      if (member.name) paths.set(member.name, [member]);
      else for (const [name, path] of memberPaths(member.type as RecordType)) paths.set(name, [member, ...path]);
    }
    return paths;
  });
}

export function pathTo(type: CType, name: Token): readonly Member[] {
  if (!isRecord(type)) {
    const remedy = type.kind === "pointer" ? "; did you mean to use '->'?" : "";
    reject(name, `member reference base type ${quoted(type)} is not a structure or union${remedy}`);
  }
  if (!type.members) reject(name, `incomplete definition of type ${quoted(type)}`);
  const paths = memberPaths(type);
  return (
    paths.get(name.text) ??
    reject(name, `no member named '${name.text}' in ${quoted(type)}${suggestion(name.text, paths.keys())}`)
  );
}

export function member(base: Expr, name: Token): Expr {
  if (base.type.kind === "numeric" && base.type.lanes > 1)
    return selectLanes(base, lanesNamed(base.type, name), base.at);
  return pathTo(base.type, name).reduce((record: Expr, step): Expr => {
    const outer = record.place;
    const place = outer && {
      space: outer.space,
      const: outer.const || step.const,
      volatile: outer.volatile || step.volatile,
      atomic: step.atomic,
    };
    return { kind: "member", type: step.type, at: base.at, place, record, member: step };
  }, base);
}

const hasConstMember = memberSearch((member) => !!member.const);

export function checkWritable(target: Expr, at: Token): void {
  const { type, place } = target;
  if (!place) reject(at, "expression is not assignable");
  if (type.kind === "array" || type.kind === "image" || !isComplete(type)) {
    reject(at, `${type.kind === "array" ? "array " : ""}type ${quoted(type)} is not assignable`);
  }
  const object = objectOf(target);
  if (place.const || place.space === "constant" || hasConstMember(type)) {
    let why = place.const ? "is const-qualified" : "has a const-qualified member";
    if (place.space === "constant") why = "is in the __constant address space";
    const subject = object?.name ? `'${object.name}'` : "a read-only location";
    reject(at, `cannot assign to ${subject}, which ${why}`, { at: object?.at, message: "declared here" });
  }
  if (place.atomic) {
    reject(at, "an atomic object cannot be changed by an operator; use atomic_store, atomic_fetch_add or their kin");
  }
  if (target.kind === "swizzle" && new Set(target.lanes).size < target.lanes.length) {
    reject(at, "vector is not assignable (contains duplicate components)");
  }
  if (object) object.assigned = true;
}
