// The IR before and after each pass, kept under snapshots/. After a change that is meant, `vitest -u` renews them.

import { expect, test } from "vitest";
import { printIr, traceIr } from "../../src/compiler/inspect.js";
import { validateForms } from "../../src/compiler/ir/forms.js";
import { PASSES } from "../../src/compiler/passes/table.js";
import { QUICK_BUILD_TUNING } from "../../src/compiler/target.js";
import { compilationOf } from "../backend/support.js";
import { SAMPLES } from "./samples.js";

test.each(Object.entries(SAMPLES))("%s", async (pass, { source, launch, target }) => {
  const trace = [...traceIr(...compilationOf(source, launch, target))];
  const at = trace.findIndex(([name]) => name === pass);
  const [before, after] = [trace[at - 1], trace[at]].map(([, func]) =>
    printIr(func).replace(/^( *case .{60}).*/m, "$1... {"),
  );
  expect(after).not.toBe(before);
  await expect(`${source.trim()}\n\n// Before\n${before}\n\n// After\n${after}\n`).toMatchFileSnapshot(
    `snapshots/${pass}.txt`,
  );
});

test("every pass has a name of its own, and a test of the IR around it", () => {
  const names = PASSES.map(({ name }) => name);
  expect(new Set(names).size).toBe(names.length);
  const tests = Object.values(
    import.meta.glob("../{optimiser,groups,emulation}/*.test.ts", { query: "?raw", import: "default", eager: true }),
  );
  const isTested = (name) => name in SAMPLES || tests.some((text) => text.includes(`"${name}"`));
  expect(
    PASSES.filter(({ name, scope }) => scope !== "pure functions" && !isTested(name)).map(({ name }) => name),
  ).toEqual([]);
});

test("what a pass needs, an earlier one has left", () => {
  const left = new Set();
  for (const { name, needs = [], leaves = [] } of PASSES) {
    expect(
      needs.filter((form) => !left.has(form)),
      name,
    ).toEqual([]);
    for (const form of leaves) left.add(form);
  }
});

test("a tuning skips only passes that are optional", () => {
  const optional = PASSES.filter((pass) => pass.optional).map(({ name }) => name);
  expect(optional).toEqual(expect.arrayContaining(QUICK_BUILD_TUNING.skippedPasses));
});

test("the validator refuses IR that is not in the form that is claimed", () => {
  const trace = traceIr(...compilationOf(SAMPLES.memory.source));
  expect(() => validateForms(trace.get("optimise"), ["no pointers"])).toThrow(
    "it should have no pointers, and has offset",
  );
  expect(() => validateForms(trace.get("memory"), ["no pointers"])).not.toThrow();
});
