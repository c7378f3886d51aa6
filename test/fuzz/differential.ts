// Compares the library with PoCL on generated programs, and shrinks those that differ. docs/fuzzing.md has the options.

import { mkdirSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { Child, serve } from "./child.js";
import { type Generated, generate, sourceOf } from "./generator/program.js";
import { digest, Expectations, encodedInputs, Native, NO_RESULT } from "./native.js";
import { times } from "./random.js";
import { seedsOf } from "./seeds.js";
import { shrink } from "./shrink.js";
import { modeOf, type Reply, type Request, runSubject } from "./subject.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    jobs: { type: "string", default: "1" },
    seconds: { type: "string", default: "Infinity" },
    cache: { type: "string", default: "node_modules/.cache/fuzz" },
    "record-only": { type: "boolean" },
    "stop-at-first": { type: "boolean" },
    "system-driver": { type: "boolean" },
    shrink: { type: "string" },
    worker: { type: "boolean" },
  },
});

const DEFAULT_SEEDS = [
  "1-40",
  "100001-100040",
  "200001-200040",
  "300001-300030",
  "700001-700020",
  "800001-800020",
  "900001-900010",
];
/** Programs in one native build. */
const BATCH = 20;
const SECONDS_A_PROGRAM = 60;
const deadline = Date.now() + 1000 * Number(flags.seconds);

type Outcome =
  | "agree with the system's driver"
  | "agree with PoCL"
  | "agree with Oclgrind where PoCL fails"
  | "agree with Oclgrind against PoCL"
  | "have no reference"
  | "differ";

const startSubject = (): Child<Request, Reply> =>
  new Child([process.execPath, process.argv[1], "--worker"], SECONDS_A_PROGRAM);
const request = (program: Generated): Request => ({ seed: program.seed, source: sourceOf(program) });

/** PoCL crashes on some loops with barriers and miscompiles others, so a second driver settles disputes. */
async function judge(program: Generated, reply: Reply, expected: string, oclgrind: Expectations): Promise<Outcome> {
  const differ = (symptom: string): Outcome => {
    console.log(`seed ${program.seed} (${modeOf(program.seed).name}): ${symptom}`);
    return "differ";
  };
  if ("error" in reply) return differ(reply.error);
  const got = digest(reply.results);
  if (flags["system-driver"]) {
    if (expected === NO_RESULT) return "have no reference";
    return got === expected ? "agree with the system's driver" : differ(`wrong result, with the digest ${got}`);
  }
  if (got === expected) return "agree with PoCL";
  const [fromOclgrind] = await oclgrind.of([program]);
  if (got === fromOclgrind)
    return expected === NO_RESULT ? "agree with Oclgrind where PoCL fails" : "agree with Oclgrind against PoCL";
  if (fromOclgrind !== expected) return differ("wrong result, though PoCL and Oclgrind disagree too");
  return expected === NO_RESULT ? "have no reference" : differ("wrong result");
}

async function compare(queue: number[]): Promise<void> {
  const counts = new Map<Outcome, number>();
  const stopped = (): boolean => Date.now() > deadline || (counts.has("differ") && flags["stop-at-first"] === true);

  async function work(): Promise<void> {
    const subject = startSubject();
    const native = new Expectations(flags["system-driver"] ? "system" : "PoCL", flags.cache);
    const oclgrind = new Expectations("Oclgrind", flags.cache);
    while (queue.length > 0 && !stopped()) {
      const programs = queue.splice(0, BATCH).map(generate);
      const expected = await native.of(programs);
      subject.renewIfWorn();
      for (let i = 0; i < programs.length && !stopped(); i++) {
        const outcome = await judge(programs[i], await subject.ask(request(programs[i])), expected[i], oclgrind);
        counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
      }
    }
    for (const child of [subject, native, oclgrind]) child.stop();
  }

  await Promise.all(times(Number(flags.jobs), work));
  const total = [...counts.values()].reduce((a, b) => a + b, 0);
  console.log(`${total} programs: ${[...counts].map(([outcome, count]) => `${count} ${outcome}`).join(", ")}`);
  process.exitCode = Number(counts.has("differ") || total === (counts.get("have no reference") ?? 0));
}

async function record(queue: number[]): Promise<void> {
  const drivers = [new Expectations("PoCL", flags.cache), new Expectations("Oclgrind", flags.cache)];
  while (queue.length > 0 && Date.now() < deadline) {
    const programs = queue.splice(0, BATCH).map(generate);
    for (const driver of drivers) await driver.of(programs);
  }
  for (const driver of drivers) driver.stop();
}

/** Writes the shrunk program into `folder` as a case, with its expected results. */
async function shrinkToCase(seed: number, folder: string): Promise<void> {
  const program = generate(seed);
  const [subject, pocl, oclgrind] = [startSubject(), new Native("PoCL"), new Native("Oclgrind")];
  const [[fromPocl], [fromOclgrind]] = [await pocl.run([program]), await oclgrind.run([program])];
  // Oclgrind builds five times as fast.
  const reference = typeof fromPocl === "string" || digest(fromPocl) === digest(fromOclgrind) ? oclgrind : pocl;

  async function symptom(): Promise<string | undefined> {
    const reply = await subject.ask(request(program));
    if ("error" in reply) return reply.error.replace(/\d+|'.*?'|\n[\s\S]*/g, "").slice(0, 100);
    const [expected] = await reference.run([program]);
    return typeof expected === "string" || digest(expected) === digest(reply.results) ? undefined : "wrong result";
  }

  const original = await symptom();
  if (original) {
    await shrink(program.tree, async () => Date.now() < deadline && (await symptom()) === original);
    const [expected] = await reference.run([program]);
    const about = `Seed ${seed}, in mode '${modeOf(seed).name}': ${original}`;
    const recording = { device: reference.name, inputs: encodedInputs(program), expected, printed: "" };
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      `${folder}/seed-${seed}.cl`,
      `/*case\n${JSON.stringify({ about, ...program.host })}\ncase*/\n${sourceOf(program)}`,
    );
    writeFileSync(`${folder}/seed-${seed}.json`, `${JSON.stringify(recording)}\n`);
    console.log(`${about}\n${sourceOf(program)}`);
  } else console.log(`Seed ${seed} does not fail.`);
  for (const child of [subject, pocl, oclgrind]) child.stop();
}

const seeds = seedsOf(positionals.length > 0 ? positionals : DEFAULT_SEEDS);
if (flags.worker) {
  await import("../support/dawn.js");
  await serve(runSubject);
  process.exit();
} else if (flags.shrink) for (const seed of seeds) await shrinkToCase(seed, flags.shrink);
else await (flags["record-only"] ? record(seeds) : compare(seeds));
