// What the command prints of a kernel on its way to a shader: its IR after any pass, and its WGSL.

import { suggestion } from "../compiler/front/diagnostics.js";
import { FRONT_END, printIr } from "../compiler/inspect.js";
import type { Func } from "../compiler/ir/nodes.js";
import type { LaunchShape } from "../compiler/launch.js";
import { kernelNamed, plainLaunch } from "../compiler/offline.js";
import { installAllParts } from "../compiler/parts/all.js";
import { PASSES } from "../compiler/passes/table.js";
import type { CompiledProgram, KernelInfo } from "../compiler/program.js";
import { compileShader } from "../compiler/shader.js";
import { CORE_TARGET } from "../compiler/target.js";

export interface ListingFlags {
  readonly kernel?: string;
  readonly local?: string;
  readonly arg?: readonly string[];
  readonly hot?: boolean;
  readonly after?: string;
}

/** The names that `--after` takes, in order. */
export const STAGES = [FRONT_END, ...PASSES.filter(({ scope }) => scope !== "pure functions").map(({ name }) => name)];

const hasArgument = ({ args }: KernelInfo, name: string): boolean => args.some((arg) => arg.name === name);

function listEach(
  program: CompiledProgram,
  flags: ListingFlags,
  list: (kernel: KernelInfo, launch: LaunchShape) => string,
): string {
  if (flags.local !== undefined && !/^\d+(,\d+)*$/.test(flags.local))
    throw new Error(`--local takes one to three positive integers, such as 8,8, not '${flags.local}'`);
  const given = (flags.arg ?? []).map((text) => {
    const [, name, bytes, order, type] = /^([^=]+)=(?:(\d+)|(\w+),(\w+))$/.exec(text) ?? [];
    if (!name) throw new Error(`--arg takes NAME=BYTES or NAME=ORDER,TYPE, not '${text}'`);
    if (!program.kernels.some((kernel) => hasArgument(kernel, name)))
      throw new Error(`no kernel has an argument named '${name}'`);
    return { name, bytes, order, type };
  });
  installAllParts();
  const listings = (flags.kernel ? [kernelNamed(program, flags.kernel)] : program.kernels).map((kernel) => {
    const own = given.filter(({ name }) => hasArgument(kernel, name));
    const launch = plainLaunch(kernel, {
      local: flags.local?.split(",").map(Number),
      localBytes: Object.fromEntries(own.filter(({ bytes }) => bytes).map(({ name, bytes }) => [name, Number(bytes)])),
      images: Object.fromEntries(own.filter(({ order }) => order).map((image) => [image.name, image])),
    });
    return `// Kernel ${kernel.name}\n${list(kernel, { ...launch, hot: flags.hot })}`;
  });
  return listings.join("\n");
}

export const listWgsl = (program: CompiledProgram, flags: ListingFlags): string =>
  listEach(program, flags, (kernel, launch) => compileShader(program, kernel, launch, CORE_TARGET).code);

export function listIr(program: CompiledProgram, flags: ListingFlags): string {
  const { after = FRONT_END } = flags;
  if (!STAGES.includes(after))
    throw new Error(`unknown pass '${after}'${suggestion(after, STAGES) || "; 'cleat ir --passes' lists them"}`);
  return listEach(program, flags, (kernel, launch) => {
    const trace = new Map([[FRONT_END, kernel.func]]);
    try {
      if (!trace.has(after)) compileShader(program, kernel, launch, CORE_TARGET, (pass, func) => trace.set(pass, func));
    } catch (error) {
      // The IR before a pass that fails is just what one wants to see.
      if (!trace.has(after)) throw error;
    }
    return `${printIr(trace.get(after) as Func)}\n`;
  });
}
