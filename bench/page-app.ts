// The browser's half of page.ts.

import { type Context, createContext, type Kernel, type Program } from "cleat";

export interface Stalls {
  /** The longest time for which no timer could run. */
  readonly longest: number;
  readonly whole: number;
}

const RANGE = { global: 1024 };
const TICK_MS = 4;
/** More than a kernel needs to become hot. */
const LAUNCHES = 16;

function kernelOf(context: Context, program: Program): Kernel {
  const kernel = program.createKernel("run");
  kernel.setArgs(context.createBuffer(Uint32Array, RANGE.global), 7);
  return kernel;
}

export async function launchOnce(code: string | Uint8Array, prepares = false): Promise<void> {
  const context = await createContext();
  const kernel = kernelOf(
    context,
    await (typeof code === "string" ? context.buildProgram(code) : context.loadProgram(code)),
  );
  if (prepares) await kernel.prepare(RANGE);
  context.queue.enqueueKernel(kernel, RANGE);
  await context.queue.finish();
}

/** Only a real GPU gets hot shaders, so a software adapter is passed off as one. */
async function openAsGpu(): Promise<Context> {
  const adapter = (await navigator.gpu.requestAdapter()) as GPUAdapter;
  if (!adapter.info.isFallbackAdapter) return createContext();
  const disguised = await adapter.requestDevice();
  Object.defineProperty(disguised, "adapterInfo", { value: { vendor: "any", architecture: "", description: "" } });
  return createContext({ device: disguised });
}

/** For building, loading, preparing and the hot shader, in that order. */
export async function measureStalls(source: string): Promise<Stalls[]> {
  const steps: Stalls[] = [];
  async function watch<T>(work: () => Promise<T>): Promise<T> {
    const start = performance.now();
    let [last, longest] = [start, 0];
    const tick = (): void => {
      const now = performance.now();
      [longest, last] = [Math.max(longest, now - last), now];
    };
    const timer = setInterval(tick, TICK_MS);
    const result = await work();
    tick();
    clearInterval(timer);
    steps.push({ longest, whole: last - start });
    return result;
  }

  const context = await openAsGpu();
  const built = await watch(() => context.buildProgram(source));
  const kernel = kernelOf(context, await watch(() => context.loadProgram(built.binary())));
  await watch(() => kernel.prepare(RANGE));
  const general = kernel.wgsl(RANGE);
  await watch(async () => {
    for (let launch = 0; launch < LAUNCHES; launch++) context.queue.enqueueKernel(kernel, RANGE);
    while (kernel.wgsl(RANGE) === general) await new Promise((resolve) => setTimeout(resolve, TICK_MS));
  });
  return steps;
}
