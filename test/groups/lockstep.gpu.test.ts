// Warp-synchronous code gives what it gives on hardware that runs in lockstep.

import { expect, test } from "vitest";
import { resultsOf, WARP_KERNELS } from "./warp-kernels.js";

test.each(Object.entries(WARP_KERNELS))("%s", async (_, kernel) => {
  const { got, expected } = await resultsOf(kernel);
  expect(got).toEqual(expected);
});
