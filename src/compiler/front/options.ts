// Parses the options string of clBuildProgram.

import { CLError } from "../errors.js";
import type { CodeOptions, LanguageVersion } from "../program.js";
import { suggestion, type WarningMode } from "./diagnostics.js";

export interface BuildOptions {
  /** The `-D` and `-U` options, in order, as directives. */
  readonly directives: string;
  readonly includePaths: readonly string[];
  /** `-cl-single-precision-constant` */
  readonly singlePrecisionConstant: boolean;
  readonly finiteMath: boolean;
  readonly warningMode: WarningMode;
  readonly code: CodeOptions;
  /** The options that still matter once the source is preprocessed. */
  readonly lasting: string;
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

/** Those of them whose value may be the next word, as in `-cl-nv-arch sm_35`. */
const TAKES_WORD = /^-(cl-(nv|intel|arm|amd|qcom)|nv)-[^=]+$/;
/** These hand the next word, which is itself an option, to a part of another compiler. */
const FORWARDS_WORD = /^-(mllvm|Xclang|Xptxas)$/;

const LANGUAGE_VERSIONS: Record<string, LanguageVersion> = {
  "CL1.2": 120,
  "CL2.0": 200,
  "CL3.0": 300,
  "CL1.0": 100,
  "CL1.1": 110,
  // It adds nothing to the language that 3.0 lacks here.
  "CL3.1": 300,
};

/** Options of the form `name=value`, with the values of each. The first is the default. */
const CHOICES = new Map([
  ["-cl-std", Object.keys(LANGUAGE_VERSIONS)],
  ["-cleat-address-bits", ["32", "64"]],
  ["-cleat-double", ["exact", "pairs"]],
]);

/** Throws `CL_INVALID_BUILD_OPTIONS` for an option that is unknown or incomplete. */
export function parseOptions(text = ""): BuildOptions {
  const flags = new Set<string>();
  const includePaths: string[] = [];
  let directives = "";
  const chosen = new Map([...CHOICES].map(([name, [first]]) => [name, first]));
  const words = splitWords(text);
  for (let i = 0; i < words.length; i++) {
    const word = words[i];
    const [name] = word.split("=");
    if (/^-[DUI]/.test(word)) {
      const value = word.slice(2) || words[++i] || refuse(`'${word}' needs a value after it`);
      if (word[1] === "I") includePaths.push(unquote(value));
      else directives += directiveFor(word[1] === "D", value);
    } else if (CHOICES.has(name)) chosen.set(name, choiceIn(word, name));
    else if (FLAGS.includes(word)) flags.add(word);
    else if (FORWARDS_WORD.test(word) || (TAKES_WORD.test(word) && /^[^-]/.test(words[i + 1] ?? ""))) i++;
    else if (!IGNORED.test(word)) refuse(`unknown option '${word}'${suggestion(name, [...FLAGS, ...CHOICES.keys()])}`);
  }
  const languageVersion = LANGUAGE_VERSIONS[chosen.get("-cl-std") as string];
  const fastMath = flags.has("-cl-fast-relaxed-math");
  return {
    directives,
    includePaths,
    singlePrecisionConstant: flags.has("-cl-single-precision-constant"),
    finiteMath: fastMath || flags.has("-cl-finite-math-only"),
    warningMode: flags.has("-w") ? "ignore" : flags.has("-Werror") ? "error" : "report",
    lasting: [...flags, ...[...chosen].map((choice) => choice.join("="))].join(" "),
    code: {
      languageVersion,
      uniformGroups: languageVersion < 200 || flags.has("-cl-uniform-work-group-size"),
      addressBits: chosen.get("-cleat-address-bits") === "64" ? 64 : 32,
      doubles: chosen.get("-cleat-double") === "pairs" ? "pairs" : "exact",
      fastMath,
      unsafeMath: fastMath || flags.has("-cl-unsafe-math-optimizations"),
      exactDivideSqrt: flags.has("-cl-fp32-correctly-rounded-divide-sqrt"),
      checkBounds: flags.has("-cleat-check-bounds"),
    },
  };
}

function choiceIn(word: string, name: string): string {
  const values = CHOICES.get(name) as string[];
  const fault = name === "-cl-std" ? "names no OpenCL C version" : "has no such value";
  return (
    values.find((value) => `${name}=${value}`.toLowerCase() === word.toLowerCase()) ??
    refuse(
      `'${word}' ${fault}; use ${values
        .slice(0, 3)
        .map((value) => `${name}=${value}`)
        .join(" or ")}`,
    )
  );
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
