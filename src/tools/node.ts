// The entry point `cleat/node`: all of `cleat`, with a `createContext` that runs on Dawn.

import { CLError, type Context, type ContextOptions, createContext as createOnGpu } from "../index.js";

export * from "../index.js";

export interface NodeContextOptions extends ContextOptions {
  /** Passed to Dawn, such as `backend=vulkan` or `adapter=NVIDIA`. */
  readonly dawnFlags?: readonly string[];
}

/** Dawn crashes if an instance is collected while anything made from it lives, so none is ever dropped. */
const instances = new Map<string, GPU>();

async function openDawn(flags: readonly string[]): Promise<GPU> {
  const { create, globals } = await import("webgpu").catch((cause: unknown) => {
    throw new CLError("CL_DEVICE_NOT_FOUND", "cleat/node could not load Dawn. Run 'npm install webgpu'.", { cause });
  });
  Object.assign(globalThis, globals);
  const key = flags.join("\n");
  const gpu = instances.get(key) ?? create([...flags]);
  instances.set(key, gpu);
  return gpu;
}

/** Also defines WebGPU's globals, such as `GPUBufferUsage`. An idle context does not keep the process alive. */
export async function createContext({ dawnFlags = [], ...options }: NodeContextOptions = {}): Promise<Context> {
  const dawn = await openDawn(dawnFlags);
  return createOnGpu({ ...options, gpu: options.gpu ?? dawn });
}
