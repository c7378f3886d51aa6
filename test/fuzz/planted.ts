// Shows that the differential test can fail: plants one fault at a time in a bundled copy of the compiler.
// A first argument that is no option chooses faults by name. The others are passed on to that test.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const GENERAL_SEEDS = "1-1000";
const STREAMING_SEEDS = "200001-201000";
const LOOPING_SEEDS = "300001-301000";
const TUNED_SEEDS = "700001-701000";
const DOUBLE_SEEDS = "800001-801000";

/** `right` is text in the bundle, and `wrong` takes its place. */
const FAULTS = [
  {
    name: "adding a low word of zero carries",
    seeds: GENERAL_SEEDS,
    right: 'this.compare("lt", sum, other[0])',
    wrong: 'this.compare("le", sum, other[0])',
  },
  {
    name: "a negative char is not wrapped to a ushort",
    seeds: GENERAL_SEEDS,
    right: "(isSigned(type) || !isSigned(from))",
    wrong: "true",
  },
  {
    name: "work-items that left a loop early stay inactive",
    seeds: GENERAL_SEEDS,
    right: 'this.binary("or", this.get(this.active), this.get(left))',
    wrong: "this.get(this.active)",
  },
  {
    name: "accesses are joined across an access through an alias",
    seeds: STREAMING_SEEDS,
    right: "!mayShareMemory(run.footprint, next.footprint)",
    wrong: "true",
  },
  {
    name: "an unrolled loop runs a trip too many",
    seeds: STREAMING_SEEDS,
    right: 'b.binary("div", toLast, advance), 1)',
    wrong: 'b.binary("div", toLast, advance), 2)',
  },
  {
    name: "a load leaves a loop that changes it",
    seeds: LOOPING_SEEDS,
    right: "|| !isUnchanged(instr)",
    wrong: "",
  },
  {
    name: "a place stays in a register while another access reads it",
    seeds: LOOPING_SEEDS,
    right: "others.some((other) => aliasing.mayRead(other, footprint))",
    wrong: "false",
  },
  {
    name: "a range is one too short after a test",
    seeds: LOOPING_SEEDS,
    right: 'b.max - Number(op === "lt")',
    wrong: "b.max - 1",
  },
  {
    name: "the rest of a stack starts too late",
    seeds: TUNED_SEEDS,
    right: 'b.binary("sub", index, length)',
    wrong: "index",
  },
  {
    name: "a mirror misses its array's last words",
    seeds: TUNED_SEEDS,
    right: 'b.compare("lt", index, Math.floor(array.size / WIDE))',
    wrong: 'b.compare("lt", index, Math.floor(array.size / WIDE) - 1)',
  },
  {
    name: "a lane stores the half of a neighbour that is elsewhere",
    seeds: TUNED_SEEDS,
    right: 'holdsFor("shl", first.live), isBeside)',
    wrong: 'holdsFor("shl", first.live))',
  },
  {
    name: "a float equals the double constant that rounds to it",
    seeds: DOUBLE_SEEDS,
    right: "rank - Number(nearest > number)",
    wrong: "rank",
  },
  {
    name: "a double constant is narrowed although no float holds it",
    seeds: DOUBLE_SEEDS,
    right: "Math.fround(value) === value && Number.isFinite(value)",
    wrong: "Number.isFinite(value)",
  },
  {
    name: "an unpacked subnormal double constant keeps its scale",
    seeds: DOUBLE_SEEDS,
    right: "(isTiny ? 64 : 0)",
    wrong: "0",
  },
  {
    name: "the lanes of an unpacked double variable are all set from the first",
    seeds: DOUBLE_SEEDS,
    right: "this.unpacked(this.extract(args[0], lane))",
    wrong: "this.unpacked(this.extract(args[0], 0))",
  },
  {
    name: "a draft gives up a double's slot before its last use",
    seeds: DOUBLE_SEEDS,
    right: "if (this.isUsedAfter(value, step)) continue",
    wrong: "if (this.isUsedAfter(value, step + 1)) continue",
  },
  {
    name: "an inlined function on doubles gets its arguments in reverse",
    seeds: DOUBLE_SEEDS,
    right: "!gains(instr)) return void 0;",
    wrong: "!gains(instr)) return void 0; args = args.toReversed();",
  },
  {
    name: "a double is unpacked before a loop that changes it",
    seeds: DOUBLE_SEEDS,
    right: '"_unpack")) ? hoistInvariants(func, new Aliasing(func, launch)',
    wrong: '"_unpack")) ? hoistInvariants(func, Object.assign(new Aliasing(func, launch), { mayWrite: () => false })',
  },
];
const options = process.argv.slice(2);
const chosen = new RegExp(options[0]?.startsWith("--") ? "" : (options.shift() ?? ""));
const BUNDLE = "node_modules/.cache/fuzz/planted.mjs";

execFileSync(process.execPath, ["scripts/run.mjs", "--out", BUNDLE, "test/fuzz/differential.ts"]);
const sound = readFileSync(BUNDLE, "utf8");

function firstDifference(bundle: string, seeds: string): string | undefined {
  writeFileSync(BUNDLE, bundle);
  const args = [BUNDLE, "--stop-at-first", ...options, seeds];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  if (!/^\d+ programs/m.test(stdout)) throw new Error(`The differential test did not finish: ${stdout}${stderr}`);
  return /^seed (\d+) /m.exec(stdout)?.[1];
}

for (const { name, seeds, right, wrong } of FAULTS.filter(({ name }) => chosen.test(name))) {
  const pieces = sound.split(right);
  if (pieces.length !== 2) throw new Error(`The compiler no longer has exactly one '${right}'. Plant another fault.`);
  const seed = firstDifference(pieces.join(wrong), seeds);
  const found = seed !== undefined && firstDifference(sound, seed) === undefined;
  if (!found) process.exitCode = 1;
  console.log(`${name}: ${found ? `found by seed ${seed}` : "NOT FOUND"}`);
}
