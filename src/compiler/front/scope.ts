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
  | { readonly kind: "enumerator"; value: Constant }
  | { readonly kind: "functions"; readonly overloads: CFunction[] }
  // Its declaration had an error, so its uses get none.
  | { readonly kind: "invalid" }
);

export interface Tag {
  readonly kind: "struct" | "union" | "enum";
  /** An enum counts as `uint` until its list is read. */
  type: RecordType | NumericType;
  /** The attributes of its declarations so far. */
  readonly layout: { aligned?: number; packed?: boolean };
  defined?: boolean;
  /** Whether something was declared with it before its definition. */
  usedEarly?: boolean;
}

const IMAGES: readonly ImageName[] = [
  "image1d_t",
  "image1d_array_t",
  "image1d_buffer_t",
  "image2d_t",
  "image2d_array_t",
  "image3d_t",
];

/** OpenCL's own type names. As in clang they are typedefs, so a program's own name may hide one. */
const PREDEFINED = new Map<string, Entity>();

function predefine(name: string, type: CType): void {
  PREDEFINED.set(name, { kind: "typedef", named: { type, sizeType: name === "size_t" } });
}

for (const name of numericNames()) predefine(name, numericNamed(name) as NumericType);
for (const name of IMAGES) predefine(name, { kind: "image", name, access: "read_only" });
for (const name of ["size_t", "uintptr_t", "cl_mem_fence_flags"]) predefine(name, UINT);
for (const name of ["ptrdiff_t", "intptr_t"]) predefine(name, INT);
for (const type of [C_VOID, SAMPLER, EVENT]) predefine(type.name, type);

export class Scope {
  readonly names = new Map<string, Entity>();
  readonly tags = new Map<string, Tag>();

  /** `load` may declare a missing name here, which is how the library is read on demand. */
  constructor(
    private readonly parent?: Scope,
    private readonly load?: (name: string) => void,
  ) {}

  find(name: string): Entity | undefined {
    if (this.load && !this.names.has(name)) this.load(name);
    return this.names.get(name) ?? (this.parent ? this.parent.find(name) : PREDEFINED.get(name));
  }

  findTag(name: string): Tag | undefined {
    return this.tags.get(name) ?? this.parent?.findTag(name);
  }

  /** The names in sight whose entities pass `test`, innermost first. */
  visible(test: (entity: Entity) => boolean): string[] {
    const passing = (names: Map<string, Entity>): string[] =>
      [...names].filter(([, entity]) => test(entity)).map(([name]) => name);
    return passing(this.names).concat(this.parent?.visible(test) ?? passing(PREDEFINED));
  }
}
