// Every case, on a device with WebGPU's default limits and no optional feature.

import { expect } from "vitest";
import { openCaseRunner } from "./recorded.js";
import { testEveryCase } from "./suite.js";

testEveryCase(async () => {
  const adapter = await navigator.gpu.requestAdapter();
  const device = await adapter.requestDevice();
  expect(device.limits.maxStorageBuffersPerShaderStage).toBe(8);
  expect(device.features.has("subgroups")).toBe(false);
  return openCaseRunner({ device });
});
