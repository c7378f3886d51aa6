// What names mean: C's ordinary identifiers, and the tags of structs, unions and enums.

import { predefinedNames } from "./predefined-names.js";
import type { Entity } from "./tree.js";
import type { NumericType, RecordType } from "./types.js";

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

export class Scope {
  readonly names = new Map<string, Entity>();
  readonly tags = new Map<string, Tag>();

  /** `load` may declare a missing name here, which is how the library is read on demand. */
  constructor(
    private readonly parent?: Scope,
    private readonly load?: (name: string) => void,
    /** What lies around the outermost scope. */
    private readonly predefined: ReadonlyMap<string, Entity> = predefinedNames(),
  ) {}

  find(name: string): Entity | undefined {
    if (this.load && !this.names.has(name)) this.load(name);
    return this.names.get(name) ?? (this.parent ? this.parent.find(name) : this.predefined.get(name));
  }

  findTag(name: string): Tag | undefined {
    return this.tags.get(name) ?? this.parent?.findTag(name);
  }

  /** The names in sight whose entities pass `test`, innermost first. */
  visible(test: (entity: Entity) => boolean): string[] {
    const passing = (names: ReadonlyMap<string, Entity>): string[] =>
      [...names].filter(([, entity]) => test(entity)).map(([name]) => name);
    return passing(this.names).concat(this.parent?.visible(test) ?? passing(this.predefined));
  }
}
