import { expect, test } from "vitest";
import { createContext } from "../../src/index.js";
import { compareWithModel } from "./model.js";

test("random buffer commands and launches agree with plain arrays", async () => {
  const context = await createContext();
  expect(await compareWithModel(context, 30, 1)).toBeGreaterThan(1000);
  expect(context.stats.liveBytes).toBe(0);
  context.release();
});
