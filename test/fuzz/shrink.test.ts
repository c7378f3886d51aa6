// The shrinker keeps what makes a program fail, and little else.

import { expect, test } from "vitest";
import { compile } from "../../src/compiler/index.js";
import { generate, sourceOf } from "./generator/program.js";
import { times } from "./random.js";
import { shrink } from "./shrink.js";

test("a program that fails by having a switch shrinks to a valid one with little more", async () => {
  const program = times(40, generate).find((each) => sourceOf(each).includes("switch") && sourceOf(each).length > 5000);
  await shrink(program.tree, async () => {
    try {
      return sourceOf(program).includes("switch") && compile(sourceOf(program)).kernels.length === 1;
    } catch {
      return false;
    }
  });
  expect(sourceOf(program)).toContain("switch");
  expect(sourceOf(program).length).toBeLessThan(1000);
});
