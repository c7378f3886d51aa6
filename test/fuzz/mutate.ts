// Runs many damaged sources or binaries, in child processes so that a crash or a hang is found and survived.

import { parseArgs } from "node:util";
import { damagedSource, judge, KINDS, type Verdict } from "./bad-input.js";
import { Child, serve } from "./child.js";
import { times } from "./random.js";
import { seedsOf } from "./seeds.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    kind: { type: "string", default: "source" },
    jobs: { type: "string", default: "1" },
    seconds: { type: "string", default: "Infinity" },
    show: { type: "boolean" },
    worker: { type: "boolean" },
  },
});

const SECONDS_AN_INPUT = 20;
const seeds = seedsOf(positionals.length > 0 ? positionals : ["1-1000"]);
const kind = KINDS.find((each) => each === flags.kind);
if (!kind) throw new Error(`--kind is one of ${KINDS.join(", ")}`);

async function runAll(): Promise<void> {
  const deadline = Date.now() + 1000 * Number(flags.seconds);
  const counts = new Map<string, number>();
  const reported = new Set<string>();
  let done = 0;

  async function work(): Promise<void> {
    const child = new Child<number, { verdict: Verdict }>(
      [process.execPath, ...process.argv.slice(1), "--worker"],
      SECONDS_AN_INPUT,
    );
    while (done < seeds.length && Date.now() < deadline) {
      const seed = seeds[done++];
      const reply = await child.ask(seed);
      const verdict = "error" in reply ? `fault: ${reply.error}` : reply.verdict;
      const [outcome] = verdict.split(":");
      counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
      const likeness = verdict.split("\n")[0].replace(/\d+|'.*?'| in \S+/g, "");
      if (outcome === "fault" && !reported.has(likeness)) console.log(`seed ${seed}: ${verdict}`);
      reported.add(likeness);
    }
    child.stop();
  }

  await Promise.all(times(Number(flags.jobs), work));
  console.log(`${done} inputs (${kind}): ${[...counts].map(([outcome, count]) => `${count} ${outcome}`).join(", ")}`);
  process.exitCode = Number(counts.has("fault"));
}

if (flags.worker) {
  await import("../support/dawn.js");
  const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
  if (!device) throw new Error("There is no WebGPU adapter");
  await serve(async (seed: number) => ({ verdict: await judge(device, kind, seed) }));
  process.exit();
} else if (flags.show) for (const seed of seeds) console.log(damagedSource(seed).source);
else await runAll();
