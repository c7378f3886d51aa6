// Compiles a kernel down to a shader with no device, validating the IR after every pass.

import { compileProgram } from "../../src/compiler/front/compile.js";
import type { Func } from "../../src/compiler/ir/nodes.js";
import type { ArgumentShape, LaunchShape, Shader } from "../../src/compiler/launch.js";
import { installAllParts } from "../../src/compiler/parts/all.js";
import { Linker } from "../../src/compiler/passes/specialise/link.js";
import { compileShader } from "../../src/compiler/shader.js";
import { CORE_TARGET, type TargetChanges, withChanges } from "../../src/compiler/target.js";

installAllParts();

/** The arguments of `compileShader`, for the first kernel. */
export function compilationOf(source: string, launch: Partial<LaunchShape> = {}, changes: TargetChanges = {}) {
  const program = compileProgram(source, { fileName: "test.cl" });
  const [kernel] = program.kernels;
  const args = kernel.args.map(({ kind }, binding): ArgumentShape => {
    if (kind === "buffer") return { kind, binding, atStart: true, alignment: 16, granule: 16 };
    if (kind === "image") return { kind, order: "RGBA", channelType: "FLOAT" };
    return kind === "local" ? { kind, bytes: 256 } : { kind: "value" };
  });
  const shape: LaunchShape = { args, workDim: 1, localSize: [64, 1, 1], ...launch };
  const target = withChanges(CORE_TARGET, { ...changes, testing: { ...changes.testing, validate: true } });
  return [program, kernel, shape, target] as const;
}

export const shaderFor = (...settings: Parameters<typeof compilationOf>): Shader =>
  compileShader(...compilationOf(...settings));

/** The first kernel's IR, with its calls and built-ins linked. */
export function linkedKernel(source: string): Func {
  const { kernels, options } = compileProgram(source);
  return new Linker({ target: CORE_TARGET, options }).link(kernels[0].func);
}
