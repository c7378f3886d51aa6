// Opens a context and runs a kernel, for the GPU tests. It uses no Node API.

import { type Context, createContext, type KernelArg, type Range } from "../../src/index.js";

let shared: Promise<Context> | undefined;

/** One context for the whole test file. Do not release it. */
export function sharedContext(): Promise<Context> {
  shared ??= createContext();
  return shared;
}

export interface RunSettings extends Range {
  /** The program's first kernel, unless this names another. */
  readonly kernel?: string;
  readonly options?: string;
  readonly context?: Context;
}

/**
 * Builds and runs one kernel. A typed array given for a pointer becomes a buffer, and is overwritten with that
 * buffer's final contents. Returns `args`.
 */
export async function runKernel<const Args extends readonly unknown[]>(
  source: string,
  args: Args,
  settings: RunSettings = { global: 1 },
): Promise<Args> {
  const context = settings.context ?? (await sharedContext());
  const program = await context.buildProgram(source, { options: settings.options });
  const kernel = program.createKernel(settings.kernel ?? program.kernelNames[0]);
  const readBacks: (() => Promise<void>)[] = [];
  for (const [index, arg] of args.entries()) {
    if (!ArrayBuffer.isView(arg) || kernel.args[index].addressSpace === "private") {
      kernel.setArg(index, arg as KernelArg);
      continue;
    }
    const bytes = new Uint8Array(arg.buffer, arg.byteOffset, arg.byteLength);
    const buffer = context.createBuffer(bytes);
    kernel.setArg(index, buffer);
    readBacks.push(async () => {
      bytes.set(await context.queue.readBuffer(buffer));
      buffer.release();
    });
  }
  context.queue.enqueueKernel(kernel, { global: settings.global, local: settings.local, offset: settings.offset });
  await Promise.all(readBacks.map((read) => read()));
  await context.queue.finish();
  return args;
}
