// Declares one test for each case.

import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { forgetParts } from "../support/parts.js";
import { type CaseRunner, caseNames } from "./recorded.js";

export function testEveryCase(open: () => Promise<CaseRunner>): void {
  let runner: CaseRunner;
  beforeAll(async () => {
    runner = await open();
  });
  beforeEach(forgetParts);
  afterAll(() => runner.context.release());
  test.each(caseNames)("%s", (name) => expect(runner.run(name)).resolves.toBeUndefined());
}
