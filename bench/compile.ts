// How long the built compiler takes. Exits with 1 if a target is missed.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { compileProgram } from "../src/compiler/front/compile.js";
import { parseCase } from "../test/cases/case.js";
import { darktable } from "../test/conformance/darktable.js";
import { filesUnder } from "../test/conformance/suite.js";
import { median } from "./statistics.js";

const built = pathToFileURL("dist/compiler.js").href;
const { compile }: typeof import("../src/compiler/index.js") = await import(built);

/** The longest of the cases, at 70 to 100 lines. */
const PROGRAMS = ["path-tracer-bvh", "sha256-merkle", "conjugate-gradient-double", "aes128-ctr"];
const WARM_UP_RUNS = 20;

function time(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

const medianOf = (runs: number, measure: () => number): number => median(Array.from({ length: runs }, measure));

/** From source to the WGSL of every kernel in it. */
function translator(name: string): () => unknown {
  const { source, options, steps } = parseCase(readFileSync(`test/cases/programs/${name}.cl`, "utf8"));
  const localSizes = new Map(steps.map(({ kernel, local }) => [kernel, local as number[] | undefined]));
  return () => {
    const program = compile(source, { options });
    return [...localSizes].map(([kernel, local]) => program.wgsl(kernel, { local }));
  };
}

const [, script, coldProgram] = process.argv;
if (coldProgram) {
  console.log(time(translator(coldProgram)));
  process.exit();
}

function report(what: string, figure: number, unit: string, target: number): void {
  console.log(`| ${what} | ${figure.toPrecision(3)} ${unit} | ${target} |`);
  if (figure > target) process.exitCode = 1;
}

console.log("| Job | Measured | Target |\n| --- | --- | --- |");
for (const name of PROGRAMS) {
  const translate = translator(name);
  for (let run = 0; run < WARM_UP_RUNS; run++) translate();
  const warm = medianOf(21, () => time(translate));
  const first = medianOf(5, () => Number(execFileSync(process.execPath, [script, name])));
  report(`${name}, warm`, warm, "ms", 20);
  report(`${name}, first in a process`, first, "ms", 150);
}

const path = darktable.files().find((file) => basename(file) === "basic.cl") as string;
const source = readFileSync(path, "utf8");
const headers = Object.fromEntries(
  filesUnder(dirname(path), /\.(h|cl)$/).map((file) => [basename(file), readFileSync(file, "utf8")]),
);
const once = medianOf(5, () => time(() => compile(source, { headers })));
report("darktable's basic.cl", once, "ms", 500);

// Ten copies of the whole text, headers included, each with its own names for what it defines.
const whole = compileProgram(source, { headers }).origin.preprocessed();
const DEFINED =
  /(?<=\b(?:void|float\d*|int\d*|bool|uint|unsigned|enum|struct)\s+)\w+(?=\s*[({])|(?<=\}\s*)\w+(?=\s*;)|\b[A-Z][A-Z\d]*_\w+\b|(?<=constant[\w\s]+\s)\w+(?=\s*[=[])/g;
const names = new Set(whole.match(DEFINED)?.filter((name) => !/^(char|short|int|long)$/.test(name)));
const copies = Array.from({ length: 10 }, (_, copy) =>
  whole.replace(/\w+/g, (word) => (names.has(word) ? `${word}_${copy}` : word)),
);
const [single, tenfold] = [copies[0], copies.join("\n")].map((text) => medianOf(5, () => time(() => compile(text))));
report("ten times that source", tenfold / single, "times", 12);
