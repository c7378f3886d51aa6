// Opens a device that lacks what the tests' own may have.

import { type Context, createContext } from "../../src/index.js";

export async function contextWithoutSubgroups(): Promise<Context> {
  const adapter = (await navigator.gpu.requestAdapter()) as GPUAdapter;
  return createContext({ device: await adapter.requestDevice() });
}
