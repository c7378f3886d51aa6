// The jobs that need the C front end.

import { serializeProgram } from "../../compiler/binary/index.js";
import { rebuildProgram } from "../../compiler/binary/read.js";
import { type CompileSettings, compileProgram, compileUnit } from "../../compiler/front/compile.js";
import type { CompiledProgram } from "../../compiler/program.js";
import { type ProgramSummary, summarise } from "./summary.js";

export interface SourceRequest {
  readonly source: string;
  readonly settings: Omit<CompileSettings, "readHeader">;
  /** What the caller's `readHeader` has said of each path so far. Absent if the caller has none. */
  readonly answers?: ReadonlyMap<string, string | undefined>;
}

/** The paths that the caller must be asked for before the build is tried again. */
export interface Questions {
  readonly paths: readonly string[];
}

const summaryOf = (program: CompiledProgram): ProgramSummary => summarise(program, serializeProgram(program));

/** Whatever a compilation gives is void if it met a path that has no answer yet. */
function asking<T>(compile: (source: string, settings: CompileSettings) => T) {
  return ({ source, settings, answers }: SourceRequest): T | Questions => {
    const paths: string[] = [];
    function readHeader(path: string): string | undefined {
      if (!answers?.has(path)) paths.push(path);
      return answers?.get(path);
    }
    try {
      const result = compile(source, { ...settings, readHeader: answers && readHeader });
      if (paths.length === 0) return result;
    } catch (error) {
      if (paths.length === 0) throw error;
    }
    return { paths };
  };
}

export const frontJobs = {
  program: asking((source, settings) => summaryOf(compileProgram(source, settings))),
  unit: asking(compileUnit),
  /** For a binary whose IR this release cannot use. */
  rebuild: (binary: Uint8Array): ProgramSummary => summaryOf(rebuildProgram(binary)),
};
