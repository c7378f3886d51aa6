// Times each kernel on the native OpenCL driver and on the library, with the same device and inputs, and checks the
// library's result against the driver's. Arguments select kernels by name or group. Exits with 1 if a target is missed.

import "../test/support/dawn.js";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { createContext } from "../src/index.js";
import { type Case, parseCase, prepareCase } from "../test/cases/case.js";
import { viewOf } from "../test/cases/values.js";
import { median } from "./statistics.js";

const FOLDER = "bench/kernels";
const SAMPLES = 7;
const SAMPLE_MS = 100;
/** For the tuner to settle. NVIDIA's Vulkan driver also lowers the clock while results are checked. */
const WARM_UP_MS = 2000;
const MOST_PASSES = 500;
/** The library's time over the driver's: the most for any kernel of a group, and for the group's geometric mean. */
const TARGETS: Record<string, { worst: number; mean?: number }> = {
  native: { worst: 1.4, mean: 1 },
  real: { worst: 1.7, mean: 1.25 },
  everyday: { worst: 1.5 },
  emulated: { worst: 2.5 },
  launch: { worst: 1 },
  double: { worst: 38 },
  "double series": { worst: 7 },
  pairs: { worst: 10 },
  together: { worst: 1.4 },
  "wide atomics": { worst: 2.6 },
  "locked atomics": { worst: Number.POSITIVE_INFINITY },
};

const context = await createContext();

async function compare(path: string, test: Case, scratch: string): Promise<{ ms: number; nativeMs: number }> {
  const native = JSON.parse(execFileSync("python3", ["bench/native.py", path, scratch], { encoding: "utf8" }));
  const saved = (name: string, ending: string): Uint8Array => readFileSync(join(scratch, `${name}.${ending}`));
  const prepared = await prepareCase(context, test, (name, { type }) => viewOf(type, saved(name, "in")));
  async function time(passes: number): Promise<number> {
    const start = performance.now();
    for (let pass = 0; pass < passes; pass++) prepared.enqueue();
    await context.queue.finish();
    return (performance.now() - start) / passes;
  }
  async function verify(): Promise<void> {
    prepared.restore();
    await time(1);
    await prepared.check((name) => saved(name, "out"));
  }

  await verify();
  for (const start = performance.now(); performance.now() - start < WARM_UP_MS; ) await time(10);
  const passes = Math.min(MOST_PASSES, Math.max(1, Math.round(SAMPLE_MS / (await time(3)))));
  const samples: number[] = [];
  while (samples.length < SAMPLES) samples.push(await time(passes));
  // The code that was timed may be a later specialisation.
  await verify();
  prepared.release();
  return { ms: median(samples), nativeMs: native.ms };
}

const wanted = process.argv.slice(2);
const ratios = new Map<string, number[]>();
let missed = false;
console.log(
  `${context.info.name}\n\n| Kernel | Group | Library, ms | Native, ms | Ratio |\n| --- | --- | --- | --- | --- |`,
);
for (const file of readdirSync(FOLDER)) {
  const [path, name] = [join(FOLDER, file), basename(file, ".cl")];
  const test = parseCase(readFileSync(path, "utf8")) as Case & { group: string };
  if (wanted.length && !wanted.includes(name) && !wanted.includes(test.group)) continue;
  const scratch = mkdtempSync(join(tmpdir(), "cleat-bench-"));
  try {
    const { ms, nativeMs } = await compare(path, test, scratch);
    const ratio = ms / nativeMs;
    ratios.set(test.group, [...(ratios.get(test.group) ?? []), ratio]);
    missed ||= ratio > TARGETS[test.group].worst;
    console.log(
      `| ${name} | ${test.group} | ${ms.toPrecision(3)} | ${nativeMs.toPrecision(3)} | ${ratio.toFixed(2)} |`,
    );
  } catch (error) {
    missed = true;
    console.log(`| ${name} | ${test.group} | ${(error as Error).message.split("\n")[0]} |`);
  }
  rmSync(scratch, { recursive: true });
}
const everything = [...ratios.values()].flat();
for (const [group, all] of ratios.size > 1 ? [...ratios, ["all", everything] as const] : ratios) {
  const mean = all.reduce((product, ratio) => product * ratio) ** (1 / all.length);
  missed ||= mean > (TARGETS[group]?.mean ?? mean);
  console.log(`\nGroup ${group}: geometric mean ${mean.toFixed(2)}, worst ${Math.max(...all).toFixed(2)}`);
}
if (ratios.size === 0 && !missed) throw new Error(`No kernel or group is named ${wanted.join(" or ")}`);
process.exit(missed ? 1 : 0);
