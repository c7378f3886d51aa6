// Data that is published by a fence or a release reaches other work-groups.

import { expect, test } from "vitest";
import { HANDOFFS, runHandoff } from "./handoffs.js";

test.each(Object.entries(HANDOFFS))("%s", async (_, handoff) => {
  expect(await runHandoff(handoff, 8, 10)).toEqual({ read: 8 * 16 * 10, stale: 0 });
});
