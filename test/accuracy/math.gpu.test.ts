// Every math function keeps to its limit in ulps and to its special values. `npm run accuracy` takes more samples.

import { describe, expect, test } from "vitest";
import { runKernel } from "../support/gpu.js";
import { FORMATS } from "./formats.js";
import { functionsOf, sweep } from "./sweep.js";

const SAMPLES = { half: 500, float: 2000, double: 400 };

describe.each(FORMATS)("$name", (format) => {
  test.each(functionsOf(format))("$name", async (entry) => {
    const { ulps, where } = await sweep(entry, format, SAMPLES[format.name], runKernel);
    expect(ulps, where).toBeLessThanOrEqual(entry.limits[format.name]);
  });
});
