// A macro or a folder from a command line or a config reaches the compiler unchanged.

import fc from "fast-check";
import { expect, test } from "vitest";
import { parseOptions } from "../../src/compiler/front/options.js";
import { buildOption } from "../../src/tools/files.js";

test("any mix of spaces, quotes and backslashes survives a string of build options", () => {
  const awkward = fc.string({ unit: fc.constantFrom("a", " ", "\t", '"', "'", "\\") });
  const survives = (first, second) => {
    const { includePaths } = parseOptions(`${buildOption("-I", first)} ${buildOption("-I", second)}`);
    expect(includePaths).toEqual([first, second]);
  };
  fc.assert(fc.property(awkward, awkward, survives), { seed: 1, numRuns: 2000 });
});
