// The program's memory. Growth replaces its ArrayBuffer, so no view of it may be kept across a call or a wait.

import { hex, invalid, refuse } from "./errors.js";
import type { Host } from "./host.js";

export type Triple = [number, number, number];

/** That of `long16`, the widest type. */
export const ALIGNMENT = 128;

export const encodeText = (text: string): Uint8Array => new TextEncoder().encode(text);
export const decodeText = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

/** A copy that ends with a NUL, as a C string does. */
export function terminated(bytes: Uint8Array): Uint8Array {
  const copy = new Uint8Array(bytes.length + 1);
  copy.set(bytes);
  return copy;
}

export class Heap {
  private all = new Uint8Array();
  private view = new DataView(this.all.buffer);

  constructor(private readonly host: Host) {}

  holds(pointer: number, byteLength: number): boolean {
    // A view of memory that has since grown is either empty or too short.
    if (pointer + byteLength <= this.all.length) return true;
    this.all = new Uint8Array(this.host.memory.buffer);
    this.view = new DataView(this.all.buffer);
    return pointer + byteLength <= this.all.length;
  }

  /** Refuses a range that is not the program's memory. */
  check(pointer: number, byteLength: number): void {
    if (pointer === 0) invalid("A pointer that the call needs is NULL.");
    if (this.holds(pointer, byteLength)) return;
    invalid(`The ${byteLength} bytes at ${hex(pointer)} lie outside the program's memory.`);
  }

  bytes(pointer: number, byteLength: number): Uint8Array {
    this.check(pointer, byteLength);
    return this.all.subarray(pointer, pointer + byteLength);
  }

  /** A `cl_uint`, a `size_t`, a handle or a pointer. */
  word(pointer: number): number {
    this.check(pointer, 4);
    return this.view.getUint32(pointer, true);
  }

  words(pointer: number, count: number): number[] {
    this.check(pointer, 4 * count);
    const words = new Array<number>(count);
    for (let index = 0; index < count; index++) words[index] = this.view.getUint32(pointer + 4 * index, true);
    return words;
  }

  triple(pointer: number): Triple {
    return this.words(pointer, 3) as Triple;
  }

  float(pointer: number): number {
    this.check(pointer, 4);
    return this.view.getFloat32(pointer, true);
  }

  long(pointer: number): bigint {
    this.check(pointer, 8);
    return this.view.getBigUint64(pointer, true);
  }

  /** Stores an optional result: it does nothing if `pointer` is NULL. */
  setWord(pointer: number, value: number): void {
    if (pointer === 0) return;
    this.check(pointer, 4);
    this.view.setUint32(pointer, value, true);
  }

  /** A copy of a C string's bytes, without the NUL. */
  stringBytes(pointer: number): Uint8Array {
    this.check(pointer, 1);
    const rest = new Uint8Array(this.host.memory.buffer, pointer);
    return rest.slice(0, rest.indexOf(0));
  }

  string(pointer: number): string {
    return decodeText(this.stringBytes(pointer));
  }

  allocate(byteLength: number): number {
    return (
      this.host.allocate(ALIGNMENT, byteLength) ||
      refuse("CL_OUT_OF_HOST_MEMORY", `The heap has no room for ${byteLength} bytes. Raise -sMAXIMUM_MEMORY.`)
    );
  }

  free(pointer: number): void {
    this.host.free(pointer);
  }
}
