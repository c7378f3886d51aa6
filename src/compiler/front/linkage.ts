// Joins translation units: what one of them only declares gets another's definition. `static` names stay apart.

import type { Variable } from "../ir/nodes.js";
import type { Reporter } from "./diagnostics.js";
import type { Token } from "./token.js";
import type { CFunction, CObject } from "./tree.js";
import { type CType, irType, isComplete, isRecord, sizeOf, spell } from "./types.js";
import type { Unit } from "./unit.js";

export function linkUnits(units: readonly Unit[], reporter: Reporter): void {
  const objects = units.flatMap(({ statics }) => statics);
  for (const { storage, tentative } of objects)
    if (storage && tentative) storage.bytes ??= new Uint8Array(storage.size);
  if (units.length === 1) return;
  linkFunctions(units, reporter);
  linkObjects(objects, reporter);
}

function clash(reporter: Reporter, message: string, at: Token, other: Token): void {
  reporter.error(at, message);
  reporter.note(other, "the other is here");
}

const definedTwice = (name: string): string =>
  `'${name}' is defined in two translation units; make one 'static', or only declare it there`;
const declaredOtherwise = (name: string): string => `'${name}' has another type where it is defined`;

/** Overloads are told apart by their parameters. */
const symbolOf = ({ name, type, overloadable }: CFunction): string =>
  overloadable ? `${name}(${type.params.map((param) => spell(param))})` : name;

/** Each unit has its own struct types, so only how a value is passed can be compared. */
const passingOf = (type: CType): string => (isRecord(type) ? `${sizeOf(type)} bytes` : irType(type).name);
const conventionOf = ({ type }: CFunction): string => [type.result, ...type.params].map(passingOf).join();

function linkFunctions(units: readonly Unit[], reporter: Reporter): void {
  const defined = new Map<string, CFunction>();
  for (const each of units.flatMap(({ functions }) => functions)) {
    if (each.isStatic) continue;
    const earlier = defined.get(symbolOf(each));
    if (!earlier || (earlier.isInline && !each.kernel)) defined.set(symbolOf(each), each);
    else if (!each.isInline || each.kernel) clash(reporter, definedTwice(each.name), each.at, earlier.at);
  }
  const entities = units.flatMap(({ fileScope }) => [...fileScope.names.values()]);
  for (const declared of entities.flatMap((entity) => (entity.kind === "functions" ? entity.overloads : []))) {
    const found = declared.definition || declared.isStatic ? undefined : defined.get(symbolOf(declared));
    if (found && conventionOf(found) === conventionOf(declared)) declared.definition = found.definition;
    else if (found) clash(reporter, declaredOtherwise(declared.name), declared.at, found.at);
  }
}

function linkObjects(objects: readonly CObject[], reporter: Reporter): void {
  const externals = objects.filter(({ external }) => external);
  const defined = new Map<string, CObject>();
  for (const object of externals.filter(({ storage }) => storage?.bytes)) {
    const earlier = defined.get(object.name);
    if (!earlier) defined.set(object.name, object);
    // Each unit may keep its own copy of a header's constant.
    else if (object.space === "global" && !object.const)
      clash(reporter, definedTwice(object.name), object.at, earlier.at);
  }
  const homes = new Map<Variable | undefined, Variable | undefined>();
  for (const object of externals) {
    const found = object.storage?.bytes ? undefined : defined.get(object.name);
    if (!found) continue;
    if (found.space !== object.space || (isComplete(object.type) && sizeOf(object.type) !== sizeOf(found.type))) {
      clash(reporter, declaredOtherwise(object.name), object.at, found.at);
    }
    homes.set(object.storage, found.storage);
    object.storage = found.storage;
  }
  for (const { storage } of objects) {
    if (!storage?.pointers) continue;
    storage.pointers = storage.pointers.map(({ offset, target }) => ({ offset, target: homes.get(target) ?? target }));
  }
}
