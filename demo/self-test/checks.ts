// What the self-test runs: the project's own recorded cases and accuracy sweep.

import { FORMATS } from "../../test/accuracy/formats.js";
import { type Executor, functionsOf, sweep } from "../../test/accuracy/sweep.js";
import { type CaseRunner, caseNames } from "../../test/cases/recorded.js";
import { runKernel } from "../../test/support/gpu.js";

/** Random arguments for each function, besides its special values. The references for `double` are slow. */
const SAMPLES = 400;

export interface Check {
  readonly name: string;
  /** Rejects with what went wrong. */
  run(runner: CaseRunner): Promise<void>;
}

const cases = caseNames.map((name): Check => ({ name: `case ${name}`, run: (runner) => runner.run(name) }));

const accuracy = FORMATS.flatMap((format) =>
  functionsOf(format).map(
    (entry): Check => ({
      name: `math ${format.name} ${entry.name}`,
      async run({ context }) {
        const execute: Executor = (source, arrays, settings) => runKernel(source, arrays, { ...settings, context });
        const { ulps, where } = await sweep(entry, format, SAMPLES, execute);
        const limit = entry.limits[format.name] as number;
        if (ulps > limit) throw new Error(`off by ${ulps.toPrecision(3)} ulp, where ${limit} are allowed: ${where}`);
      },
    }),
  ),
);

export const CHECKS: readonly Check[] = [...cases, ...accuracy];
