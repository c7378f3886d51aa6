// Describes a program's kernel arguments and struct types to the host.

import type { ScalarKind } from "../ir/types.js";
import { entry } from "../maps.js";
import type { ArgumentInfo, HostField, HostType } from "../program.js";
import type { Scope } from "./scope.js";
import type { CObject } from "./tree.js";
import { alignOf, type CType, isComplete, isRecord, type RecordType, sizeOf, spell } from "./types.js";

const records = new WeakMap<RecordType, HostType>();

/** The members of an anonymous struct or union count as those of the record around it. */
const fieldsOf = (record: RecordType, start: number): HostField[] =>
  (record.members ?? []).flatMap(({ name, offset, type }) =>
    name ? { name, offset: start + offset, type: hostType(type) } : fieldsOf(type as RecordType, start + offset),
  );

function hostType(type: CType): HostType {
  const extent = { size: sizeOf(type), align: alignOf(type) };
  if (isRecord(type)) {
    return entry(records, type, () => ({ ...extent, kind: type.kind, name: type.name, fields: fieldsOf(type, 0) }));
  }
  if (type.kind === "array")
    return { ...extent, kind: "array", element: hostType(type.element), length: type.length ?? 0 };
  if (type.kind !== "numeric") return { ...extent, kind: "scalar", scalar: extent.size === 8 ? "u64" : "u32" };
  const scalar = type.ir.kind as ScalarKind;
  return type.lanes > 1
    ? { ...extent, kind: "vector", scalar, lanes: type.lanes }
    : { ...extent, kind: "scalar", scalar };
}

export function argumentInfo(param: CObject): ArgumentInfo {
  const info = passingOf(param);
  return { ...info, typeName: param.alias ?? info.type };
}

function passingOf({ name, type, restrict }: CObject): ArgumentInfo {
  const plain = { name, addressSpace: "private", byteLength: 0, readOnly: false } as const;
  if (type.kind === "pointer") {
    const { target, space } = type;
    return {
      ...plain,
      type: target.kind === "array" ? spell(target, "(*)") : `${spell(target)}*`,
      addressSpace: space,
      kind: space === "local" ? "local" : "buffer",
      layout: isComplete(target) ? hostType(target) : undefined,
      readOnly: type.const || space === "constant",
      qualifiers: { const: type.const || space === "constant", volatile: type.volatile, restrict: !!restrict },
    };
  }
  if (type.kind === "image") {
    const { access } = type;
    return {
      ...plain,
      type: type.name,
      addressSpace: "global",
      kind: "image",
      readOnly: access === "read_only",
      access,
    };
  }
  if (type.kind === "sampler") return { ...plain, type: type.name, kind: "sampler" };
  return { ...plain, type: spell(type), byteLength: sizeOf(type), kind: "value", layout: hostType(type) };
}

export function recordTypes(scope: Scope): Map<string, HostType> {
  const types = new Map<string, HostType>();
  for (const [tag, { type }] of scope.tags) {
    if (isRecord(type) && type.members) types.set(`${type.kind} ${tag}`, hostType(type));
  }
  for (const [name, entity] of scope.names) {
    const type = entity.kind === "typedef" ? entity.named.type : undefined;
    if (type && isRecord(type) && type.members) types.set(name, hostType(type));
  }
  return types;
}
