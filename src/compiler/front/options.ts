// Parses the options string of clBuildProgram.

import { CLError } from "../errors.js";
import type { CodeOptions } from "../program.js";
import { suggestion, type WarningMode } from "./diagnostics.js";

export interface BuildOptions {
  /** The `-D` and `-U` options, in order, as directives. */
  readonly directives: string;
  readonly includePaths: readonly string[];
  /** From `-cl-std`: 120 for `CL1.2`. */
  readonly languageVersion: number;
  /** `-cl-single-precision-constant` */
  readonly singlePrecisionConstant: boolean;
  readonly finiteMath: boolean;
  readonly warningMode: WarningMode;
  readonly code: CodeOptions;
}

/** Options with no value. Those that nothing reads permit something that the compiler need not do. */
const FLAGS = [
  "-w",
  "-Werror",
  "-cl-single-precision-constant",
  "-cl-denorms-are-zero",
  "-cl-fp32-correctly-rounded-divide-sqrt",
  "-cl-opt-disable",
  "-cl-strict-aliasing",
  "-cl-mad-enable",
  "-cl-no-signed-zeros",
  "-cl-unsafe-math-optimizations",
  "-cl-finite-math-only",
  "-cl-fast-relaxed-math",
  "-cl-kernel-arg-info",
  "-cl-uniform-work-group-size",
  "-cl-no-subgroup-ifp",
  "-cleat-check-bounds",
];

/** Vendors' tuning, debugging and warning options, none of which changes what a program means. */
const IGNORED =
  /^-(cl-(nv|intel|arm|amd|qcom)-.+|nv-.+|O[0-5s]?|g\d?|W[a-z].*|save-temps.*|f(no-)?(bin-.+|strict-aliasing|unroll-loops|inline|builtin))$/;

const LANGUAGE_VERSIONS = [100, 110, 120, 200, 300, 310];

/** Throws `CL_INVALID_BUILD_OPTIONS` for an option that is unknown or incomplete. */
export function parseOptions(text = ""): BuildOptions {
  const flags = new Set<string>();
  const includePaths: string[] = [];
  let directives = "";
  let languageVersion = 120;
  const words = splitWords(text);
  for (let i = 0; i < words.length; i++) {
    const word = words[i];
    if (/^-[DUI]/.test(word)) {
      const value = word.slice(2) || words[++i] || refuse(`'${word}' needs a value after it`);
      if (word[1] === "I") includePaths.push(unquote(value));
      else directives += directiveFor(word[1] === "D", value);
    } else if (word.startsWith("-cl-std=")) {
      languageVersion = Math.round(Number(/=CL(\d\.\d)$/i.exec(word)?.[1]) * 100);
      if (!LANGUAGE_VERSIONS.includes(languageVersion))
        refuse(`'${word}' names no OpenCL C version; use -cl-std=CL1.2`);
    } else if (FLAGS.includes(word)) flags.add(word);
    else if (!IGNORED.test(word)) refuse(`unknown option '${word}'${suggestion(word, FLAGS)}`);
  }
  const fastMath = flags.has("-cl-fast-relaxed-math");
  return {
    directives,
    includePaths,
    languageVersion,
    singlePrecisionConstant: flags.has("-cl-single-precision-constant"),
    finiteMath: fastMath || flags.has("-cl-finite-math-only"),
    warningMode: flags.has("-w") ? "ignore" : flags.has("-Werror") ? "error" : "report",
    code: {
      fastMath,
      unsafeMath: fastMath || flags.has("-cl-unsafe-math-optimizations"),
      exactDivideSqrt: flags.has("-cl-fp32-correctly-rounded-divide-sqrt"),
      checkBounds: flags.has("-cleat-check-bounds"),
    },
  };
}

/** Splits at white space outside double quotes. */
function splitWords(text: string): string[] {
  if (text.length > 1_000_000) refuse("they are longer than 1,000,000 characters; put the definitions in a header");
  const words: string[] = text.match(/(?:\\"|'"'|"(?:\\.|[^"\\\r\n])*"|[^\s"\0])+|"/g) ?? [];
  if (words.includes('"')) refuse("a double quote is not closed");
  return words;
}

/** Double quotes group words, as in a shell, and `\"` is a quote itself. */
function unquote(word: string): string {
  return word.replace(/\\"|'"'|"/g, (quote) => quote.replace(/^"|\\/, ""));
}

function directiveFor(define: boolean, word: string): string {
  const match = /^([A-Za-z_$][\w$]*(?:\([^)]*\))?)(?:=(.*))?$/.exec(unquote(word));
  if (!match) refuse(`'${word}' does not start with a macro name`);
  // The comment keeps a final backslash from joining the next directive to this one.
  return define ? `#define ${match[1]} ${match[2] ?? 1} //\n` : `#undef ${match[1]}\n`;
}

function refuse(reason: string): never {
  throw new CLError("CL_INVALID_BUILD_OPTIONS", `Invalid build options: ${reason}`);
}
