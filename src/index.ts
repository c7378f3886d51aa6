// The package's main entry point. Everything here is public.
/// <reference lib="esnext.disposable" preserve="true" />

export { BuildError, CLError, type CLErrorCode, type Diagnostic } from "./compiler/errors.js";
export type * from "./runtime/api/context.js";
export type * from "./runtime/api/memory.js";
export type * from "./runtime/api/program.js";
export type * from "./runtime/api/queue.js";
export { createContext } from "./runtime/context.js";
export { localMemory } from "./runtime/kernels/arguments.js";
