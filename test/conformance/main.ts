// npm run conformance -- [piglit|darktable] [--match PATTERN] [--jobs N] [--seconds-per-file N] [--verbose]
// Runs the suites' files in child processes, so that a hang or a crash costs one file and not the run.

import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import "../support/dawn.js";
import { createContext } from "../../src/index.js";
import { darktable } from "./darktable.js";
import { piglit } from "./piglit.js";
import { briefly, type Outcome, type Suite } from "./suite.js";

const SUITES: Record<string, Suite> = { piglit, darktable };

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    match: { type: "string", default: "" },
    jobs: { type: "string", default: String(Math.min(8, availableParallelism())) },
    "seconds-per-file": { type: "string", default: "120" },
    verbose: { type: "boolean", default: false },
  },
});

const allFailed = (suite: Suite, file: string, failure: string): Outcome[] =>
  suite.testNames(file).map((name) => ({ name, failure }));

function serve(suite: Suite): void {
  const opening = createContext();
  process.on("message", async (file: string) => {
    process.send?.(await suite.run(await opening, file).catch((error) => allFailed(suite, file, briefly(error))));
  });
  process.on("disconnect", () => process.exit());
}

/** Gives the child's outcomes for the file, or why there are none. */
async function ask(child: ChildProcess, file: string): Promise<Outcome[] | string> {
  const answered = new AbortController();
  const { signal } = answered;
  const timer = setTimeout(() => answered.abort(), 1000 * Number(flags["seconds-per-file"]));
  child.send(file);
  const answer = await Promise.race([
    once(child, "message", { signal }).then(([outcomes]) => outcomes as Outcome[]),
    once(child, "exit", { signal }).then(([code, killer]) => `the process ended with ${killer ?? code}`),
  ]).catch(() => `no answer in ${flags["seconds-per-file"]} s`);
  clearTimeout(timer);
  answered.abort();
  return answer;
}

/** Takes files from the shared list until it is empty, and replaces its child after a hang or a crash. */
async function work(suiteName: string, files: string[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  const errors = flags.verbose ? "inherit" : "ignore";
  let child: ChildProcess | undefined;
  for (let file = files.shift(); file; file = files.shift()) {
    const start = performance.now();
    child ??= fork(process.argv[1], [suiteName], { stdio: ["ignore", "ignore", errors, "ipc"] });
    let answer = await ask(child, file);
    if (typeof answer === "string") {
      answer = allFailed(SUITES[suiteName], file, answer);
      child.kill("SIGKILL");
      child = undefined;
    }
    report(file, answer, performance.now() - start);
    outcomes.push(...answer);
  }
  child?.kill("SIGKILL");
  return outcomes;
}

function report(file: string, outcomes: readonly Outcome[], milliseconds: number): void {
  if (flags.verbose) console.log(`TIME ${basename(file)} :: ${Math.round(milliseconds)} ms`);
  for (const { name, failure, skip } of outcomes) {
    if (failure) console.log(`FAIL ${name} :: ${failure}`);
    if (skip && flags.verbose) console.log(`SKIP ${name} :: ${skip}`);
  }
}

async function check(suiteName: string): Promise<boolean> {
  const files = SUITES[suiteName].files().filter((file) => new RegExp(flags.match).test(file));
  const workers = Array.from({ length: Number(flags.jobs) }, () => work(suiteName, files));
  const outcomes = (await Promise.all(workers)).flat();
  const failed = outcomes.filter(({ failure }) => failure).length;
  const skipped = outcomes.filter(({ skip }) => skip).length;
  const passed = outcomes.length - failed - skipped;
  console.log(`${suiteName}: ${passed} passed, ${failed} failed, ${skipped} skipped`);
  return passed > 0 && failed === 0;
}

if (process.send) {
  serve(SUITES[positionals[0]]);
} else {
  const unknown = positionals.find((name) => !Object.hasOwn(SUITES, name));
  if (unknown) throw new Error(`There is no suite named ${unknown}. Choose ${Object.keys(SUITES).join(" or ")}`);
  let passed = true;
  for (const name of positionals.length ? positionals : Object.keys(SUITES)) passed = (await check(name)) && passed;
  process.exit(passed ? 0 : 1);
}
