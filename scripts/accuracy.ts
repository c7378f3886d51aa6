// Prints each math function's worst error, and fails if one is past its limit.
// npm run accuracy -- [--samples N] [--seed N] [--lanes N] [--literals] [--every N] [PATTERN], where the pattern matches
// names such as "float sin". With --literals, special values are also written into the source as constants. With
// --every, the `float` functions of one argument also get every Nth float.

import { parseArgs } from "node:util";
import "../test/support/dawn.js";
import { canExhaust, exhaust } from "../test/accuracy/exhaustive.js";
import { FLOAT, FORMATS } from "../test/accuracy/formats.js";
import { functionsOf, sweep, sweepLiterals, worstOf } from "../test/accuracy/sweep.js";
import { runKernel, sharedContext } from "../test/support/gpu.js";

const { values, positionals } = parseArgs({
  options: {
    samples: { type: "string", default: "20000" },
    seed: { type: "string", default: "1" },
    lanes: { type: "string", default: "1" },
    literals: { type: "boolean", default: false },
    every: { type: "string", default: "0" },
  },
  allowPositionals: true,
});
const pattern = new RegExp(positionals[0] ?? "");
const [samples, seed, lanes, every] = [values.samples, values.seed, values.lanes, values.every].map((text) => {
  if (!/^\d{1,9}$/.test(text)) throw new RangeError(`Expected a whole number, not "${text}".`);
  return Number(text);
});

console.log(`${(await sharedContext()).info.name}, ${samples} samples, seed ${seed}`);
let failed = false;
for (const format of FORMATS) {
  for (const entry of functionsOf(format)) {
    const name = `${format.name} ${entry.name}`;
    if (!pattern.test(name)) continue;
    const limit = entry.limits[format.name] as number;
    const found = [await sweep(entry, format, samples, runKernel, { seed, lanes })];
    if (values.literals) found.push(await sweepLiterals(entry, format, runKernel));
    if (every && format === FLOAT && canExhaust(entry)) found.push(await exhaust(entry, every, runKernel));
    const { ulps, where } = worstOf(found);
    console.log(`${name.padEnd(32)}${ulps.toFixed(2)} of ${limit}${ulps > limit ? `  FAILS: ${where}` : ""}`);
    failed ||= ulps > limit;
  }
}
process.exit(Number(failed));
