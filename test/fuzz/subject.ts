// Runs a generated program through the library, on a target and a buffer layout that its seed chooses.

import { GPU_TUNING, QUICK_BUILD_TUNING, type TargetChanges } from "../../src/compiler/target.js";
import { BuildError, type Context, createContext } from "../../src/index.js";
import { overrides } from "../../src/runtime/testing.js";
import { Tuner } from "../../src/runtime/tuning/tuner.js";
import { valueArgument } from "../cases/case.js";
import { SHIFTED_BY_HOST } from "./generator/parameters.js";
import { profileOf } from "./generator/profile.js";
import { generate } from "./generator/program.js";
import { withGenericPointers } from "./generic.js";
import { Layout } from "./layout.js";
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
  readonly target: TargetChanges;
  /** Treats every launch as large, so that it is coarsened. */
  readonly large?: boolean;
  /** Launches it until the runtime has specialised it. */
  readonly warmed?: boolean;
  /** Launches it unprepared, so that it may get a draft. */
  readonly unprepared?: boolean;
  readonly options?: string;
  readonly rewrite?: (source: string) => string;
}

const MODES: readonly Mode[] = [
  { name: "default", target: {} },
  // Without `hotShaders` nothing is timed, so the specialised shader is always the one that runs.
  { name: "specialised", target: { tuning: { ...GPU_TUNING, hotShaders: false } }, large: true, warmed: true },
  { name: "word memory, predicated", target: { testing: { wordMemory: true, forcePredication: true } } },
  { name: "hardware", target: { tuning: GPU_TUNING }, large: true },
  { name: "software, no immediates", target: { tuning: QUICK_BUILD_TUNING, capabilities: { immediateBytes: 0 } } },
  { name: "hot", target: { tuning: GPU_TUNING, hot: true }, large: true },
  { name: "predicated", target: { testing: { forcePredication: true } } },
  { name: "calls kept", target: { testing: { keepCalls: true } } },
  { name: "hot, calls kept", target: { tuning: GPU_TUNING, hot: true, testing: { keepCalls: true } }, large: true },
  {
    name: "hot, not coarsened",
    target: { tuning: { ...GPU_TUNING, skippedPasses: ["coarsen", "stage-stores"] }, hot: true },
    large: true,
  },
  { name: "bounds checked", target: {}, options: "-cleat-check-bounds" },
  { name: "generic pointers", target: {}, options: "-cl-std=CL2.0", rewrite: withGenericPointers },
  {
    name: "generic, calls kept",
    target: { testing: { keepCalls: true } },
    options: "-cl-std=CL2.0",
    rewrite: withGenericPointers,
  },
  { name: "64-bit addresses", target: {}, options: "-cleat-address-bits=64" },
];
const OPTIMISING_MODES = MODES.filter(({ large }) => large);
const HOT_MODES = MODES.filter(({ target, warmed }) => target.hot || warmed);
const DRAFT: Mode = { name: "draft", target: { tuning: GPU_TUNING, testing: { forceDrafts: true } }, unprepared: true };

/** More launches than the runtime waits for before it specialises. */
const WARM_UP_LAUNCHES = 10;

export function modeOf(seed: number): Mode {
  const { streaming, patterns } = profileOf(seed);
  if (patterns === "doubles" && seed % 4 === 0) return DRAFT;
  const modes = patterns === "tuned" ? HOT_MODES : streaming ? OPTIMISING_MODES : MODES;
  return modes[seed % modes.length];
}

const contexts = new Map<Mode, Context>();
/** The specialised shaders that the present program has asked for. */
const builds: Promise<void>[] = [];
const specialise = Tuner.prototype.run;
Tuner.prototype.run = function (shape): Promise<void> {
  const build = specialise.call(this, shape);
  builds.push(build);
  return build;
};

async function open(mode: Mode): Promise<Context> {
  Object.assign(overrides, {
    target: { ...mode.target, testing: { ...mode.target.testing, validate: true } },
    specialise: mode.warmed ?? mode.unprepared ?? false,
    everyLaunchIsLarge: mode.large,
  });
  // Opening a device is slow, so the modes share one.
  const [first] = contexts.values();
  const context = contexts.get(mode) ?? (await createContext({ device: first?.device }));
  contexts.set(mode, context);
  return context;
}

function describe(error: Error): string {
  if (error instanceof BuildError)
    return `build error: ${error.diagnostics.find(({ severity }) => severity === "error")?.message}`;
  const { stack } = error.cause instanceof Error ? error.cause : error;
  return [error.message.slice(0, 600), ...(stack?.match(/^ +at .*/gm)?.slice(0, 6) ?? [])].join("\n");
}

export async function runSubject(request: Request): Promise<Reply> {
  try {
    return { results: await run(request) };
  } catch (error) {
    return { error: describe(error as Error) };
  }
}

async function run({ seed, source }: Request): Promise<Results> {
  const generated = generate(seed);
  const mode = modeOf(seed);
  const context = await open(mode);
  const { queue } = context;
  const random = new Random(~seed);
  const options = `-D${SHIFTED_BY_HOST} ${mode.options ?? ""} ${generated.host.options ?? ""}`;
  const built = await context.buildProgram(mode.rewrite?.(source) ?? source, { options });
  const program = random.chance(0.25) ? await context.loadProgram(built.binary()) : built;
  const layout = new Layout(context, generated, random);
  try {
    const [{ kernel: name, args, ...range }] = generated.host.steps;
    const kernel = program.createKernel(name);
    kernel.setArgs(
      ...args.map((arg, i) => (typeof arg === "string" ? layout.view(arg, generated.shifts[i]) : valueArgument(arg))),
    );
    if (!mode.unprepared) await kernel.prepare(range);
    if (mode.warmed) {
      for (let i = 0; i < WARM_UP_LAUNCHES; i++) queue.enqueueKernel(kernel, range);
      await queue.finish();
      await Promise.all(builds);
      layout.restore();
    }
    queue.enqueueKernel(kernel, range);
    const contents = await layout.read();
    await queue.finish();
    return Object.fromEntries(Object.keys(generated.host.check).map((each) => [each, base64(contents[each])]));
  } finally {
    builds.length = 0;
    layout.release();
  }
}
