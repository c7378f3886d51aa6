// Shows that the differential test can fail: plants one fault at a time in a bundled copy of the compiler.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

/** The text to find in the bundle, and what takes its place. */
const FAULTS = {
  "long-integers.ts: adding a low word of zero carries": [
    'this.compare("lt", sum, other[0])',
    'this.compare("le", sum, other[0])',
  ],
  "narrow-integers.ts: a negative char is not wrapped to a ushort": ["(isSigned(type) || !isSigned(from))", "true"],
  "predicate.ts: work-items that left a loop early stay inactive": [
    'this.binary("or", this.get(this.active), this.get(left))',
    "this.get(this.active)",
  ],
};
const BUNDLE = "node_modules/.cache/fuzz/planted.mjs";
const MOST_PROGRAMS = 1000;

execFileSync(process.execPath, ["scripts/run.mjs", "--out", BUNDLE, "test/fuzz/differential.ts"]);
const sound = readFileSync(BUNDLE, "utf8");

function firstDifference(bundle: string, ...args: string[]): string | undefined {
  writeFileSync(BUNDLE, bundle);
  const { stdout } = spawnSync(process.execPath, [BUNDLE, "--stop-at-first", ...args], { encoding: "utf8" });
  if (!/^\d+ programs/m.test(stdout)) throw new Error(`The differential test did not finish: ${stdout}`);
  return /^seed (\d+) /m.exec(stdout)?.[1];
}

for (const [name, [right, wrong]] of Object.entries(FAULTS)) {
  const pieces = sound.split(right);
  if (pieces.length !== 2) throw new Error(`The compiler no longer has exactly one '${right}'. Plant another fault.`);
  const seed = firstDifference(pieces.join(wrong), `1-${MOST_PROGRAMS}`);
  const found = seed !== undefined && firstDifference(sound, seed) === undefined;
  if (!found) process.exitCode = 1;
  console.log(`${name}: ${found ? `found by seed ${seed}` : "NOT FOUND"}`);
}
