// Compiles off the main thread, or on it where no worker can start. All contexts share the two workers.

import { storedProgram } from "../../compiler/binary/stored.js";
import { downloaded } from "../../compiler/download.js";
import type { CompileSettings } from "../../compiler/front/compile.js";
import type { LaunchShape, Shader } from "../../compiler/launch.js";
import { loadedLibrary } from "../../compiler/parts/loaded.js";
import type { CompiledProgram } from "../../compiler/program.js";
import { compileShader } from "../../compiler/shader.js";
import { nextTask } from "../../compiler/slices.js";
import type { Target } from "../../compiler/target.js";
import type { frontJobs } from "./front-jobs.js";
import type { launchJobs } from "./launch-jobs.js";
import { Remote } from "./remote.js";
import { type ProgramSummary, summarise } from "./summary.js";

/** A binary up to this size opens in a few milliseconds, so it is not worth a worker's download. */
const SMALL_BINARY_BYTES = 32_000;

// Bundlers find a worker's file only in this very form.
const frontWorker = new Remote<typeof frontJobs>({
  fromFile: () => new Worker(new URL("./front-worker.js", import.meta.url), { type: "module" }),
  text: () => import("virtual:worker-text/front-worker"),
});
const launchWorker = new Remote<typeof launchJobs>({
  fromFile: () => new Worker(new URL("./launch-worker.js", import.meta.url), { type: "module" }),
  text: () => import("virtual:worker-text/launch-worker"),
});

const localFrontJobs = async (): Promise<typeof frontJobs> =>
  (await downloaded("its C compiler", import("./front-jobs.js"))).frontJobs;

let programCount = 0;

/** A checked program, ready to give shaders. */
export class ProgramCode {
  private readonly id = ++programCount;

  constructor(
    readonly summary: ProgramSummary,
    /** Decoded only when this thread first compiles a shader. */
    private decoded?: CompiledProgram,
  ) {}

  shader(kernelIndex: number, shape: LaunchShape, target: Target): Shader {
    this.decoded ??= storedProgram(this.summary.binary) as CompiledProgram;
    return compileShader(this.decoded, this.decoded.kernels[kernelIndex], shape, target);
  }

  async shaderInBackground(kernelIndex: number, shape: LaunchShape, target: Target): Promise<Shader> {
    const { binary } = this.summary;
    const request = { programId: this.id, binary, kernelIndex, shape, target, library: loadedLibrary };
    const shader = await launchWorker.ask("shader", request);
    if (shader) return shader;
    await nextTask();
    return this.shader(kernelIndex, shape, target);
  }
}

export async function compileSource(source: string, given: CompileSettings): Promise<ProgramCode> {
  const { readHeader, ...settings } = given;
  // A worker cannot call `readHeader`, so the build is repeated until it has no more paths to ask for.
  const answers = readHeader && new Map<string, string | undefined>();
  for (;;) {
    const request = { source, settings, answers };
    const outcome = (await frontWorker.ask("build", request)) ?? (await localFrontJobs()).build(request);
    if (!("paths" in outcome)) return new ProgramCode(outcome);
    for (const path of outcome.paths) answers?.set(path, readHeader?.(path));
  }
}

/** Takes `binary` for its own. */
export async function openBinary(binary: Uint8Array): Promise<ProgramCode> {
  const summary = binary.length > SMALL_BINARY_BYTES ? await launchWorker.ask("open", binary) : undefined;
  if (summary) return new ProgramCode(summary);
  const program = summary === undefined && storedProgram(binary);
  if (program) return new ProgramCode(summarise(program, binary), program);
  return new ProgramCode((await frontWorker.ask("rebuild", binary)) ?? (await localFrontJobs()).rebuild(binary));
}
