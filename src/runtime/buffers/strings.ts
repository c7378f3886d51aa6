// Uploads a list of strings in the form that kernels read most easily.

import type { DeviceStrings } from "../api/memory.js";
import { checkCount, describe, invalid } from "../checks.js";
import type { Engine } from "../engine/engine.js";
import { checkBufferSize, uploadBuffer } from "./buffer.js";

export function createStrings(engine: Engine, strings: readonly string[], width: number | undefined): DeviceStrings {
  const refuse = (problem: string): never => {
    throw invalid(`createStrings: ${problem}`);
  };
  if (!Array.isArray(strings)) refuse(`the list is ${describe(strings)}. Pass an array of strings.`);
  if (width !== undefined) checkCount(width, "createStrings: the width");
  const encoder = new TextEncoder();
  const starts = new Uint32Array(strings.length + 1);
  let byteLength = 0;
  const encoded = Array.from(strings, (text, index) => {
    if (typeof text !== "string") refuse(`item ${index} is ${describe(text)}. Pass only strings.`);
    const bytes = encoder.encode(text);
    if (width !== undefined && bytes.length >= width) {
      refuse(`item ${index} takes ${bytes.length + 1} bytes with its NUL, and the width is ${width}. Raise the width.`);
    }
    byteLength += width ?? bytes.length + 1;
    starts[index + 1] = byteLength;
    return bytes;
  });
  checkBufferSize(engine, byteLength, "createStrings");
  const text = new Uint8Array(byteLength);
  for (const [index, bytes] of encoded.entries()) text.set(bytes, starts[index]);

  const [chars, offsets] = [uploadBuffer(engine, text), uploadBuffer(engine, starts)];
  const release = (): void => {
    chars.release();
    offsets.release();
  };
  return { chars, offsets, release, [Symbol.dispose]: release };
}
