// Programs in hand-written WGSL. This module, and wgsl_reflect with it, loads on first use.

import { BuildError, CLError, type Diagnostic } from "../../compiler/errors.js";
import type { Kernel, Program } from "../api/program.js";
import type { Engine } from "../engine/engine.js";
import { inScope } from "../engine/faults.js";
import { Pipeline } from "../engine/pipeline.js";
import { programOf } from "../kernels/program.js";
import { WgslKernel } from "./kernel.js";
import { reflect } from "./reflect.js";

const render = (diagnostics: readonly Diagnostic[]): string =>
  diagnostics
    .map(({ file, line, column, severity, message }) => `${file}:${line}:${column}: ${severity}: ${message}\n`)
    .join("");

async function diagnose(device: GPUDevice, code: string, file: string): Promise<Diagnostic[]> {
  // The messages say everything, so the scope only keeps the error off the console.
  const [module] = inScope(device, "validation", () => device.createShaderModule({ code }));
  const { messages } = await module.getCompilationInfo();
  return Array.from(messages, ({ type, lineNum: line, linePos: column, message }) => {
    return { severity: type === "info" ? "note" : type, file, line, column, message };
  });
}

export async function buildWgslProgram(engine: Engine, source: string, file: string): Promise<Program> {
  const diagnostics = await diagnose(engine.device, source, file);
  const refuse = (line: number, message: string): never => {
    diagnostics.push({ severity: "error", file, line, column: 1, message });
    throw new BuildError(render(diagnostics), diagnostics);
  };
  if (diagnostics.some(({ severity }) => severity === "error")) throw new BuildError(render(diagnostics), diagnostics);

  let reflection: ReturnType<typeof reflect>;
  try {
    reflection = reflect(source);
  } catch (error) {
    return refuse(1, (error as Error).message);
  }
  const kernels = reflection.entryPoints.map(async (entry): Promise<[string, () => Kernel]> => {
    const { name, code, args, line } = entry;
    const pipeline = new Pipeline(engine, {
      name,
      code,
      entryPoint: name,
      slots: args.map(({ slot }) => slot),
      paramSources: [],
    });
    await pipeline.build().catch((error: Error) => refuse(line, String(error.cause ?? error.message)));
    return [name, () => new WgslKernel(engine, entry, pipeline)];
  });
  return programOf(engine, {
    kernels: new Map(await Promise.all(kernels)),
    types: reflection.types,
    buildLog: render(diagnostics),
    binary() {
      throw new CLError("CL_INVALID_OPERATION", "A WGSL program has no binary. Keep its source.");
    },
  });
}
