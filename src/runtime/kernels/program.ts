// Programs in OpenCL C, built from source or loaded from a binary.

import { serializeProgram } from "../../compiler/binary/index.js";
import { CLError } from "../../compiler/errors.js";
import { compileProgram } from "../../compiler/front/compile.js";
import { loadPartsFor } from "../../compiler/parts/load.js";
import { needsOf } from "../../compiler/parts/needs.js";
import type { CompiledProgram, HostType } from "../../compiler/program.js";
import type { BuildSettings, Kernel, LoadSettings, Program, StructType } from "../api/program.js";
import { checkString, describe, invalid } from "../checks.js";
import type { Engine } from "../engine/engine.js";
import { structTypeOf } from "../values.js";
import { OwnedMemory } from "./bindings.js";
import { CompiledKernel } from "./compiled-kernel.js";
import { Variants } from "./variants.js";

export interface ProgramContents {
  /** Makes each kernel, by its name. */
  readonly kernels: ReadonlyMap<string, () => Kernel>;
  readonly types: ReadonlyMap<string, HostType>;
  readonly buildLog: string;
  binary(): Uint8Array;
}

export function programOf(engine: Engine, { kernels, types, buildLog, binary }: ProgramContents): Program {
  const listing = (names: Iterable<string>): string => `It has ${[...names].join(", ") || "none"}.`;
  return {
    kernelNames: [...kernels.keys()],
    buildLog,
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

async function open(engine: Engine, compiled: CompiledProgram, settings: LoadSettings | undefined): Promise<Program> {
  await loadPartsFor(needsOf(compiled), engine.target, compiled.options);
  const specialises = engine.specialises && settings?.specialize !== false;
  const memory = new OwnedMemory(engine);
  const kernels = compiled.kernels.map((kernel): [string, () => Kernel] => {
    const family = new Variants(engine, compiled, kernel);
    return [kernel.name, () => new CompiledKernel(family, memory, specialises)];
  });
  const { types, buildLog } = compiled;
  return programOf(engine, { kernels: new Map(kernels), types, buildLog, binary: () => serializeProgram(compiled) });
}

export function buildProgram(engine: Engine, source: string, settings: BuildSettings | undefined): Promise<Program> {
  const { options = "", headers, fileName, readHeader } = settings ?? {};
  checkString(source, "buildProgram: the source");
  checkString(fileName ?? "", "buildProgram: the fileName");
  for (const [name, text] of Object.entries(headers ?? {})) checkString(text, `buildProgram: the header '${name}'`);
  if (typeof options !== "string") {
    throw new CLError("CL_INVALID_BUILD_OPTIONS", `The build options are ${describe(options)}. Pass one string.`);
  }
  return open(
    engine,
    compileProgram(source, { options, headers, fileName, readHeader, subgroups: engine.target.capabilities.subgroups }),
    settings,
  );
}

export async function loadProgram(
  engine: Engine,
  binary: Uint8Array,
  settings: LoadSettings | undefined,
): Promise<Program> {
  if (binary instanceof Uint8Array) {
    const { deserializeProgram } = await import("../../compiler/binary/read.js");
    return open(engine, deserializeProgram(binary), settings);
  }
  throw new CLError(
    "CL_INVALID_BINARY",
    `loadProgram was given ${describe(binary)}. Pass the Uint8Array from binary().`,
  );
}
