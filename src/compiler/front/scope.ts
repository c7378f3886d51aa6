// What names mean: C's ordinary identifiers, and the tags of structs, unions and enums.

import type { Token } from "./token.js";
import type { CFunction, CObject, Constant } from "./tree.js";
import {
  C_VOID,
  type CType,
  EVENT,
  type ImageName,
  INT,
  type NumericType,
  numericNamed,
  numericNames,
  type Qualified,
  type RecordType,
  SAMPLER,
  UINT,
} from "./types.js";

export type Entity = { readonly at?: Token } & (
  | CObject
  | { readonly kind: "typedef"; readonly named: Qualified }
  | { readonly kind: "enumerator"; readonly value: Constant }
  | { readonly kind: "functions"; readonly overloads: CFunction[] }
  // Its declaration had an error, so its uses get none.
  | { readonly kind: "invalid" }
);

export class Scope {
  readonly names = new Map<string, Entity>();
  readonly tags = new Map<string, RecordType | NumericType>();

  /** `load` may declare a missing name here, which is how the library is read on demand. */
  constructor(
    readonly parent: Scope = PREDEFINED,
    private readonly load?: (name: string) => void,
  ) {}

  find(name: string): Entity | undefined {
    for (let scope: Scope = this; scope !== PREDEFINED; scope = scope.parent) {
      const entity = scope.names.get(name);
      if (entity) return entity;
      scope.load?.(name);
      if (scope.load && scope.names.has(name)) return scope.names.get(name);
    }
    return PREDEFINED.names.get(name);
  }

  findTag(name: string): RecordType | NumericType | undefined {
    return this.tags.get(name) ?? (this === PREDEFINED ? undefined : this.parent.findTag(name));
  }

  /** The names in sight whose entities pass `test`, innermost first. */
  *visible(test: (entity: Entity) => boolean): Iterable<string> {
    for (const [name, entity] of this.names) if (test(entity)) yield name;
    if (this !== PREDEFINED) yield* this.parent.visible(test);
  }
}

const IMAGES: readonly ImageName[] = [
  "image1d_t",
  "image1d_array_t",
  "image1d_buffer_t",
  "image2d_t",
  "image2d_array_t",
  "image3d_t",
];

/** OpenCL's own type names. As in clang they are typedefs, so a variable in a function may hide one. */
const PREDEFINED = new Scope(null as never);
const predefine = (name: string, type: CType): unknown =>
  PREDEFINED.names.set(name, { kind: "typedef", named: { type, sizeType: name === "size_t" } });

for (const name of numericNames()) predefine(name, numericNamed(name) as NumericType);
for (const name of IMAGES) predefine(name, { kind: "image", name, access: "read_only" });
for (const name of ["size_t", "uintptr_t", "cl_mem_fence_flags"]) predefine(name, UINT);
for (const name of ["ptrdiff_t", "intptr_t"]) predefine(name, INT);
for (const type of [C_VOID, SAMPLER, EVENT]) predefine(type.name, type);
