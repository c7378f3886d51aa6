// Runs a generated program through the library, on a target and a buffer layout that its seed chooses.

import { validateFunc } from "../../src/compiler/ir/validate.js";
import type { Target } from "../../src/compiler/launch.js";
import { BuildError, type Context, createContext, type KernelArg, localMemory } from "../../src/index.js";
import { overrides } from "../../src/runtime/testing.js";
import { generate } from "./generator/program.js";
import { base64, type Results } from "./native.js";
import { Random } from "./random.js";

export interface Request {
  readonly seed: number;
  /** The seed's program, or a smaller form of it. */
  readonly source: string;
}

export type Reply = { readonly results: Results } | { readonly error: string };

interface Mode {
  readonly name: string;
  readonly target: Partial<Target>;
  /** Treats every launch as large, so that it is coarsened. */
  readonly large?: boolean;
  /** Launches it until the runtime has specialised it. */
  readonly warmed?: boolean;
  readonly options?: string;
}

const MODES: readonly Mode[] = [
  { name: "default", target: {} },
  { name: "specialised", target: { software: false }, large: true, warmed: true },
  { name: "word memory, predicated", target: { wordMemory: true, forcePredication: true } },
  { name: "hardware", target: { software: false } },
  { name: "software, no immediates", target: { software: true, immediateBytes: 0 } },
  { name: "hot", target: { software: false, hot: true }, large: true },
  { name: "predicated", target: { forcePredication: true } },
  { name: "bounds checked", target: {}, options: "-cleat-check-bounds" },
];

/** More launches than the runtime waits for before it specialises. */
const WARM_UP_LAUNCHES = 10;

export const modeOf = (seed: number): Mode => MODES[seed % MODES.length];

interface Opened {
  readonly context: Context;
  /** The pipelines that have been asked for. */
  readonly builds: Promise<unknown>[];
}

const contexts = new Map<Mode, Opened>();

async function open(mode: Mode): Promise<Opened> {
  Object.assign(overrides, {
    target: { ...mode.target, validate: validateFunc },
    specialise: mode.warmed ?? false,
    everyLaunchIsLarge: mode.large,
  });
  const known = contexts.get(mode);
  if (known) return known;
  // Opening a device is slow, so the modes share one.
  const [first] = contexts.values();
  const opened = { context: await createContext({ device: first?.context.device }), builds: first?.builds ?? [] };
  if (!first) {
    const { device } = opened.context;
    const create = device.createComputePipelineAsync.bind(device);
    device.createComputePipelineAsync = (descriptor) => {
      const build = create(descriptor);
      opened.builds.push(build);
      return build;
    };
  }
  contexts.set(mode, opened);
  return opened;
}

export async function runSubject(request: Request): Promise<Reply> {
  try {
    return { results: await run(request) };
  } catch (error) {
    if (error instanceof BuildError)
      return { error: `build error: ${error.diagnostics.find((d) => d.severity === "error")?.message}` };
    const { message, cause, stack } = error as Error;
    return {
      error: `${message.slice(0, 600)}\n${(cause instanceof Error ? cause.stack : stack)
        ?.match(/\n +at .*/g)
        ?.slice(0, 6)
        .join("")}`,
    };
  }
}

async function run({ seed, source }: Request): Promise<Results> {
  const { host, inputs, alignments } = generate(seed);
  const mode = modeOf(seed);
  const { context, builds } = await open(mode);
  const { queue } = context;
  const random = new Random(~seed);
  const built = await context.buildProgram(source, { options: mode.options });
  const program = random.chance(0.25) ? await context.loadProgram(built.binary()) : built;

  // Sometimes every argument is a view of one allocation, aligned no better than the kernel assumes.
  const pooled = random.chance(0.3);
  let end = 0;
  const offsets = Object.entries(inputs).map(([name, bytes]) => {
    const offset = (Math.ceil(end / alignments[name]) + random.below(3)) * alignments[name];
    end = offset + bytes.length;
    return offset;
  });
  const pool = context.createBuffer(Uint8Array, end);
  const buffers = Object.fromEntries(
    Object.entries(inputs).map(([name, bytes], i) => [
      name,
      pooled ? pool.subBuffer(offsets[i], bytes.length) : context.createBuffer(bytes),
    ]),
  );
  try {
    const [{ kernel: name, args, ...range }] = host.steps;
    const kernel = program.createKernel(name);
    const argument = (arg: (typeof args)[number]): KernelArg => {
      if (typeof arg === "string") return buffers[arg];
      return "local" in arg ? localMemory(Number(arg.local)) : new Uint8Array(Buffer.from(String(arg.bytes), "hex"));
    };
    kernel.setArgs(...args.map(argument));
    await kernel.prepare(range);
    const reset = (): void => {
      for (const [each, bytes] of Object.entries(inputs)) queue.writeBuffer(buffers[each], bytes);
    };
    if (mode.warmed) {
      reset();
      for (let i = 0; i < WARM_UP_LAUNCHES; i++) queue.enqueueKernel(kernel, range);
      await queue.finish();
      await new Promise((resolve) => setTimeout(resolve, 5));
      await Promise.all(builds);
      await new Promise((resolve) => setTimeout(resolve));
    }
    reset();
    queue.enqueueKernel(kernel, range);
    const names = Object.keys(host.check);
    const contents = await Promise.all(names.map((each) => queue.readBuffer(buffers[each])));
    await queue.finish();
    return Object.fromEntries(names.map((each, i) => [each, base64(contents[i])]));
  } finally {
    builds.length = 0;
    for (const buffer of [pool, ...Object.values(buffers)]) buffer.release();
  }
}
