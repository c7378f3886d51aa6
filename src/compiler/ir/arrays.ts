// The launch stage's WGSL arrays: their sizes, and the accesses to one element.

import { type Builder, u32 } from "./builder.js";
import type { AtomicOp, Storage, Value } from "./nodes.js";
import { accessBytes, VOID } from "./types.js";

export const bytesOf = ({ element, length }: Storage): number => accessBytes(element) * length;

/** NVIDIA's compiler reads zero from a private array of one element if the index is not constant. */
const indexInto = (storage: Storage, index: Value): Value => (storage.length === 1 ? u32(0) : index);

export const read = (b: Builder, storage: Storage, index: Value): Value =>
  b.emit({ op: "read", type: storage.element, args: [indexInto(storage, index)], storage });

export function write(b: Builder, storage: Storage, index: Value, value: Value): void {
  b.emit({ op: "write", type: VOID, args: [indexInto(storage, index), b.bitcast(value, storage.element)], storage });
}

export const update = (b: Builder, storage: Storage, fn: AtomicOp, index: Value, ...operands: Value[]): Value =>
  b.emit({
    op: "update",
    type: storage.element,
    args: [index, ...operands.map((x) => b.bitcast(x, storage.element))],
    storage,
    fn,
  });
