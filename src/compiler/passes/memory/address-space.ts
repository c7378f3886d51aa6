// Places every array in one 32-bit address space, for pointers whose variable is only known at run time.

import { bufferShapeOf, isGlobals, type Layout } from "../../analysis/layout.js";
import { type Builder, u32 } from "../../ir/builder.js";
import type { Storage, Value, Variable } from "../../ir/nodes.js";
import { accessBytes } from "../../ir/types.js";
import type { LaunchShape } from "../../launch.js";
import { entry } from "../../maps.js";
import { type Offset, plus, ZERO } from "./offsets.js";

/** Arrays start at multiples of this, and never where null or another's end is. */
const GAP = 256;

export interface Extent {
  readonly storage: Storage;
  /** The address and the size in bytes of the whole array. */
  readonly base: Value;
  readonly arrayBytes: Value;
  /** Where the variable starts in the array, and its own size. */
  readonly start: Offset;
  readonly bytes: Value;
}

/**
 * Emits every extent at the start of a function; those that go unused are swept away. Sizes known now come first,
 * so that their addresses are constants, and the program's own variables first of all, so that they have the same
 * address in every shader. Then come the buffers in `addressed`, which must not wrap around.
 */
export function placeVariables(
  b: Builder,
  layout: Layout,
  launch: LaunchShape | undefined,
  addressed: ReadonlySet<Variable>,
): Map<Variable, Extent> {
  const rank = (variable: Variable): number => (!bufferShapeOf(variable, launch) ? 0 : addressed.has(variable) ? 1 : 2);
  const lasting = new Set(layout.variables.filter(isGlobals));
  for (const { pointers = [] } of lasting) for (const { target } of pointers) lasting.add(target);
  const arrays = new Map<Storage, { base: Value; arrayBytes: Value }>();
  const extents = new Map<Variable, Extent>();
  let next: Value = u32(GAP);
  for (const variable of new Set([
    ...lasting,
    ...layout.variables.toSorted((first, second) => rank(first) - rank(second)),
  ])) {
    const storage = layout.storageOf(variable);
    const array = entry(arrays, storage, () => {
      const length = storage.length ? u32(storage.length) : b.length(storage);
      const placed = { base: next, arrayBytes: b.binary("mul", length, accessBytes(storage.element)) };
      if (next.op !== "const") next.name ??= `${storage.name}_address`;
      next = b.binary("add", next, b.binary("and", b.binary("add", placed.arrayBytes, 2 * GAP - 1), -GAP));
      return placed;
    });
    extents.set(variable, { storage, ...array, ...viewOf(b, variable, launch) });
  }
  return extents;
}

/** Turns the pointers in tables into addresses. */
export function relocatePointers(extents: ReadonlyMap<Variable, Extent>): void {
  for (const [{ pointers = [] }, { storage }] of extents) {
    for (const { offset, target } of pointers) {
      const view = new DataView((storage.words as Uint32Array).buffer);
      view.setUint32(offset, view.getUint32(offset, true) + fixedAddress(extents.get(target) as Extent), true);
    }
  }
}

/** The address of a variable that is not a buffer. */
export const fixedAddress = ({ base }: Extent): number => (base.op === "const" ? Number(base.value) : 0);

function viewOf(b: Builder, variable: Variable, launch: LaunchShape | undefined): Pick<Extent, "start" | "bytes"> {
  const shape = bufferShapeOf(variable, launch);
  if (!shape) return { start: ZERO, bytes: u32(variable.size) };
  const index = variable.argument as number;
  const bytes = b.paramWord({ kind: "bufferSize", index }, `${variable.name}_bytes`);
  if (shape.atStart) return { start: ZERO, bytes };
  const offset = b.paramWord({ kind: "bufferOffset", index }, `${variable.name}_offset`);
  return { start: plus(ZERO, b.binary("div", offset, shape.alignment), shape.alignment), bytes };
}
