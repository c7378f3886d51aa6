// How a call is refused. The dispatch turns what is thrown into a status and a message.

import { ERRORS } from "./constants.js";

export type ErrorName = keyof typeof ERRORS;

export class Refusal extends Error {
  constructor(
    readonly code: ErrorName,
    message: string,
    /** What the call returns all the same. */
    readonly result = 0,
  ) {
    super(message);
  }
}

export function refuse(code: ErrorName, message: string): never {
  throw new Refusal(code, message);
}

export function invalid(message: string): never {
  refuse("CL_INVALID_VALUE", message);
}

export const hex = (value: number): string => `0x${value.toString(16)}`;

/** Gives any error its OpenCL name. It goes by `code`, since a page's context has its own copy of each class. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const { code, message, stack } = error as Error & { code?: string };
  if (code !== undefined && code in ERRORS) return new Refusal(code as ErrorName, message);
  if (error instanceof RangeError) return new Refusal("CL_OUT_OF_HOST_MEMORY", message);
  return new Refusal("CL_OUT_OF_RESOURCES", `This is a fault in cleat. Please report it: ${stack ?? error}`);
}
