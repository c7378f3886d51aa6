// Boxes of bytes: rows and slices at given pitches, in a buffer or in the program's memory.

import { invalid } from "../errors.js";
import type { Heap, Triple } from "../heap.js";
import type { HostRange } from "../scheduling/command.js";

export class Box implements HostRange {
  readonly end: number;

  /** `size` is the bytes in a row, the rows in a slice, and the slices. None is 0. */
  constructor(
    readonly start: number,
    readonly size: Triple,
    readonly rowPitch = size[0],
    readonly slicePitch = rowPitch * size[1],
  ) {
    this.end = start + (size[2] - 1) * slicePitch + (size[1] - 1) * rowPitch + size[0];
  }

  get byteLength(): number {
    return this.size[0] * this.size[1] * this.size[2];
  }

  get isTight(): boolean {
    return this.end - this.start === this.byteLength;
  }

  movedBy(offset: number): Box {
    return new Box(this.start + offset, this.size, this.rowPitch, this.slicePitch);
  }

  /** Where each row starts, in rising order. */
  *rows(): Generator<number> {
    for (let slice = 0; slice < this.size[2]; slice++) {
      for (let row = 0; row < this.size[1]; row++) yield this.start + slice * this.slicePitch + row * this.rowPitch;
    }
  }

  /** Whether two boxes of one size share a byte. Their rows may interleave without doing so. */
  overlaps(other: Box): boolean {
    if (this.end <= other.start || other.end <= this.start) return false;
    const width = this.size[0];
    const otherRows = other.rows();
    let next = otherRows.next();
    for (const row of this.rows()) {
      while (!next.done && next.value + width <= row) next = otherRows.next();
      if (!next.done && next.value < row + width) return true;
    }
    return false;
  }
}

export const runOf = (start: number, byteLength: number): Box => new Box(start, [byteLength, 1, 1]);

export function readRegion(heap: Heap, pointer: number): Triple {
  const region = heap.triple(pointer);
  if (region.includes(0)) invalid(`The region is ${region.join(" x ")}. No side may be 0.`);
  return region;
}

/** Checks that a box's offsets count from a pointer to the program's memory, and gives it as addresses. */
export function inHost(heap: Heap, pointer: number, box: Box): Box {
  heap.check(pointer, box.end);
  return box.movedBy(pointer);
}

/** The box's bytes, tightly packed. They may be the program's own, so use them at once. */
export function gather(heap: Heap, box: Box): Uint8Array {
  if (box.isTight) return heap.bytes(box.start, box.byteLength);
  const packed = new Uint8Array(box.byteLength);
  let at = 0;
  for (const row of box.rows()) {
    packed.set(heap.bytes(row, box.size[0]), at);
    at += box.size[0];
  }
  return packed;
}

export function scatter(heap: Heap, box: Box, packed: Uint8Array): void {
  if (box.isTight) {
    heap.bytes(box.start, box.byteLength).set(packed);
    return;
  }
  let at = 0;
  for (const row of box.rows()) {
    heap.bytes(row, box.size[0]).set(packed.subarray(at, at + box.size[0]));
    at += box.size[0];
  }
}
