// Runs the OpenCL program tests of piglit. A tolerance in ulps is applied as such, and an expected NaN must be NaN.
// Both are stricter than piglit's own runner.

import {
  CLError,
  type Context,
  type DeviceBuffer,
  type DeviceImage,
  type KernelArg,
  localMemory,
  type Program,
} from "../../src/index.js";
import { isFloatName, ulp } from "../builtins/numbers.js";
import { bytesOf, valuesOf, viewOf } from "../cases/values.js";
import excluded from "./piglit-excluded.txt?raw";
import { type Argument, type ProgramTest, readProgramTest, type Settings, type Test } from "./piglit-format.js";
import { briefly, filesUnder, type Outcome, type Suite, unpacked } from "./suite.js";

/** These kernels share one `__local` variable among all work-items, so they are only defined for groups of one. */
const RACY = /_(fract|frexp|lgamma_r|modf|remquo|sincos)_local_/;
/** A few tests reach past the end of their buffers, which a native driver's allocation hides. */
const PADDING = 1024;
/** Fills pure outputs, so that an element never written cannot pass. */
const POISON = 0xa5;
const LEAST_NORMAL_FLOAT = 2 ** -126;
const EXCLUDED = new Map([...excluded.matchAll(/^(\S+) :: (.*)$/gm)].map(([, name, reason]) => [name, reason]));

const shortName = (path: string): string => path.replace(/.*tests\/cl\/(program\/)?/, "");
const testNames = (path: string, { tests }: ProgramTest = readProgramTest(path)): string[] =>
  tests.length ? tests.map((_, index) => `${shortName(path)}#${index}`) : [shortName(path)];

function reasonToSkip(config: Settings): string | undefined {
  if (Number(config.clc_version_min) > 20 || Number(config.clc_version_max) < 12) return "for another version";
  return config.device_regex ? "for one vendor" : undefined;
}

const optionsOf = ({ build_options, clc_version_min }: Settings): string | undefined =>
  build_options ?? (Number(clc_version_min) > 12 ? "-cl-std=CL2.0" : undefined);

function create(context: Context, { kind, data, isNull, settings }: Argument, isLocal: boolean): KernelArg {
  if (kind === "value") return bytesOf(data);
  if (kind === "sampler") {
    const { normalized_coords, addressing_mode: addressing, filter_mode: filter } = settings;
    const modes = { normalizedCoords: normalized_coords === "1", addressing, filter };
    return context.createSampler(modes as Parameters<Context["createSampler"]>[0]);
  }
  if (kind === "image") {
    const { image_channel_order: order, image_channel_data_type: type, image_width, image_height } = settings;
    const format = { order, type, width: Number(image_width), height: Number(image_height) };
    return context.createImage(format as Parameters<Context["createImage"]>[0], data);
  }
  if (isLocal) return localMemory(data.byteLength);
  const padded = new Uint8Array(data.byteLength + PADDING);
  padded.set(bytesOf(data));
  return isNull ? null : context.createBuffer(padded);
}

function agrees({ type, tolerance, inUlps }: Argument, got: number | bigint, want: number | bigint): boolean {
  if (got === want || Object.is(got, want)) return true;
  if (typeof want === "bigint") return Math.abs(Number((got as bigint) - want)) <= tolerance;
  if (!Number.isFinite(want)) return false;
  // OpenCL lets a device flush float denormals to zero.
  if (type === "float" && Math.abs(want) < LEAST_NORMAL_FLOAT && got === 0) return true;
  return Math.abs(Number(got) - want) <= (inUlps && isFloatName(type) ? tolerance * ulp(type, want) : tolerance);
}

function compare(output: Argument, result: ArrayBufferView): void {
  const got = valuesOf(output.type, bytesOf(result).subarray(0, output.data.byteLength));
  const want = valuesOf(output.type, output.data);
  const isPadding = (i: number): boolean => output.lanes === 3 && i % 4 === 3;
  const wrong = want.findIndex((value, i) => !isPadding(i) && !agrees(output, got[i], value));
  if (wrong >= 0) throw new Error(`argument ${output.index}[${wrong}] is ${got[wrong]}, expected ${want[wrong]}`);
}

async function execute(context: Context, program: Program, { settings, inputs, outputs }: Test): Promise<void> {
  const { queue } = context;
  const kernel = program.createKernel(String(settings.kernel_name));
  const poisoned = outputs.map((arg) => ({
    ...arg,
    data: viewOf(
      arg.type,
      bytesOf(arg.data).map(() => POISON),
    ),
  }));
  const args = new Map<number, KernelArg>();
  for (const [index, arg] of new Map([...poisoned, ...inputs].map((arg) => [arg.index, arg]))) {
    args.set(index, create(context, arg, kernel.args[index].addressSpace === "local"));
    kernel.setArg(index, args.get(index) as KernelArg);
  }
  const sizes = (text: string | undefined): number[] | undefined =>
    text
      ?.split(/\s+/)
      .slice(0, Number(settings.dimensions ?? 1))
      .map(Number);
  queue.enqueueKernel(kernel, {
    global: sizes(settings.global_size) ?? 1,
    local: RACY.test(String(settings.kernel_name)) ? 1 : sizes(settings.local_size),
    offset: sizes(settings.global_offset),
  });
  for (const output of outputs) {
    const memory = args.get(output.index);
    const reading =
      output.kind === "image"
        ? queue.readImage(memory as DeviceImage)
        : queue.readBuffer(memory as DeviceBuffer<Uint8Array>);
    compare(output, await reading);
  }
  for (const value of args.values()) (value as Partial<DeviceImage> | null)?.release?.();
}

async function run(context: Context, path: string): Promise<Outcome[]> {
  const parsed = readProgramTest(path);
  const { source, config, tests } = parsed;
  let building: Promise<Program> | undefined;
  async function attempt(test: Test | undefined): Promise<void> {
    building ??= context.buildProgram(source, { options: optionsOf(config) });
    if (config.expect_build_fail === "true") {
      if (!((await building.catch((error) => error)) instanceof CLError)) throw new Error("must be refused");
      return;
    }
    const program = await building;
    if (test) await execute(context, program, test);
  }

  const outcomes: Outcome[] = [];
  for (const [index, name] of testNames(path, parsed).entries()) {
    const skip = reasonToSkip(config) ?? EXCLUDED.get(name) ?? EXCLUDED.get(shortName(path));
    const describe = (error: unknown): string => `${tests[index]?.settings.name ?? "build"}: ${briefly(error)}`;
    outcomes.push(
      skip ? { name, skip } : { name, failure: await attempt(tests[index]).then(() => undefined, describe) },
    );
  }
  return outcomes;
}

export const piglit: Suite = {
  files: () => filesUnder(unpacked("piglit", "*/tests/cl/program/*", "*/generated_tests/cl/*"), /\.(cl|program_test)$/),
  testNames,
  run,
};
