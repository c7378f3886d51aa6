// The `cleat` command. Its diagnostics and exit codes follow clang's.

import { existsSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { parse, resolve } from "node:path";
import { parseArgs } from "node:util";
import { version } from "../../package.json";
import { serializeProgram } from "../compiler/binary/index.js";
import { BuildError } from "../compiler/errors.js";
import { suggestion } from "../compiler/front/diagnostics.js";
import type { CompiledProgram } from "../compiler/program.js";
import { splitBuildFlags } from "./build-flags.js";
import { declarations, declarationsPath } from "./declarations.js";
import { emccFlags } from "./emcc-flags.js";
import { buildOption, compileFile } from "./files.js";
import help from "./help.txt?raw";
import { listIr, listWgsl, STAGES } from "./listings.js";

const FLAGS = {
  D: { type: "string", short: "D", multiple: true },
  U: { type: "string", short: "U", multiple: true },
  I: { type: "string", short: "I", multiple: true },
  output: { type: "string", short: "o" },
  kernel: { type: "string", short: "k" },
  local: { type: "string" },
  arg: { type: "string", multiple: true },
  hot: { type: "boolean" },
  after: { type: "string" },
  passes: { type: "boolean" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean" },
} as const;

const LAUNCH_FLAGS = ["kernel", "local", "arg", "hot"] as const;
const IR_FLAGS = [...LAUNCH_FLAGS, "after", "passes"] as const;

const parseFlags = (args: string[]) => parseArgs({ args, options: FLAGS, allowPositionals: true, tokens: true });
type Flags = ReturnType<typeof parseFlags>["values"];

interface Command {
  make(program: CompiledProgram, flags: Flags): string | Uint8Array;
  defaultOutput(file: string): string;
  /** The flags that it uses, beyond those that all commands do. */
  readonly flags?: readonly string[];
}

const COMMANDS = new Map<string, Command>([
  ["check", { make: () => "", defaultOutput: () => "-" }],
  ["build", { make: serializeProgram, defaultOutput: (file) => `${parse(file).name}.clbin` }],
  ["wgsl", { make: listWgsl, defaultOutput: () => "-", flags: LAUNCH_FLAGS }],
  ["ir", { make: listIr, defaultOutput: () => "-", flags: IR_FLAGS }],
  ["types", { make: declarations, defaultOutput: declarationsPath }],
]);

const identityOf = (path: string): string => (existsSync(path) ? realpathSync(path) : resolve(path));

function readSource(file: string): string {
  if (file === "-") return readFileSync(0, "utf8");
  if (!existsSync(file)) throw new Error(`no such file or directory: '${file}'`);
  if (statSync(file).isDirectory()) throw new Error(`'${file}' is a directory`);
  return readFileSync(file, "utf8");
}

/** `taken` holds the files that this run reads or has written, none of which it may overwrite. */
function runOnFile(command: Command, file: string, options: readonly string[], flags: Flags, taken: Set<string>): void {
  const program = compileFile(readSource(file), {
    fileName: file === "-" ? "<stdin>" : file,
    options,
    headerAdvice: "add its folder with -I",
    onLookup: (header, found) => found && taken.add(identityOf(header)),
  });
  process.stderr.write(program.buildLog);
  const result = command.make(program, flags);
  const output = flags.output ?? (file === "-" ? "-" : command.defaultOutput(file));
  if (output === "-") process.stdout.write(result);
  else if (taken.has(identityOf(output))) throw new Error(`the output for '${file}' would overwrite '${output}'`);
  else {
    writeFileSync(output, result);
    taken.add(identityOf(output));
  }
}

function reportingErrors(action: () => void): void {
  try {
    action();
  } catch (error) {
    // `parseArgs` follows an unknown option with advice on file names that start with a dash.
    const message = (error as Error).message.replace(/\. To specify a positional.*/, "; see 'cleat --help'");
    process.stderr.write(error instanceof BuildError ? error.message : `cleat: error: ${message}\n`);
    process.exitCode = 1;
  }
}

function main(words: readonly string[]): void {
  if (words[0] === "emcc-flags" && !words.some((word) => word === "--help" || word === "-h")) {
    process.stdout.write(`${emccFlags(words.slice(1))}\n`);
    return;
  }
  const [buildFlags, ownWords] = splitBuildFlags(words, [...COMMANDS.keys()]);
  const { values: flags, positionals, tokens } = parseFlags(ownWords);
  if (flags.help || flags.version) {
    process.stdout.write(flags.help ? help : `${version}\n`);
    return;
  }
  const [name, ...files] = positionals;
  if (name === undefined) throw new Error("no command; see 'cleat --help'");
  const command = COMMANDS.get(name);
  if (!command)
    throw new Error(
      `unknown command '${name}'${suggestion(name, [...COMMANDS.keys(), "emcc-flags"]) || "; see 'cleat --help'"}`,
    );
  if (name === "ir" && flags.passes) {
    process.stdout.write(`${STAGES.join("\n")}\n`);
    return;
  }
  if (files.length === 0) throw new Error("no input files");
  if (flags.output !== undefined && name === "check") throw new Error("'check' writes nothing, so it takes no -o");
  if (flags.output !== undefined && files.length > 1) throw new Error("cannot specify -o with several input files");
  for (const flag of IR_FLAGS.filter((each) => each in flags && !command.flags?.includes(each)))
    process.stderr.write(`cleat: warning: '${name}' does not use --${flag}\n`);
  const options = [
    ...tokens.flatMap((token) =>
      token.kind === "option" && /^[DUI]$/.test(token.name) ? buildOption(`-${token.name}`, token.value ?? "") : [],
    ),
    ...buildFlags,
  ];
  const taken = new Set(files.map(identityOf));
  for (const file of files) reportingErrors(() => runOnFile(command, file, options, flags, taken));
}

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});
reportingErrors(() => main(process.argv.slice(2)));
