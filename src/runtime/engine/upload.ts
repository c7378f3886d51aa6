// Hands host memory to WebGPU's queue. Such a write overtakes commands that are not yet submitted.
/// <reference lib="es2024.arraybuffer" />

import { CLError } from "../../compiler/errors.js";
import type { Verdict } from "./faults.js";

export const judgeUpload: Verdict = (error, outOfMemory) =>
  error &&
  new CLError(
    outOfMemory ? "CL_MEM_OBJECT_ALLOCATION_FAILURE" : "CL_INVALID_OPERATION",
    `A write to the GPU failed: ${error.message}`,
  );

/** Browsers refuse resizable memory, and Dawn for Node crashes on shared memory, so those are copied. */
export const inPlainMemory = (bytes: Uint8Array): Uint8Array =>
  bytes.buffer instanceof ArrayBuffer && !bytes.buffer.resizable ? bytes : bytes.slice();

/** `offset` is a multiple of 4. A last part of a word is padded with zeros. */
export function upload({ queue }: GPUDevice, buffer: GPUBuffer, offset: number, bytes: Uint8Array): void {
  const whole = bytes.length - (bytes.length % 4);
  if (whole > 0) queue.writeBuffer(buffer, offset, inPlainMemory(bytes.subarray(0, whole)));
  if (whole === bytes.length) return;
  const tail = new Uint8Array(4);
  tail.set(bytes.subarray(whole));
  queue.writeBuffer(buffer, offset + whole, tail);
}
