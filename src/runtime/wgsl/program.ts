// Programs in hand-written WGSL. This module, and wgsl_reflect with it, loads on first use.

import { BuildError, CLError, type Diagnostic } from "../../compiler/errors.js";
import type { Kernel, Program } from "../api/program.js";
import type { Engine } from "../engine/engine.js";
import { inScope } from "../engine/faults.js";
import { Pipeline } from "../engine/pipeline.js";
import { programOf } from "../kernels/program.js";
import { WgslKernel } from "./kernel.js";
import { type EntryPoint, reflect } from "./reflect.js";
import { workgroupSize } from "./workgroup-size.js";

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

/** Gives the kernel's name, and what makes it. */
async function buildKernel(engine: Engine, entry: EntryPoint): Promise<[string, () => Kernel]> {
  const { name, code, args } = entry;
  const most = engine.device.limits.maxUniformBufferBindingSize;
  const oversized = args.find(({ byteLength }) => byteLength > most);
  if (oversized) throw new Error(`'${oversized.name}' is over this device's limit of ${most} bytes. Use var<storage>.`);
  const slots = args.map(({ slot }) => slot);
  const pipeline = new Pipeline(engine, { name, code, entryPoint: name, slots, paramSources: [] });
  await pipeline.build();
  const size = await workgroupSize(engine, code, name);
  return [name, () => new WgslKernel(engine, entry, size, pipeline)];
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
  const kernels = reflection.entryPoints.map((entry) =>
    buildKernel(engine, entry).catch((error: Error) => refuse(entry.line, String(error.cause ?? error.message))),
  );
  return programOf(engine, {
    kernels: new Map(await Promise.all(kernels)),
    types: reflection.types,
    buildLog: render(diagnostics),
    binary() {
      throw new CLError("CL_INVALID_OPERATION", "A WGSL program has no binary. Keep its source.");
    },
  });
}
