// The shape that all `clGet...Info` calls share.

import { QUERIES } from "./constants.js";
import { hex, invalid } from "./errors.js";
import { encodeText, type Heap, terminated } from "./heap.js";

export type QueryName = keyof typeof QUERIES;

/** A number or a boolean takes 32 bits and a bigint 64. A string gets a final NUL. */
export type Value = number | boolean | bigint | string | readonly number[] | ArrayBufferView;
export type Answers = Partial<Record<QueryName, Value>>;

/** The last four parameters of every query. */
export type Question = [name: number, capacity: number, destination: number, sizeResult: number];

const NAMES = new Map(Object.entries(QUERIES).map(([name, value]) => [value, name as QueryName]));

function encode(value: Value): ArrayBufferView {
  if (typeof value === "string") return terminated(encodeText(value));
  if (typeof value === "bigint") return BigUint64Array.of(value);
  if (typeof value !== "object") return Uint32Array.of(Number(value));
  return ArrayBuffer.isView(value) ? value : Uint32Array.from(value);
}

export function answer(heap: Heap, [name, capacity, destination, sizeResult]: Question, answers: Answers): void {
  const known = NAMES.get(name);
  const value = known && answers[known];
  if (value === undefined) invalid(`${known ? `CL_${known}` : hex(name)} is not something that this call answers.`);
  const { buffer, byteOffset, byteLength } = encode(value);
  if (destination !== 0) {
    if (capacity < byteLength) invalid(`CL_${known} takes ${byteLength} bytes, but there is room for ${capacity}.`);
    heap.bytes(destination, byteLength).set(new Uint8Array(buffer, byteOffset, byteLength));
  }
  heap.setWord(sizeResult, byteLength);
}

/** Gives the calls that list handles or formats their results. Each item is some words. */
export function answerList(
  heap: Heap,
  items: readonly (readonly number[])[],
  capacity: number,
  destination: number,
  countResult: number,
): void {
  if (destination !== 0) {
    if (capacity === 0) invalid("An array is given for the results, but its length is 0.");
    for (const [index, word] of items.slice(0, capacity).flat().entries()) heap.setWord(destination + 4 * index, word);
  }
  heap.setWord(countResult, items.length);
}

export const version = (major: number, minor: number): number => (major << 22) | (minor << 12);

const NAME_VERSION_BYTES = 68;

/** An array of `cl_name_version`. */
export function namesWithVersions(entries: readonly (readonly [name: string, version: number])[]): Uint8Array {
  const bytes = new Uint8Array(NAME_VERSION_BYTES * entries.length);
  for (const [index, [name, number]] of entries.entries()) {
    new DataView(bytes.buffer).setUint32(NAME_VERSION_BYTES * index, number, true);
    bytes.set(encodeText(name), NAME_VERSION_BYTES * index + 4);
  }
  return bytes;
}
