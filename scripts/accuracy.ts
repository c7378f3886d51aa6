// Prints each math function's worst error, and fails if one is past its limit.
// npm run accuracy -- [--samples N] [--seed N] [PATTERN], where the pattern matches names such as "float sin".

import { parseArgs } from "node:util";
import "../test/support/dawn.js";
import { FORMATS } from "../test/accuracy/formats.js";
import { functionsOf, sweep } from "../test/accuracy/sweep.js";
import { runKernel, sharedContext } from "../test/support/gpu.js";

const { values, positionals } = parseArgs({
  options: { samples: { type: "string", default: "20000" }, seed: { type: "string", default: "1" } },
  allowPositionals: true,
});
const pattern = new RegExp(positionals[0] ?? "");
const [samples, seed] = [values.samples, values.seed].map(Number);
if (!(Number.isInteger(samples) && samples >= 0 && Number.isInteger(seed))) {
  throw new RangeError("--samples and --seed take whole numbers");
}

console.log(`${(await sharedContext()).info.name}, ${samples} samples, seed ${seed}`);
let failed = false;
for (const format of FORMATS) {
  for (const entry of functionsOf(format)) {
    const name = `${format.name} ${entry.name}`;
    if (!pattern.test(name)) continue;
    const limit = entry.limits[format.name] as number;
    const { ulps, where } = await sweep(entry, format, samples, runKernel, seed);
    console.log(`${name.padEnd(32)}${ulps.toFixed(2)} of ${limit}${ulps > limit ? `  FAILS: ${where}` : ""}`);
    failed ||= ulps > limit;
  }
}
process.exit(Number(failed));
