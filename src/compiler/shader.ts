// The launch stage: turns one kernel into the shader for one shape of launch.

import { CLError } from "./errors.js";
import type { Func } from "./ir/nodes.js";
import type { LaunchShape, Shader } from "./launch.js";
import { entry } from "./maps.js";
import type { Findings, Settings } from "./passes/pass.js";
import { lowerKernel, lowerPureFunction, type Observer } from "./passes/run.js";
import { Linker } from "./passes/specialise/link.js";
import type { CodeOptions, CompiledProgram, KernelInfo } from "./program.js";
import { type Target, withChanges } from "./target.js";
import { printModule } from "./wgsl/module.js";

/** These keep the pure functions that have been linked and lowered, since they are the same for every launch. */
const backends = new WeakMap<Target, Map<string, Settings>>();

function backendFor(device: Target, options: CodeOptions, { hot = device.hot, tuning }: LaunchShape): Settings {
  const bySettings = entry(backends, device, () => new Map<string, Settings>());
  return entry(bySettings, JSON.stringify([options, hot, tuning]), () => {
    const target = withChanges(device, { hot, tuning });
    const results = new WeakMap<Func, Func>();
    const lowered = (callee: Func): Func =>
      callee.procedure ? callee : entry(results, callee, () => lowerPureFunction(callee, backend));
    const backend = { target, options, linker: new Linker({ target, options }), lowered };
    return backend;
  });
}

export function compileShader(
  program: CompiledProgram,
  kernel: KernelInfo,
  launch: LaunchShape,
  device: Target,
  observe?: Observer,
): Shader {
  const backend = backendFor(device, program.options, launch);
  const findings: Findings = {
    grouping: { items: 1, testsRange: false },
    improvable: false,
    idlePasses: [],
    usage: { writtenArguments: [], addressedArguments: [] },
  };
  const func = lowerKernel({ ...backend, kernel, launch, findings }, observe);
  const { workgroupBytes, ...module } = printModule(func, backend.lowered, launch.localSize, backend.target);
  const { localMemoryBytes } = device.capabilities;
  if (workgroupBytes > localMemoryBytes) {
    throw new CLError(
      "CL_OUT_OF_RESOURCES",
      `kernel '${kernel.name}' needs ${workgroupBytes} bytes of __local memory, and this device has ` +
        `${localMemoryBytes}; use smaller __local arrays and arguments, or smaller work-groups`,
    );
  }
  const { usage, improvable, isDraft, grouping } = findings;
  return {
    ...module,
    ...usage,
    improvable,
    idlePasses: findings.idlePasses,
    isDraft,
    itemsPerInvocation: grouping.items,
  };
}
