// Opens contexts that differ from the tests' own device.

import type { Capabilities } from "../../src/compiler/target.js";
import { type Context, createContext } from "../../src/index.js";
import { overrides } from "../../src/runtime/testing.js";

export async function contextWithoutSubgroups(): Promise<Context> {
  const adapter = (await navigator.gpu.requestAdapter()) as GPUAdapter;
  return createContext({ device: await adapter.requestDevice() });
}

export async function contextClaiming(capabilities: Partial<Capabilities>): Promise<Context> {
  overrides.target = { capabilities };
  const context = await createContext();
  overrides.target = undefined;
  return context;
}
