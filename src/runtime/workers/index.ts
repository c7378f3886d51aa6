// Compiles off the main thread, or on it where no worker can start. All contexts share the two workers.

import { decodeProgram } from "../../compiler/binary/stored.js";
import { downloaded } from "../../compiler/download.js";
import type { CompiledUnit, CompileSettings } from "../../compiler/front/compile.js";
import type { LaunchShape, Shader } from "../../compiler/launch.js";
import { loadParts } from "../../compiler/parts/load.js";
import { codePart, loadedLibrary } from "../../compiler/parts/loaded.js";
import type { CompiledProgram } from "../../compiler/program.js";
import { compileShader } from "../../compiler/shader.js";
import { giveWay } from "../../compiler/slices.js";
import type { Target } from "../../compiler/target.js";
import type { frontJobs, Questions, SourceRequest } from "./front-jobs.js";
import type { launchJobs } from "./launch-jobs.js";
import { nodeThreads } from "./messages.js";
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

/** Readies the compiler while a device opens. A page is left out, because it may never need to download the front end. */
export async function warmUp(): Promise<void> {
  if (!nodeThreads()) return;
  // Any program with a function or a private array needs these. A real build will report a failure.
  loadParts(["oversize", "procedures"]).catch(() => {});
  await frontWorker.start();
}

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
    this.decoded ??= decodeProgram(this.summary.binary) as CompiledProgram;
    return compileShader(this.decoded, this.decoded.kernels[kernelIndex], shape, target);
  }

  async shaderInBackground(kernelIndex: number, shape: LaunchShape, target: Target): Promise<Shader> {
    const { binary } = this.summary;
    const request = { programId: this.id, binary, kernelIndex, shape, target, library: loadedLibrary };
    const shader = await launchWorker.ask("shader", request);
    if (shader) return shader;
    if (shape.hot) await loadParts(["hot"]);
    await giveWay();
    return this.shader(kernelIndex, shape, target);
  }
}

type FrontJobs = typeof frontJobs;

async function askFront<Job extends keyof FrontJobs>(
  job: Job,
  input: Parameters<FrontJobs[Job]>[0],
): Promise<ReturnType<FrontJobs[Job]>> {
  const output = await frontWorker.ask(job, input);
  if (output) return output;
  const { frontJobs } = await downloaded("its C compiler", import("./front-jobs.js")).catch((error) => {
    // The connection may come back.
    frontWorker.stop();
    throw error;
  });
  return frontJobs[job](input as never) as ReturnType<FrontJobs[Job]>;
}

/** A worker cannot call `readHeader`, so a job is repeated until it has no more paths to ask for. */
async function answering<T extends object>(
  source: string,
  { readHeader, ...settings }: CompileSettings,
  job: (request: SourceRequest) => Promise<T | Questions>,
): Promise<T> {
  const answers = readHeader && new Map<string, string | undefined>();
  for (;;) {
    const outcome = await job({ source, settings, answers });
    if (!("paths" in outcome)) return outcome;
    for (const path of outcome.paths) answers?.set(path, readHeader?.(path));
  }
}

export const compileSource = async (source: string, settings: CompileSettings): Promise<ProgramCode> =>
  new ProgramCode(await answering<ProgramSummary>(source, settings, (request) => askFront("program", request)));

export const compileSourceUnit = (source: string, settings: CompileSettings): Promise<CompiledUnit> =>
  answering<CompiledUnit>(source, settings, (request) => askFront("unit", request));

/** Takes `binary` for its own. */
export async function openBinary(binary: Uint8Array): Promise<ProgramCode> {
  const asked = binary.length > SMALL_BINARY_BYTES ? await launchWorker.ask("open", binary) : undefined;
  const code = asked === undefined ? await openHere(binary) : asked && new ProgramCode(asked);
  return code ?? new ProgramCode(await askFront("rebuild", binary));
}

async function openHere(binary: Uint8Array): Promise<ProgramCode | undefined> {
  await loadParts(["checks"]);
  const program = codePart("checks").storedProgram(binary);
  return program && new ProgramCode(summarise(program, binary), program);
}
