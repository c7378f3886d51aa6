// Gathers many scalars into a few of WGSL's vectors, so that a call which passes them stays short.

import type { Builder } from "../../ir/builder.js";
import type { Value } from "../../ir/nodes.js";
import { laneBytes, type Type, typeOf } from "../../ir/types.js";
import { addTo } from "../../maps.js";

const WGSL_LANES = 4;

export class Packing {
  /** For each vector, the indices of its scalars. */
  readonly vectors: number[][] = [];
  readonly types: readonly Type[];

  constructor(scalars: readonly Type[]) {
    const byType = new Map<Type, number[]>();
    for (const [index, type] of scalars.entries()) addTo(byType, type, index);
    for (const [type, indices] of byType) {
      const lanes = type.space || laneBytes(type) !== 4 ? 1 : WGSL_LANES;
      for (let start = 0; start < indices.length; start += lanes)
        this.vectors.push(indices.slice(start, start + lanes));
    }
    this.types = this.vectors.map(([first, ...rest]) =>
      rest.length ? typeOf(scalars[first].kind, rest.length + 1) : scalars[first],
    );
  }

  pack(b: Builder, scalars: readonly Value[]): Value[] {
    return this.vectors.map((indices) => b.construct(indices.map((index) => scalars[index])));
  }

  unpack(b: Builder, vectors: readonly Value[]): Value[] {
    const scalars: Value[] = [];
    for (const [at, indices] of this.vectors.entries()) {
      for (const [lane, index] of indices.entries()) scalars[index] = b.extract(vectors[at], lane);
    }
    return scalars;
  }
}
