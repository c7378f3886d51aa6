// Boxes of bytes in flat memory. A size is the bytes of a row, the rows and the slices.

import type { Triple } from "../../compiler/program.js";

/** Where a box starts, and how far apart its rows and slices are, in bytes. */
export interface BoxLayout {
  readonly offset: number;
  readonly rowPitch: number;
  readonly slicePitch: number;
}

export const tightLayout = ([rowBytes, rows]: Triple, offset = 0): BoxLayout => ({
  offset,
  rowPitch: rowBytes,
  slicePitch: rowBytes * rows,
});
export const volumeOf = ([x, y, z]: Triple): number => x * y * z;

/** Copies a box of bytes on the host. */
export function copyRows(
  source: Uint8Array,
  from: BoxLayout,
  destination: Uint8Array,
  to: BoxLayout,
  size: Triple,
): void {
  for (let slice = 0; slice < size[2]; slice++) {
    for (let row = 0; row < size[1]; row++) {
      const start = from.offset + row * from.rowPitch + slice * from.slicePitch;
      destination.set(source.subarray(start, start + size[0]), to.offset + row * to.rowPitch + slice * to.slicePitch);
    }
  }
}
