// The first stage: from source text to the IR of each kernel.

import { LIMITS } from "../limits.js";
import type { CompiledProgram, KernelInfo } from "../program.js";
import { checkCallGraph } from "./check/call-graph.js";
import { Reporter } from "./diagnostics.js";
import { Lowering } from "./lower/functions.js";
import { type BuildOptions, parseOptions } from "./options.js";
import { translationUnit } from "./parse/declarations.js";
import { printTokens } from "./preprocess/output.js";
import { preprocess } from "./preprocess/preprocessor.js";
import { argumentInfo, recordTypes } from "./reflection.js";
import type { Token } from "./token.js";
import { type Dialect, Unit } from "./unit.js";

export interface CompileSettings {
  /** The options of `clBuildProgram`. */
  readonly options?: string;
  /** The text for each name that `#include` may give. */
  readonly headers?: Readonly<Record<string, string>>;
  /** The source's name in diagnostics. */
  readonly fileName?: string;
  /** Whether `cl_khr_subgroups` is offered. */
  readonly subgroups?: boolean;
  /** Finds a header that is not among `headers`. */
  readHeader?(path: string): string | undefined;
}

const DOUBLE_USE = /^(convert_|as_)?double(\d+(_\w+)?|_rt.)?$|^OPENCL EXTENSION cl_(khr|amd)_fp64 : enable$/;

/** `double` is emulated, so `x * 0.5` must not drag a program that never asks for it into emulation. */
function literalType(tokens: readonly Token[], options: BuildOptions): Dialect["literals"] {
  if (options.singlePrecisionConstant) return "float";
  return tokens.some(({ text }) => text.length > 5 && DOUBLE_USE.test(text)) ? "double" : "weak";
}

/** Throws a `BuildError` if the source has errors. */
export function compileProgram(source: string, settings: CompileSettings = {}): CompiledProgram {
  const options = parseOptions(settings.options);
  const reporter = new Reporter(options.warningMode);
  const tokens = preprocess(source, reporter, { ...settings, options });
  const dialect = {
    library: false,
    subgroups: !!settings.subgroups,
    version: options.code.languageVersion,
    addressBits: options.code.addressBits,
    literals: literalType(tokens, options),
  };
  const unit = new Unit(tokens, reporter, dialect);
  translationUnit(unit);
  reporter.throwIfFailed();
  const declaredKernels = unit.functions.filter(({ kernel }) => kernel);
  checkCallGraph(declaredKernels, reporter);

  const lowering = new Lowering(reporter, LIMITS.instructions);
  const kernels = declaredKernels.map((declared): KernelInfo => {
    const { name, requiredLocalSize, requiredSubGroupSize, launchAttributes, definition } = declared;
    const { func, usesGroups } = lowering.lowered(declared);
    const args = definition?.params.map(argumentInfo) ?? [];
    const attributes = [...launchAttributes].join(" ");
    return { name, func, args, requiredLocalSize, requiredSubGroupSize, usesGroups, usesGlobals: false, attributes };
  });
  reporter.throwIfFailed();
  return {
    kernels,
    types: recordTypes(unit.fileScope),
    options: options.code,
    warnings: reporter.diagnostics,
    buildLog: reporter.log,
    origin: { preprocessed: () => printTokens(tokens), options: settings.options ?? "" },
  };
}
