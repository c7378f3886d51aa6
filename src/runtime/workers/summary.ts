// A program as plain data, which can pass between threads. Its IR stays inside the binary.

import { declaredLocalBytes } from "../../compiler/local-memory.js";
import { type Needs, needsOf } from "../../compiler/parts/needs.js";
import type { CompiledProgram, KernelInfo } from "../../compiler/program.js";

export type KernelSummary = Omit<KernelInfo, "func"> & { readonly localMemoryBytes: number };

export interface ProgramSummary extends Pick<CompiledProgram, "types" | "options" | "buildLog"> {
  readonly kernels: readonly KernelSummary[];
  readonly globalVariableBytes: number;
  readonly needs: Needs;
  readonly binary: Uint8Array;
}

export function summarise(program: CompiledProgram, binary: Uint8Array): ProgramSummary {
  const { types, options, buildLog } = program;
  const kernels = program.kernels.map((kernel) => {
    const { func: _, ...fields } = kernel;
    return { ...fields, localMemoryBytes: declaredLocalBytes(kernel) };
  });
  return {
    kernels,
    types,
    options,
    buildLog,
    globalVariableBytes: program.globals?.size ?? 0,
    needs: needsOf(program),
    binary,
  };
}
