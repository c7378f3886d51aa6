// The jobs of the launch stage. Each request holds all that it needs, so a new worker can take over at any time.

import { storedProgram } from "../../compiler/binary/check.js";
import { decodeProgram } from "../../compiler/binary/stored.js";
import type { LaunchShape, Shader } from "../../compiler/launch.js";
import { entry } from "../../compiler/maps.js";
import { loadedLibrary } from "../../compiler/parts/loaded.js";
import type { CompiledProgram } from "../../compiler/program.js";
import { compileShader } from "../../compiler/shader.js";
import type { Target } from "../../compiler/target.js";
import { RecentMap } from "../recent-map.js";
import { type ProgramSummary, summarise } from "./summary.js";

export interface ShaderRequest {
  /** Tells this binary from any other, so that it is decoded once. */
  readonly programId: number;
  readonly binary: Uint8Array;
  readonly kernelIndex: number;
  readonly shape: LaunchShape;
  readonly target: Target;
  /** The parts of the built-in library that the page has downloaded. */
  readonly library: typeof loadedLibrary;
}

const programs = new RecentMap<number, CompiledProgram>(8);
/** Linked functions are cached by a target's identity, which a message does not keep. */
const targets = new Map<string, Target>();

export const launchJobs = {
  /** Gives null for a binary whose source must be built again. */
  open(binary: Uint8Array): ProgramSummary | null {
    const program = storedProgram(binary);
    return program ? summarise(program, binary) : null;
  },

  shader({ programId, binary, kernelIndex, shape, target, library }: ShaderRequest): Shader {
    Object.assign(loadedLibrary, library);
    const program = entry(programs, programId, () => decodeProgram(binary) as CompiledProgram);
    const device = entry(targets, JSON.stringify(target), () => target);
    return compileShader(program, program.kernels[kernelIndex], shape, device);
  },
};
