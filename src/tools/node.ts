// The entry point `cleat/node`: all of `cleat`, with a `createContext` that runs on Dawn.

import { checkSettings, demandAwait, describe, type Form } from "../compiler/usage.js";
import { CLError, type Context, type ContextOptions, createContext as createOnGpu } from "../index.js";
import { CONTEXT } from "../runtime/forms.js";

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

const OPTIONS: Form = { ...CONTEXT, keys: [...CONTEXT.keys, "dawnFlags"] };

async function open(given: NodeContextOptions | undefined): Promise<Context> {
  const { dawnFlags = [], ...options } = checkSettings(given, "createContext: the options", OPTIONS);
  if (!Array.isArray(dawnFlags)) {
    const message = `createContext: dawnFlags is ${describe(dawnFlags)}. Pass a list, such as ["backend=vulkan"].`;
    throw new CLError("CL_INVALID_VALUE", message);
  }
  const dawn = await openDawn(dawnFlags);
  return createOnGpu({ ...options, gpu: options.gpu ?? dawn });
}

/** Also defines WebGPU's globals, such as `GPUBufferUsage`. An idle context does not keep the process alive. */
export function createContext(options?: NodeContextOptions): Promise<Context> {
  const members = ["queue", "info", "buildProgram", "loadProgram", "createBuffer", "createImage"] as const;
  return demandAwait(open(options), "createContext", members);
}
