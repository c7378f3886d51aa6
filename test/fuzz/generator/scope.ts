// What a program under construction holds, and what may be used at one point in it.

import { type Random, times } from "../random.js";
import type { Feature } from "./profile.js";
import { type Part, sealed } from "./tree.js";
import {
  type ArrayType,
  alignOf,
  arrayOf,
  declarator,
  INTEGERS,
  LANES,
  type Named,
  type Numeric,
  numeric,
  type RecordType,
  type Scalar,
  type Space,
  sizeOf,
  type Type,
} from "./types.js";

/** An object that this work-item may read without a race. A pointer is the array of elements that it is sure to reach. */
export interface Place<T extends Type = Type> {
  readonly text: Part;
  readonly type: T;
  readonly space: Space;
  readonly writable: boolean;
  /** The depth of the block that it lives in. A pointer never points to a deeper object. */
  readonly depth: number;
  /** Its alignment, or 0 where its address may not be taken. */
  readonly align: number;
  /** Has one value throughout a work-group. */
  readonly uniform?: boolean;
  /** For a pointer that can be assigned: what it must point to. */
  readonly shape?: Shape;
  /** For a loop counter or a count: it is from 0 up to this. */
  readonly bound?: number;
}

export interface Shape {
  readonly element: Named;
  readonly length: number;
  readonly space: Space;
  readonly writable: boolean;
}

export interface Helper {
  readonly name: string;
  readonly params: readonly (Named | Shape)[];
  readonly result: Named;
  /** Writes through none of its pointers, so it may be called inside an expression. */
  readonly pure: boolean;
  /** The statements that a call adds once it is inlined. */
  readonly cost: number;
}

export interface Scope {
  readonly unit: Unit;
  readonly random: Random;
  readonly places: readonly Place[];
  readonly depth: number;
  /** The jumps that may stand here. */
  readonly exits: readonly (() => Part)[];
  /** How deep loops and calls are nested here, which bounds the time to run. */
  readonly loops: number;
  readonly calls: number;
  /** Whether this function holds barriers, and so no `goto`. */
  readonly synchronises: boolean;
  /** Arrays that all work-items update with atomics. */
  readonly counters: readonly Place<ArrayType>[];
}

export const within = (scope: Scope, changes: Partial<Scope> = {}): Scope => ({
  ...scope,
  depth: scope.depth + 1,
  ...changes,
});
export const withPlace = (scope: Scope, place: Place): Scope => ({ ...scope, places: [...scope.places, place] });

export function variable<T extends Type>(text: Part, type: T, depth: number): Place<T> {
  return { text, type, space: "private", writable: true, depth, align: alignOf(type) };
}

/** An object that can only be read. */
export function readOnly<T extends Type>(text: Part, type: T, more: Partial<Place<T>> = {}): Place<T> {
  return { ...variable(text, type, 0), writable: false, align: 0, ...more };
}

export const pointerType = ({ element, space, writable }: Shape): string =>
  `${space === "private" ? "" : `${space} `}${writable || space === "constant" ? "" : "const "}${element.name}*`;

export class Unit {
  /** Everything at file scope, in order. */
  readonly definitions: Part[] = [];
  readonly helpers: Helper[] = [];
  readonly tables: Place[] = [];
  private readonly scalars: Scalar[];
  private readonly lanes: number[];
  private readonly records: RecordType[] = [];
  private readonly defined = new Set<string>();
  private names = 0;

  /** Names at file scope end in `suffix`, so that many programs can share one native build. */
  constructor(
    readonly random: Random,
    readonly suffix: string,
    private readonly features: ReadonlySet<Feature>,
    /** The statements still to be made. */
    public budget: number,
  ) {
    this.scalars = times(random.between(2, 4), () => random.pick(INTEGERS));
    for (const scalar of ["float", "double"] as const) if (this.has(scalar)) this.scalars.push(scalar);
    this.lanes = this.has("vectors") ? [1, 1, random.pick([2, 3, 4]), random.pick([2, 2, 3, 4, 4, 4, 8, 8, 16])] : [1];
  }

  has(feature: Feature): boolean {
    return this.features.has(feature);
  }

  name(prefix: string): string {
    return `${prefix}${this.names++}`;
  }

  /** Defines a function at most once, and gives its name. */
  define(base: string, make: (name: string) => Part): string {
    const name = base + this.suffix;
    if (!this.defined.has(name)) this.definitions.push(sealed(make(name)));
    this.defined.add(name);
    return name;
  }

  numeric(lanes = this.random.pick(this.lanes)): Numeric {
    return numeric(this.random.pick(this.scalars), lanes);
  }

  integer(lanes = 1): Numeric {
    return numeric(
      this.random.pick([...this.scalars.filter((each) => each !== "float" && each !== "double"), "int"]),
      lanes,
    );
  }

  /** A type that any bytes are a value of, whose size divides `size`. */
  view(size: number): Numeric {
    const scalars = this.has("double") ? [...INTEGERS, "double" as const] : INTEGERS;
    for (;;) {
      const type = numeric(this.random.pick(scalars), this.random.pick(this.has("vectors") ? [1, ...LANES] : [1]));
      if (type.lanes !== 3 && size % sizeOf(type) === 0) return type;
    }
  }

  named(): Named {
    if (!this.has("records") || this.random.chance(0.7)) return this.numeric();
    if (this.records.length < 3 && this.random.chance(1 / (this.records.length + 1))) this.records.push(this.record());
    return this.random.pick(this.records);
  }

  /** Any type, small enough to keep shaders quick to build. */
  type(): Type {
    let type: Type = this.named();
    for (let chance = 0.35; this.random.chance(chance) && sizeOf(type) <= 16; chance = 0.15) {
      type = arrayOf(type, this.random.pick([2, 2, 3, 4, 4, 5, 8].filter((length) => length * sizeOf(type) <= 48)));
    }
    return type;
  }

  private record(): RecordType {
    const { random } = this;
    const kind = random.chance(0.35) ? "union" : "struct";
    const packed = kind === "struct" && random.chance(0.2);
    const unionSize = random.pick([4, 8, 8, 16]);
    const fields = times(random.between(2, 4), (): Type => {
      if (packed) return this.numeric(1);
      if (kind === "union") {
        const view = this.view(unionSize);
        return sizeOf(view) < unionSize ? arrayOf(view, unionSize / sizeOf(view)) : view;
      }
      const small = this.records.filter((record) => sizeOf(record) <= 32);
      if (small.length > 0 && random.chance(0.3)) return random.pick(small);
      return random.chance(0.25) ? arrayOf(this.numeric(1), random.between(2, 4)) : this.numeric();
    });
    const members = fields.map((field, i) => `${declarator(field, `f${i}`)};`).join(" ");
    const attribute = packed ? " __attribute__((packed))" : "";
    const name = this.define(this.name("T"), (name) => `typedef ${kind}${attribute} { ${members} } ${name};`);
    return { kind, name, fields, packed };
  }
}
