// Compares the library with PoCL on generated programs, and shrinks those that differ. docs/fuzzing.md has the options.

import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { Child, serve } from "./child.js";
import { type Generated, generate, sourceOf } from "./generator/program.js";
import { digest, Expectations, encodedInputs, Native, NO_RESULT } from "./native.js";
import { times } from "./random.js";
import { shrink } from "./shrink.js";
import { modeOf, type Reply, type Request, runSubject } from "./subject.js";

const { values: flags, positionals: seeds } = parseArgs({
  allowPositionals: true,
  options: {
    from: { type: "string", default: "1" },
    count: { type: "string", default: "100" },
    jobs: { type: "string", default: "1" },
    seconds: { type: "string", default: "Infinity" },
    cache: { type: "string", default: "node_modules/.cache/fuzz" },
    "record-only": { type: "boolean" },
    "stop-at-first": { type: "boolean" },
    shrink: { type: "string" },
    worker: { type: "boolean" },
  },
});

/** Programs in one native build. */
const BATCH = 20;
const SECONDS_A_PROGRAM = 60;
const deadline = Date.now() + 1000 * Number(flags.seconds);

const startSubject = (): Child<Request, Reply> =>
  new Child([process.execPath, process.argv[1], "--worker"], SECONDS_A_PROGRAM);
const request = (program: Generated): Request => ({ seed: program.seed, source: sourceOf(program) });

async function compare(): Promise<void> {
  const queue = seeds.length > 0 ? seeds.map(Number) : times(Number(flags.count), (i) => Number(flags.from) + i);
  const counts = {
    "agree with PoCL": 0,
    "agree with Oclgrind where PoCL fails": 0,
    "agree with Oclgrind against PoCL": 0,
    "have no reference": 0,
    differ: 0,
  };
  const stopped = (): boolean => Date.now() > deadline || (counts.differ > 0 && flags["stop-at-first"] === true);

  async function work(): Promise<void> {
    const subject = startSubject();
    const pocl = new Expectations(new Native("PoCL"), flags.cache);
    const oclgrind = new Expectations(new Native("Oclgrind"), flags.cache);
    while (queue.length > 0 && !stopped()) {
      const programs = queue.splice(0, BATCH).map(generate);
      const expected = await pocl.of(programs);
      if (flags["record-only"]) {
        await oclgrind.of(programs);
        continue;
      }
      subject.renewIfWorn();
      for (const [i, program] of programs.entries()) {
        if (stopped()) break;
        const reply = await subject.ask(request(program));
        const got = "results" in reply ? digest(reply.results) : undefined;
        // PoCL crashes on some loops with barriers and miscompiles others, so a second driver settles disputes.
        const [second] = got && got !== expected[i] ? await oclgrind.of([program]) : [];
        if (got === expected[i]) counts["agree with PoCL"]++;
        else if (got && got === second)
          counts[`agree with Oclgrind ${expected[i] === NO_RESULT ? "where PoCL fails" : "against PoCL"}`]++;
        else if (second === NO_RESULT && expected[i] === NO_RESULT) counts["have no reference"]++;
        else {
          counts.differ++;
          const doubt = second === expected[i] ? "" : ", though PoCL and Oclgrind disagree too";
          console.log(
            `seed ${program.seed} (${modeOf(program.seed).name}): ${"error" in reply ? reply.error : `wrong result ${got}${doubt}`}`,
          );
        }
      }
    }
    for (const child of [subject, pocl.driver, oclgrind.driver]) child.stop();
  }

  await Promise.all(times(Number(flags.jobs), work));
  if (flags["record-only"]) return;
  const total = Object.values(counts).reduce((a, b) => a + b);
  console.log(
    `${total} programs: ${Object.entries(counts)
      .map(([what, count]) => `${count} ${what}`)
      .join(", ")}`,
  );
  process.exitCode = Number(counts.differ > 0 || total === counts["have no reference"]);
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
    if ("error" in reply)
      return reply.error
        .split("\n")[0]
        .replace(/\d+|'.*?'/g, "")
        .slice(0, 100);
    const [expected] = await reference.run([program]);
    return typeof expected === "string" || digest(expected) === digest(reply.results) ? undefined : "wrong result";
  }

  const original = await symptom();
  if (original) {
    await shrink(program.tree, async () => Date.now() < deadline && (await symptom()) === original);
    const [expected] = await reference.run([program]);
    const about = `Seed ${seed}, in mode '${modeOf(seed).name}': ${original}`;
    const recording = { device: reference.name, inputs: encodedInputs(program), expected, printed: "" };
    writeFileSync(
      `${folder}/seed-${seed}.cl`,
      `/*case\n${JSON.stringify({ about, ...program.host })}\ncase*/\n${sourceOf(program)}`,
    );
    writeFileSync(`${folder}/seed-${seed}.json`, `${JSON.stringify(recording)}\n`);
    console.log(`${about}\n${sourceOf(program)}`);
  } else console.log(`Seed ${seed} does not fail.`);
  for (const child of [subject, pocl, oclgrind]) child.stop();
}

if (flags.worker) {
  await import("../support/dawn.js");
  await serve(runSubject);
  process.exit();
} else if (flags.shrink) for (const seed of seeds) await shrinkToCase(Number(seed), flags.shrink);
else await compare();
