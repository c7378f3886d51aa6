// Opens contexts that compile as a real GPU's would.

import { afterAll } from "vitest";
import { GPU_TUNING } from "../../src/compiler/target.js";
import { type Context, createContext } from "../../src/index.js";
import { overrides } from "../../src/runtime/testing.js";

/** Real GPUs have quick paths that software adapters lack. Either kind of code runs on both. */
export async function tunedContext(tuning = GPU_TUNING): Promise<Context> {
  overrides.target = { tuning };
  const context = await createContext();
  overrides.target = undefined;
  afterAll(() => context.release());
  return context;
}
