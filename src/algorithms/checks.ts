// OpenCL C's element types as the host sees them, and checks on the settings and buffers that users pass.

import { CLError, type DeviceBuffer } from "../index.js";

interface Scalar {
  readonly bytes: number;
  /** The typed arrays that hold it. */
  readonly arrays: readonly string[];
  readonly lowest: string;
  readonly highest: string;
}

const integer = (bytes: number, lowest: string, highest: string, ...arrays: string[]): Scalar => ({
  bytes,
  arrays,
  lowest,
  highest,
});
const real = (bytes: number, ...arrays: string[]): Scalar => ({
  bytes,
  arrays,
  lowest: "-INFINITY",
  highest: "INFINITY",
});

export const SCALARS: ReadonlyMap<string, Scalar> = new Map([
  ["char", integer(1, "CHAR_MIN", "CHAR_MAX", "Int8Array")],
  ["uchar", integer(1, "0", "UCHAR_MAX", "Uint8Array", "Uint8ClampedArray")],
  ["short", integer(2, "SHRT_MIN", "SHRT_MAX", "Int16Array")],
  ["ushort", integer(2, "0", "USHRT_MAX", "Uint16Array")],
  ["int", integer(4, "INT_MIN", "INT_MAX", "Int32Array")],
  ["uint", integer(4, "0", "UINT_MAX", "Uint32Array")],
  ["long", integer(8, "LONG_MIN", "LONG_MAX", "BigInt64Array")],
  ["ulong", integer(8, "0", "ULONG_MAX", "BigUint64Array")],
  ["half", real(2, "Uint16Array", "Float16Array")],
  ["float", real(4, "Float32Array")],
  ["double", real(8, "Float64Array")],
]);

/** A scalar type, or a vector's lanes. */
export const laneOf = (type: string): Scalar | undefined => SCALARS.get(type.replace(/(2|3|4|8|16)$/, ""));

export const isReal = (scalar: Scalar): boolean => scalar.highest === "INFINITY";

export interface ElementType {
  readonly name: string;
  readonly bytes: number;
}

export const UINT: ElementType = { name: "uint", bytes: 4 };

export const invalid = (message: string): CLError => new CLError("CL_INVALID_VALUE", message);

export function checkText(text: unknown, what: string): string {
  if (typeof text === "string" && text.trim() !== "") return text;
  throw invalid(`${what} must be a string of OpenCL C.`);
}

/** A type goes into a macro, so it is held to words and stars. */
export function checkTypeName(type: unknown, what: string): string {
  const name = checkText(type, what).trim();
  if (/^[A-Za-z_][\w *]*$/.test(name)) return name;
  throw invalid(`${what} must name a type, but is ${JSON.stringify(name)}. Declare other types in the preamble.`);
}

export function checkWhole(value: number, lowest: number, highest: number, what: string): number {
  if (Number.isInteger(value) && value >= lowest && value <= highest) return value;
  throw invalid(`${what} must be a whole number from ${lowest} to ${highest}, but is ${String(value)}.`);
}

/** The number of elements in a buffer that is only moved, so that its own type does not matter. */
export function countElements(buffer: DeviceBuffer, element: ElementType, what: string): number {
  if (!buffer?.gpuBuffer) {
    throw new CLError("CL_INVALID_MEM_OBJECT", `${what} must be a buffer. Make one with context.createBuffer.`);
  }
  if (buffer.byteLength % element.bytes === 0) return buffer.byteLength / element.bytes;
  throw invalid(`${what} has ${buffer.byteLength} bytes, but each ${element.name} takes ${element.bytes}.`);
}

/** The number of elements in a buffer, which must be of the typed array that suits them. */
export function checkElements(buffer: DeviceBuffer, element: ElementType, what: string, least = 0): number {
  const count = countElements(buffer, element, what);
  const arrays = laneOf(element.name)?.arrays;
  if (arrays && !arrays.includes(buffer.type.name)) {
    throw invalid(
      `${what} is a ${buffer.type.name} buffer, but ${element.name} needs a ${arrays[0]} one. ` +
        `To reinterpret its bytes, pass buffer.as(${arrays[0]}).`,
    );
  }
  if (count < least) throw invalid(`${what} has room for ${count} of ${element.name}, but needs ${least}.`);
  return count;
}

export function overlap(first: DeviceBuffer, second: DeviceBuffer): boolean {
  const start = Math.max(first.byteOffset, second.byteOffset);
  const end = Math.min(first.byteOffset + first.byteLength, second.byteOffset + second.byteLength);
  return first.gpuBuffer === second.gpuBuffer && start < end;
}

export function checkApart(first: DeviceBuffer, second: DeviceBuffer, what: string): void {
  if (overlap(first, second)) throw new CLError("CL_MEM_COPY_OVERLAP", `${what} overlap. Give each its own memory.`);
}
