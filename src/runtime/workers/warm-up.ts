// Readies both stages of the compiler while a device opens, which takes far longer. Any first build is slow, because a
// worker must start and the JavaScript engine compiles the compiler as it goes.

import { decodeProgram } from "../../compiler/binary/stored.js";
import type { LaunchShape } from "../../compiler/launch.js";
import { compileShader } from "../../compiler/shader.js";
import { CORE_TARGET } from "../../compiler/target.js";
import type { frontJobs } from "./front-jobs.js";
import type { Remote } from "./remote.js";
import { SAMPLE } from "./sample.js";

const SAMPLE_LAUNCH: LaunchShape = {
  args: [{ kind: "buffer", binding: 0, atStart: true, alignment: 16, granule: 16 }, { kind: "value" }],
  workDim: 1,
  localSize: [64, 1, 1],
};

/** Resolves as soon as the worker can get on by itself, since Dawn then blocks this thread. */
export async function compileSample(frontWorker: Remote<typeof frontJobs>): Promise<void> {
  async function bothStages(): Promise<void> {
    const summary = await frontWorker.ask("program", SAMPLE);
    const program = summary && "binary" in summary && decodeProgram(summary.binary);
    if (program) compileShader(program, program.kernels[0], SAMPLE_LAUNCH, CORE_TARGET);
  }
  // A real build will report whatever is wrong.
  bothStages().catch(() => {});
  await frontWorker.launch;
}
