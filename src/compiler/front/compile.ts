// The first stage: from source text to the IR of each kernel.

import type { Func } from "../ir/nodes.js";
import { calleesFirst } from "../ir/procedures.js";
import { contains } from "../ir/walk.js";
import { LIMITS } from "../limits.js";
import type { CompiledProgram, KernelInfo } from "../program.js";
import { checkCallGraph } from "./check/call-graph.js";
import { Reporter } from "./diagnostics.js";
import { layOutGlobals } from "./globals.js";
import { linkUnits } from "./linkage.js";
import { Lowering } from "./lower/functions.js";
import { mayPrintArguments } from "./lower/printf.js";
import { type BuildOptions, parseOptions } from "./options.js";
import { translationUnit } from "./parse/declarations.js";
import { printTokens } from "./preprocess/output.js";
import { preprocess } from "./preprocess/preprocessor.js";
import { answerQuery } from "./queries.js";
import { argumentInfo, recordTypes } from "./reflection.js";
import type { Token } from "./token.js";
import { linkedOptions, splitUnits, type UnitText, unitOpener } from "./translation-units.js";
import type { CFunction } from "./tree.js";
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
  /** What to do about a missing header, where that is not to add it to `headers`. */
  readonly headerAdvice?: string;
  /** The library's own headers. A program's own header of the same name comes first. */
  readonly suppliedHeaders?: ReadonlyMap<string, string>;
  /** Finds a header that is not among `headers`. */
  readHeader?(path: string): string | undefined;
}

export interface CompiledUnit {
  /** A source that needs no headers or options. Any number of these, joined, build as one program. */
  readonly text: string;
  readonly buildLog: string;
}

const DOUBLE_USE = /^(convert_|as_|atomic_)?double(\d+(_\w+)?|_rt.)?$|^OPENCL EXTENSION cl_(khr|amd)_fp64 : enable$/;

/** `double` is emulated, so `x * 0.5` must not drag a program that never asks for it into emulation. */
function literalType({ tokens, options }: UnitText): Dialect["literals"] {
  if (options.singlePrecisionConstant) return "float";
  return tokens.some(({ text }) => text.length > 5 && DOUBLE_USE.test(text)) ? "double" : "weak";
}

interface Parsed {
  readonly options: BuildOptions;
  readonly reporter: Reporter;
  readonly tokens: readonly Token[];
  readonly texts: readonly UnitText[];
  readonly units: readonly Unit[];
}

function parse(source: string, settings: CompileSettings): Parsed {
  const options = parseOptions(settings.options);
  const reporter = new Reporter(options.warningMode);
  const tokens = preprocess(source, reporter, { ...settings, options, answerQuery });
  const texts = splitUnits(tokens, options, reporter);
  const units = texts.map((text) => {
    const { languageVersion: version, addressBits } = text.options.code;
    const dialect = {
      library: false,
      version,
      addressBits,
      literals: literalType(text),
    };
    const unit = new Unit(text.tokens, reporter, dialect);
    translationUnit(unit);
    return unit;
  });
  reporter.throwIfFailed();
  return { options, reporter, tokens, texts, units };
}

/** Checks one translation unit, which may use what others define. Throws a `BuildError` if it has errors. */
export function compileUnit(source: string, settings: CompileSettings = {}): CompiledUnit {
  const { options, reporter, tokens } = parse(source, settings);
  return { text: printTokens(tokens, unitOpener(options)), buildLog: reporter.log };
}

/** Throws a `BuildError` if the source has errors. */
export function compileProgram(source: string, settings: CompileSettings = {}): CompiledProgram {
  const { options, reporter, tokens, texts, units } = parse(source, settings);
  linkUnits(units, reporter);
  const declaredKernels = units.flatMap(({ functions }) => functions.filter(({ kernel }) => kernel));
  checkCallGraph(declaredKernels, reporter);

  const code = linkedOptions(options, texts);
  const globals = layOutGlobals(units.flatMap(({ statics }) => statics));
  const lowering = new Lowering(reporter, {
    maxInstructions: LIMITS.instructions,
    globals,
    hasLongAddresses: code.addressBits === 64,
    printsArguments: declaredKernels.some(mayPrintArguments),
  });
  const kernels = declaredKernels.map((declared) => kernelInfo(declared, lowering, reporter));
  reporter.throwIfFailed();
  return {
    kernels,
    globals: globals?.block,
    types: new Map(units.flatMap(({ fileScope }) => [...recordTypes(fileScope)])),
    options: code,
    warnings: reporter.diagnostics,
    buildLog: reporter.log,
    origin: { preprocessed: () => printTokens(tokens), options: settings.options ?? "" },
  };
}

const usesSubGroups = (kernel: Func): boolean =>
  calleesFirst([kernel]).some(({ body }) =>
    contains(body, (instr) => instr.op === "builtin" && instr.fn.includes("sub_group")),
  );

function kernelInfo(declared: CFunction, lowering: Lowering, reporter: Reporter): KernelInfo {
  const { name, requiredLocalSize, requiredSubGroupSize, launchAttributes, definition } = declared;
  const { func, usesGroups, usesGlobals } = lowering.lowered(declared);
  const bad = declared.badSubGroupSize;
  if (bad && usesSubGroups(func)) reporter.error(bad.at, bad.message);
  else if (bad) reporter.advise(bad.at, `${bad.message}; it is ignored, as this kernel uses no sub-group function`);
  const args = definition?.params.map(argumentInfo) ?? [];
  const attributes = [...launchAttributes].join(" ");
  return { name, func, args, requiredLocalSize, usesGroups, requiredSubGroupSize, usesGlobals, attributes };
}
