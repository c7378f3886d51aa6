// Checks on the values that users pass, and the small helpers that go with them.

import { CLError, type CLErrorCode } from "../compiler/errors.js";
import { describe } from "../compiler/usage.js";
import type { TypedArray, TypedArrayConstructor } from "./api/memory.js";

export { describe };

export const invalid = (message: string, options?: ErrorOptions): CLError =>
  new CLError("CL_INVALID_VALUE", message, options);

export function bytesOf(data: ArrayBufferView): Uint8Array {
  try {
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  } catch (cause) {
    const problem = `The memory of ${describe(data)} has been transferred or has grown. Pass an array that has its data.`;
    throw invalid(problem, { cause });
  }
}

export const isTypedArray = (value: unknown): value is TypedArray =>
  ArrayBuffer.isView(value) && "BYTES_PER_ELEMENT" in value;

export const isList = (value: unknown): value is readonly unknown[] | TypedArray =>
  Array.isArray(value) || isTypedArray(value);

/** The built-in class of an array, so that Node's `Buffer` counts as a `Uint8Array`. */
export const typeOfArray = (data: TypedArray): TypedArrayConstructor => globalThis[data[Symbol.toStringTag]];

export const isFloatArray = (type: TypedArrayConstructor): boolean => type.name.startsWith("Float");

export const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;

export function checkCount(value: unknown, what: string, code: CLErrorCode = "CL_INVALID_VALUE"): number {
  if (isCount(value)) return value;
  throw new CLError(code, `${what} must be a whole number, 0 or more, but is ${describe(value)}.`);
}

/** Checks a number, or one to three numbers, and pads it to three with `rest`. */
export function checkSize(size: unknown, rest: number, what: string): [number, number, number] {
  const given: readonly unknown[] = isList(size) ? [...size] : [size];
  if (given.length < 1 || given.length > 3) {
    throw invalid(`${what} must have one to three numbers, but has ${given.length}.`);
  }
  const at = (axis: number): number => (axis < given.length ? checkCount(given[axis], what) : rest);
  return [at(0), at(1), at(2)];
}

export function checkChoice<T>(
  value: unknown,
  choices: readonly T[],
  what: string,
  code: CLErrorCode = "CL_INVALID_VALUE",
): T {
  if (choices.includes(value as T)) return value as T;
  throw new CLError(code, `${what} is ${describe(value)}. Use one of ${choices.join(", ")}.`);
}

export function checkString(value: unknown, what: string): void {
  if (typeof value !== "string") throw invalid(`${what} must be a string, but is ${describe(value)}.`);
}

/** Checks a setting that may be left out. */
export function checkOptional(value: unknown, type: "boolean" | "function", what: string): void {
  // A number has always counted as a flag. A string such as "false" would mean its opposite.
  const fits = typeof value === type || (type === "boolean" && typeof value === "number");
  if (!fits && value !== undefined && value !== null)
    throw invalid(`${what} must be a ${type}, but is ${describe(value)}.`);
}

export function checkObject<T>(value: T, what: string): T {
  if (typeof value === "object" && value !== null) return value;
  throw invalid(`${what} must be an object, but is ${describe(value)}.`);
}
