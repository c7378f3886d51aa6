// Builds source with the first stage alone.

import { BuildError } from "../../src/compiler/errors.js";
import { type CompileSettings, compileProgram } from "../../src/compiler/front/compile.js";
import { validateFunc } from "../../src/compiler/ir/validate.js";

export const kernel = (body: string): string => `kernel void k(global int* out) {\n${body}\n}`;

/** The build log, whether or not the build succeeds. The IR of a build that does is validated. */
export function logOf(source: string, settings?: CompileSettings): string {
  try {
    const { kernels, buildLog } = compileProgram(source, { fileName: "a.cl", ...settings });
    for (const { func } of kernels) validateFunc(func);
    return buildLog;
  } catch (error) {
    if (error instanceof BuildError) return error.message;
    throw error;
  }
}
