// Every math function keeps to its limit in ulps and to its special values. `npm run accuracy` takes more samples.

import { describe, expect, test } from "vitest";
import { tunedContext } from "../emulation/tuned-context.js";
import { runKernel } from "../support/gpu.js";
import { DOUBLE, FLOAT, FORMATS, HALF } from "./formats.js";
import { functionsOf, sweep, sweepLiterals } from "./sweep.js";

const SAMPLES = { half: 500, float: 2000, double: 400 };

describe.each(FORMATS)("$name", (format) => {
  test.each(functionsOf(format))("$name", async (entry) => {
    const { ulps, where } = await sweep(entry, format, SAMPLES[format.name], runKernel);
    expect(ulps, where).toBeLessThanOrEqual(entry.limits[format.name]);
  });
});

const named = (format, ...names) => functionsOf(format).filter(({ name }) => names.includes(name));

describe("with a GPU's tuning, double", async () => {
  const context = await tunedContext();
  test.each(named(DOUBLE, ..."rsqrt fract exp log pow sin atan erf erfc tgamma lgamma".split(" ")))(
    "$name",
    async (entry) => {
      const run = (source, arrays, settings) => runKernel(source, arrays, { ...settings, context });
      const { ulps, where } = await sweep(entry, DOUBLE, SAMPLES.double, run);
      expect(ulps, where).toBeLessThanOrEqual(entry.name === "rsqrt" ? 0.51 : Math.min(entry.limits.double, 3));
    },
  );
});

describe.each([
  { format: HALF, lanes: 8 },
  { format: FLOAT, lanes: 3 },
  { format: FLOAT, lanes: 16 },
  { format: DOUBLE, lanes: 4 },
])("in $lanes lanes of $format.name", ({ format, lanes }) => {
  test.each(named(format, "exp", "pown", "frexp", "remquo", "modf", "ilogb"))("$name", async (entry) => {
    const { ulps, where } = await sweep(entry, format, 100, runKernel, { lanes });
    expect(ulps, where).toBeLessThanOrEqual(entry.limits[format.name]);
  });
});

describe.each([HALF, FLOAT])("with $name literals", (format) => {
  test.each(named(format, "x / y", "fma", "sqrt", "ceil", "log", "sin", "pow", "fmod"))("$name", async (entry) => {
    const { ulps, where } = await sweepLiterals(entry, format, runKernel);
    expect(ulps, where).toBeLessThanOrEqual(entry.limits[format.name]);
  });
});
