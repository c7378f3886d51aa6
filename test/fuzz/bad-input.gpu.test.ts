// A small seeded batch of damaged sources and binaries.

import { expect, test } from "vitest";
import { sharedContext } from "../support/gpu.js";
import { judge } from "./bad-input.js";

test.each([
  ["source", ["refused", "valid WGSL"]],
  ["binary", ["refused"]],
  ["resealed", ["refused", "valid WGSL"]],
])("300 damaged inputs (%s) are refused or give valid WGSL", async (kind, expected) => {
  const { device } = await sharedContext();
  const verdicts = new Set();
  for (let seed = 1; seed <= 300; seed++) verdicts.add(await judge(device, kind, seed));
  verdicts.delete("refused at launch");
  expect([...verdicts].sort()).toEqual(expected);
});
