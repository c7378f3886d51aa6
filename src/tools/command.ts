// The `cleat` command. Its diagnostics and exit codes follow clang's.

import { readFileSync, writeFileSync } from "node:fs";
import { parse, resolve } from "node:path";
import { parseArgs } from "node:util";
import { version } from "../../package.json";
import { serializeProgram } from "../compiler/binary/index.js";
import { BuildError } from "../compiler/errors.js";
import { suggestion } from "../compiler/front/diagnostics.js";
import { describe, type WgslSettings } from "../compiler/offline.js";
import type { CompiledProgram } from "../compiler/program.js";
import { declarations, declarationsPath } from "./declarations.js";
import { buildOption, compileFile } from "./files.js";
import help from "./help.txt?raw";

const FLAGS = {
  D: { type: "string", short: "D", multiple: true },
  U: { type: "string", short: "U", multiple: true },
  I: { type: "string", short: "I", multiple: true },
  output: { type: "string", short: "o" },
  kernel: { type: "string", short: "k" },
  local: { type: "string" },
  arg: { type: "string", multiple: true },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean" },
} as const;

/** These have one dash and a long name, which `parseArgs` would read as a run of letters. */
const isBuildFlag = (word: string): boolean => /^-(cl-|cleat-|W|w$)/.test(word);

const parseFlags = (args: string[]) => parseArgs({ args, options: FLAGS, allowPositionals: true, tokens: true });
type Flags = ReturnType<typeof parseFlags>["values"];

interface Command {
  make(program: CompiledProgram, flags: Flags): string | Uint8Array;
  defaultOutput(file: string): string;
}

const COMMANDS = new Map<string, Command>([
  ["check", { make: () => "", defaultOutput: () => "-" }],
  ["build", { make: serializeProgram, defaultOutput: (file) => `${parse(file).name}.clbin` }],
  ["wgsl", { make: wgsl, defaultOutput: () => "-" }],
  ["types", { make: declarations, defaultOutput: declarationsPath }],
]);

function wgsl(program: CompiledProgram, flags: Flags): string {
  const given = (flags.arg ?? []).map((text) => text.split(/[=,]/));
  const unused = given.find(([name]) => !program.kernels.some(({ args }) => args.some((arg) => arg.name === name)));
  if (unused) throw new Error(`no kernel has an argument named '${unused[0]}'`);
  const offline = describe(program);
  const shaders = (flags.kernel ? [flags.kernel] : offline.kernels.map(({ name }) => name)).map((kernelName) => {
    const args = offline.kernels.find(({ name }) => name === kernelName)?.args ?? [];
    const own = given.filter(([name]) => args.some((arg) => arg.name === name));
    const settings: WgslSettings = {
      local: flags.local?.split(",").map(Number),
      localBytes: Object.fromEntries(own.flatMap(([name, bytes, type]) => (type ? [] : [[name, Number(bytes)]]))),
      images: Object.fromEntries(own.flatMap(([name, order, type]) => (type ? [[name, { order, type }]] : []))),
    };
    return `// Kernel ${kernelName}\n${offline.wgsl(kernelName, settings)}`;
  });
  return shaders.join("\n");
}

function runOnFile(command: Command, file: string, options: readonly string[], flags: Flags): void {
  const piped = file === "-";
  const output = flags.output ?? (piped ? "-" : command.defaultOutput(file));
  if (output !== "-" && resolve(output) === resolve(file)) throw new Error(`the output would overwrite '${file}'`);
  const program = compileFile(readFileSync(piped ? 0 : file, "utf8"), piped ? "<stdin>" : file, options);
  process.stderr.write(program.buildLog);
  const result = command.make(program, flags);
  if (output === "-") process.stdout.write(result);
  else writeFileSync(output, result);
}

function reportingErrors(action: () => void): void {
  try {
    action();
  } catch (error) {
    process.stderr.write(error instanceof BuildError ? error.message : `cleat: error: ${(error as Error).message}\n`);
    process.exitCode = 1;
  }
}

function main(words: readonly string[]): void {
  const { values: flags, positionals, tokens } = parseFlags(words.filter((word) => !isBuildFlag(word)));
  if (flags.help || flags.version) {
    process.stdout.write(flags.help ? help : `${version}\n`);
    return;
  }
  const [name, ...files] = positionals;
  if (name === undefined) throw new Error("no command; see 'cleat --help'");
  const command = COMMANDS.get(name);
  if (!command)
    throw new Error(`unknown command '${name}'${suggestion(name, COMMANDS.keys()) || "; see 'cleat --help'"}`);
  if (files.length === 0) throw new Error("no input files");
  if (flags.output !== undefined && name === "check") throw new Error("'check' writes nothing, so it takes no -o");
  if (flags.output !== undefined && files.length > 1) throw new Error("cannot specify -o with several input files");
  const options = [
    ...tokens.flatMap((token) =>
      token.kind === "option" && /^[DUI]$/.test(token.name) ? buildOption(`-${token.name}`, token.value ?? "") : [],
    ),
    ...words.filter(isBuildFlag),
  ];
  for (const file of files) reportingErrors(() => runOnFile(command, file, options, flags));
}

reportingErrors(() => main(process.argv.slice(2)));
