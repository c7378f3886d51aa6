// Lays out a program's program-scope and `static` variables in one block, which the runtime keeps in one buffer.

import type { Variable } from "../ir/nodes.js";
import { roundUp } from "../sizes.js";
import type { CObject, Writable } from "./tree.js";

/** What any buffer's start is aligned to. */
const BLOCK_ALIGNMENT = 16;

export interface Globals {
  readonly block: Variable;
  /** Where each variable's own storage stands in the block. */
  readonly offsets: ReadonlyMap<Variable, number>;
}

/** A variable that nothing writes or takes the address of is faster as a table, and needs no buffer. */
function moveUnchangedToConstant(objects: readonly CObject[]): void {
  const changing = new Set<Variable | undefined>();
  for (const { storage, uses, reads, volatile, usedAsConstant } of objects) {
    if (!usedAsConstant && (uses !== reads || volatile)) changing.add(storage);
  }
  for (const { storage } of objects) if (storage && !changing.has(storage)) storage.space = "constant";
}

/** `objects` are all that have storage. Several may share one, where translation units are linked. */
export function layOutGlobals(objects: readonly CObject[]): Globals | undefined {
  moveUnchangedToConstant(objects);
  const variables = new Set(objects.map(({ storage }) => storage as Writable<Variable>));
  const offsets = new Map<Variable, number>();
  let end = 0;
  // A binary need not store the zeros at the block's end.
  const defined = [...variables].filter(({ space, bytes }) => space === "global" && bytes);
  const zeroed = new Set(defined.filter(({ bytes }) => !bytes?.some(Boolean)));
  for (const variable of [...defined.filter((each) => !zeroed.has(each)), ...zeroed]) {
    end = roundUp(end, variable.align);
    offsets.set(variable, end);
    end += variable.size;
  }
  if (!offsets.size) return undefined;
  const size = roundUp(end || 1, BLOCK_ALIGNMENT);
  const bytes = new Uint8Array(size);
  const block: Writable<Variable> = { name: "globals", space: "global", size, align: BLOCK_ALIGNMENT, bytes };
  const globals = { block, offsets };
  for (const variable of variables) aimAtBlock(variable, globals);
  for (const [variable, offset] of offsets) bytes.set(variable.bytes as Uint8Array, offset);
  const pointers = [...offsets].flatMap(([variable, start]) =>
    (variable.pointers ?? []).map(({ offset, target }) => ({ offset: start + offset, target })),
  );
  if (pointers.length) block.pointers = pointers;
  return globals;
}

/** Makes the pointers among a variable's first bytes count from the block's start. */
function aimAtBlock(variable: Writable<Variable>, { block, offsets }: Globals): void {
  if (!variable.pointers || !variable.bytes) return;
  const view = new DataView(variable.bytes.buffer);
  variable.pointers = variable.pointers.map(({ offset, target }) => {
    const start = offsets.get(target);
    if (start === undefined) return { offset, target };
    view.setUint32(offset, view.getUint32(offset, true) + start, true);
    return { offset, target: block };
  });
}
