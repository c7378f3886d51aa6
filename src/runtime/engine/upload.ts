// Hands host memory to WebGPU's queue. Such a write overtakes commands that are not yet submitted.
/// <reference lib="es2024.arraybuffer" />

import { CLError } from "../../compiler/errors.js";
import type { Triple } from "../../compiler/program.js";
import type { Core } from "./core.js";
import type { Verdict } from "./faults.js";

type Host = Pick<Core, "device" | "stats">;

const PIECE_BYTES = 2 ** 20;

export const judgeUpload: Verdict = (error, outOfMemory) =>
  error &&
  new CLError(
    outOfMemory ? "CL_MEM_OBJECT_ALLOCATION_FAILURE" : "CL_INVALID_OPERATION",
    `A write to the GPU failed: ${error.message}`,
  );

/** Browsers refuse resizable memory, and Dawn for Node crashes on shared memory, so those are copied. */
const inPlainMemory = (bytes: Uint8Array): Uint8Array =>
  bytes.buffer instanceof ArrayBuffer && !bytes.buffer.resizable ? bytes : bytes.slice();

/**
 * Calls `write` for runs of units that make about a piece, and submits between them. Dawn then reuses one small
 * staging buffer, where a large write would spend five times as long on pinning fresh memory as on the copy.
 */
function inPieces(core: Host, units: number, unitBytes: number, write: (first: number, count: number) => void): void {
  const step = Math.ceil(PIECE_BYTES / unitBytes);
  for (let first = 0; first < units; first += step) {
    if (first > 0) {
      core.device.queue.submit([]);
      core.stats.submits++;
    }
    write(first, Math.min(step, units - first));
  }
}

/** `offset` is a multiple of 4. A last part of a word is padded with zeros. */
export function uploadBytes(core: Host, buffer: GPUBuffer, offset: number, bytes: Uint8Array): void {
  const { queue } = core.device;
  const whole = bytes.length - (bytes.length % 4);
  inPieces(core, whole, 1, (start, length) => {
    queue.writeBuffer(buffer, offset + start, inPlainMemory(bytes.subarray(start, start + length)));
  });
  if (whole === bytes.length) return;
  const tail = new Uint8Array(4);
  tail.set(bytes.subarray(whole));
  queue.writeBuffer(buffer, offset + whole, tail);
}

/** `bytes` are the tightly packed pixels of a box that is not empty. */
export function uploadPixels(
  core: Host,
  texture: GPUTexture,
  [x, y, z]: Triple,
  size: Triple,
  bytes: Uint8Array,
): void {
  const [width, height, depth] = size;
  const sliceBytes = bytes.length / depth;
  const bytesPerRow = sliceBytes / height;
  const write = (slice: number, slices: number, row: number, rows: number): void => {
    const start = slice * sliceBytes + row * bytesPerRow;
    const piece = inPlainMemory(bytes.subarray(start, start + slices * rows * bytesPerRow));
    const place = { texture, origin: [x, y + row, z + slice] };
    core.device.queue.writeTexture(place, piece, { bytesPerRow, rowsPerImage: rows }, [width, rows, slices]);
  };
  if (texture.dimension === "3d") {
    // Before a write to part of a new volume, Dawn would upload zeros for all of it.
    write(0, depth, 0, height);
    return;
  }
  // Small layers go several at a time, and a large one in bands of rows.
  inPieces(core, depth, sliceBytes, (slice, slices) => {
    inPieces(core, height, bytesPerRow, (row, rows) => write(slice, slices, row, rows));
  });
}
