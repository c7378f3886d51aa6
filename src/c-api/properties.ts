// Lists of properties: pairs of a key and a value, which end at a key of 0.

import { type ErrorName, hex, refuse } from "./errors.js";
import type { Heap } from "./heap.js";

export interface Properties {
  readonly values: ReadonlyMap<number, number>;
  /** The list as it was given, which a query gives back. It is empty for NULL. */
  readonly bytes: Uint8Array;
}

export const NO_PROPERTIES: Properties = { values: new Map(), bytes: new Uint8Array() };

/** A context's list holds pointers, of 4 bytes. Every other list holds 8-byte numbers. */
export function readProperties(
  heap: Heap,
  pointer: number,
  itemBytes: 4 | 8,
  keys: readonly number[],
  code: ErrorName,
): Properties {
  if (pointer === 0) return NO_PROPERTIES;
  const item = (at: number): number => Number(itemBytes === 4 ? heap.word(at) : heap.long(at));
  const values = new Map<number, number>();
  let at = pointer;
  for (let key = item(at); key !== 0; key = item(at)) {
    if (!keys.includes(key)) refuse(code, `The property ${hex(key)} is not supported here.`);
    if (values.has(key)) refuse(code, `The property ${hex(key)} is given twice.`);
    values.set(key, item(at + itemBytes));
    at += 2 * itemBytes;
  }
  return { values, bytes: heap.bytes(pointer, at + itemBytes - pointer).slice() };
}
