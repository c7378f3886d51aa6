// Compiles a kernel down to a shader with no device, validating the IR after every pass.

import { compileProgram } from "../../src/compiler/front/compile.js";
import type { Func } from "../../src/compiler/ir/nodes.js";
import type { ArgumentShape, LaunchShape, Shader } from "../../src/compiler/launch.js";
import { installAllParts } from "../../src/compiler/parts/all.js";
import { Linker } from "../../src/compiler/passes/specialise/link.js";
import { compileShader } from "../../src/compiler/shader.js";
import { CORE_TARGET, type TargetChanges, withChanges } from "../../src/compiler/target.js";

installAllParts();

export function shaderFor(source: string, launch: Partial<LaunchShape> = {}, target: TargetChanges = {}): Shader {
  const program = compileProgram(source, { fileName: "test.cl" });
  const [kernel] = program.kernels;
  const args = kernel.args.map(({ kind }, binding): ArgumentShape => {
    if (kind === "buffer") return { kind, binding, atStart: true, alignment: 16, granule: 16 };
    return kind === "local" ? { kind, bytes: 256 } : { kind: "value" };
  });
  const shape = { args, workDim: 1, localSize: [64, 1, 1] as const, ...launch };
  return compileShader(program, kernel, shape, withChanges(CORE_TARGET, { testing: { validate: true }, ...target }));
}

/** The first kernel's IR, with its calls and built-ins linked. */
export function linkedKernel(source: string): Func {
  const { kernels, options } = compileProgram(source);
  return new Linker({ target: CORE_TARGET, options }).link(kernels[0].func);
}
