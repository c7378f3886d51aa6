// Programs in OpenCL C, built from source or loaded from a binary.

import { checkBuild } from "../../compiler/build-settings.js";
import { CLError } from "../../compiler/errors.js";
import type { CompiledUnit, CompileSettings } from "../../compiler/front/compile.js";
import { loadPartsFor } from "../../compiler/parts/load.js";
import type { HostType } from "../../compiler/program.js";
import type { BuildSettings, Kernel, LoadSettings, Program, StructType } from "../api/program.js";
import { describe, invalid } from "../checks.js";
import type { Engine } from "../engine/engine.js";
import { structTypeOf } from "../values.js";
import { compileSource, compileSourceUnit, openBinary, type ProgramCode } from "../workers/index.js";
import { OwnedMemory } from "./bindings.js";
import { CompiledKernel } from "./compiled-kernel.js";
import { Variants } from "./variants.js";

export interface ProgramContents {
  /** Makes each kernel, by its name. */
  readonly kernels: ReadonlyMap<string, () => Kernel>;
  readonly types: ReadonlyMap<string, HostType>;
  readonly buildLog: string;
  readonly globalVariableBytes?: number;
  binary(): Uint8Array;
}

export function programOf(engine: Engine, contents: ProgramContents): Program & { globalVariableBytes: number } {
  const { kernels, types, buildLog, globalVariableBytes = 0, binary } = contents;
  const listing = (names: Iterable<string>): string => `It has ${[...names].join(", ") || "none"}.`;
  return {
    kernelNames: [...kernels.keys()],
    buildLog,
    globalVariableBytes,
    binary,
    createKernel(name: string): Kernel {
      engine.checkOpen();
      const create = kernels.get(name);
      if (create) return create();
      throw new CLError(
        "CL_INVALID_KERNEL_NAME",
        `The program has no kernel ${describe(name)}. ${listing(kernels.keys())}`,
      );
    },
    structType<T extends object>(name: string): StructType<T> {
      const type = types.get(name) ?? types.get(`struct ${name}`) ?? types.get(`union ${name}`);
      if (type) return structTypeOf(name, type);
      throw invalid(`The program has no struct ${describe(name)}. ${listing(types.keys())}`);
    },
  };
}

async function open(engine: Engine, code: ProgramCode, specialize: boolean | undefined): Promise<Program> {
  const { kernels, types, options, buildLog, needs, binary, globalVariableBytes } = code.summary;
  await loadPartsFor(needs, engine.target, options);
  const specialises = engine.specialises && specialize !== false;
  const memory = new OwnedMemory(engine);
  const makers = kernels.map(({ name }, index): [string, () => Kernel] => {
    let family: Variants | undefined;
    const make = (): Kernel => {
      family ??= new Variants(engine, code, index);
      return new CompiledKernel(family, memory, specialises);
    };
    return [name, make];
  });
  const contents = { kernels: new Map(makers), types, buildLog, globalVariableBytes, binary: () => binary.slice() };
  return programOf(engine, contents);
}

const compileSettings = (engine: Engine, call: string, source: string, given: BuildSettings): CompileSettings => ({
  ...checkBuild(call, source, given),
  subgroups: engine.target.capabilities.subgroups,
});

export async function buildProgram(engine: Engine, source: string, given: BuildSettings | undefined): Promise<Program> {
  const code = await compileSource(source, compileSettings(engine, "buildProgram", source, given ?? {}));
  return open(engine, code, given?.specialize);
}

export const compileUnit = (engine: Engine, source: string, given: BuildSettings | undefined): Promise<CompiledUnit> =>
  compileSourceUnit(source, compileSettings(engine, "compileUnit", source, given ?? {}));

export async function loadProgram(
  engine: Engine,
  binary: Uint8Array,
  given: LoadSettings | undefined,
): Promise<Program> {
  if (!(binary instanceof Uint8Array)) {
    const message = `loadProgram was given ${describe(binary)}. Pass the Uint8Array from binary().`;
    throw new CLError("CL_INVALID_BINARY", message);
  }
  return open(engine, await openBinary(new Uint8Array(binary)), given?.specialize);
}
