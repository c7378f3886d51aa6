// What a program holds once it is built, and its form as bytes.
//
// An executable's bytes are the JavaScript API's program binary. A compiled object or a library is preprocessed text,
// which the compiler links by reading it, under a first line that says which of the two it is.

import type { Context, Program } from "../../index.js";
import { CL } from "../constants.js";
import { decodeText, encodeText } from "../heap.js";

export type Product =
  | { readonly type: number; readonly executable: Program; readonly units?: undefined }
  | { readonly type: number; readonly executable?: undefined; readonly units: string };

const FIRST_LINES = new Map([
  [CL.PROGRAM_BINARY_TYPE_COMPILED_OBJECT, "cleat object 1\n"],
  [CL.PROGRAM_BINARY_TYPE_LIBRARY, "cleat library 1\n"],
]);

export const executableOf = (executable: Program): Product => ({ type: CL.PROGRAM_BINARY_TYPE_EXECUTABLE, executable });

export const bytesOf = ({ type, executable, units }: Product): Uint8Array =>
  executable?.binary() ?? encodeText(`${FIRST_LINES.get(type)}${units}`);

export async function openBinary(gpu: Context, bytes: Uint8Array): Promise<Product> {
  for (const [type, line] of FIRST_LINES) {
    if (decodeText(bytes.subarray(0, line.length)) !== line) continue;
    return { type, units: decodeText(bytes.subarray(line.length)) };
  }
  return executableOf(await gpu.loadProgram(bytes));
}
