// The launch stage: the passes, in order, that turn one kernel into the shader for one shape of launch.

import { CLError } from "./errors.js";
import type { Func } from "./ir/nodes.js";
import { contains } from "./ir/walk.js";
import type { LaunchShape, Shader, Target } from "./launch.js";
import { entry } from "./maps.js";
import { lowerImages } from "./parts/installed.js";
import { shortenBreaks } from "./passes/legalise/breaks.js";
import { widenDivisions } from "./passes/legalise/division.js";
import { fenceHazards, lowerFences } from "./passes/legalise/fences.js";
import { lowerLongIntegers } from "./passes/legalise/long-integers.js";
import { lowerNarrowIntegers } from "./passes/legalise/narrow-integers.js";
import { predicate } from "./passes/legalise/predicate.js";
import { lowerSoftFloats } from "./passes/legalise/soft-floats.js";
import { splitVectors } from "./passes/legalise/split-vectors.js";
import { lowerMemory } from "./passes/memory/index.js";
import { optimize } from "./passes/optimise/index.js";
import { sweep } from "./passes/optimise/sweep.js";
import { bindArguments } from "./passes/specialise/arguments.js";
import { Linker } from "./passes/specialise/link.js";
import { lowerWorkItems } from "./passes/specialise/work-items.js";
import { coarsen, ITEMS } from "./passes/tune/coarsen.js";
import { combineAccesses } from "./passes/tune/combine.js";
import { delayStores } from "./passes/tune/delay-stores.js";
import { unrollPartly } from "./passes/tune/partial-unroll.js";
import { placePrivateArrays } from "./passes/tune/private-arrays.js";
import { easeSoftwareBuild } from "./passes/tune/software.js";
import { stageStores } from "./passes/tune/stage-stores.js";
import type { CodeOptions, CompiledProgram, KernelInfo } from "./program.js";
import { printModule } from "./wgsl/module.js";

type Pass = (func: Func) => Func;

const backends = new WeakMap<Target, Map<string, Backend>>();

export function compileShader(
  program: CompiledProgram,
  kernel: KernelInfo,
  launch: LaunchShape,
  target: Target,
): Shader {
  const { options } = program;
  const hot = launch.hot ?? target.hot;
  const bySettings = entry(backends, target, () => new Map<string, Backend>());
  const backend = entry(bySettings, JSON.stringify([options, hot]), () => new Backend({ ...target, hot }, options));
  return backend.compile(kernel, launch);
}

/** Keeps the functions that it has linked and lowered, since they are the same for every launch. */
class Backend {
  private readonly linker: Linker;
  private readonly lowered = new WeakMap<Func, Func>();
  private readonly optimize: Pass = (func) => optimize(func, this.target);
  private readonly unroll: Pass = (func) => (this.target.software ? func : unrollPartly(func, this.target));
  private readonly fence: Pass = (func) =>
    func.library || this.options.unsafeMath ? func : widenDivisions(fenceHazards(func));

  constructor(
    private readonly target: Target,
    private readonly options: CodeOptions,
  ) {
    this.linker = new Linker({ target, options });
  }

  compile(kernel: KernelInfo, launch: LaunchShape): Shader {
    const { target } = this;
    const hasImages = kernel.args.some((arg) => arg.kind === "image");
    const specialised = this.apply(kernel.func, [
      (func) => this.linker.link(func),
      (func) => bindArguments(func, kernel, launch),
      this.optimize,
      (func) => (hasImages ? this.optimize(lowerImages(func, kernel, launch, target)) : func),
      this.fence,
    ]);
    // A checked build reports each access as it was written.
    const { checkBounds } = this.options;
    const regroups = launch.coarsenable && !checkBounds;
    const staged = regroups ? stageStores(specialised, launch, target) : undefined;
    const coarsened = regroups && !staged ? coarsen(specialised, launch) : undefined;
    const items = coarsened ? ITEMS : 1;
    const regrouped = staged ?? coarsened;
    const tuned = this.apply(regrouped ? this.optimize(regrouped) : specialised, [
      (func) => {
        const unrolled = this.unroll(func);
        return target.hot && unrolled !== func ? this.optimize(unrolled) : unrolled;
      },
      (func) => (checkBounds || target.wordMemory ? func : combineAccesses(func, launch)),
    ]);
    const memory = lowerMemory(tuned, { target, launch, checkBounds });
    const finished = this.legalise(
      this.apply(memory.func, [
        (func) => lowerWorkItems({ ...func, params: [] }, staged ? { ...launch, ragged: false } : launch, items),
        // Until a kernel is hot, the loops that would make its indices constant are left for the driver to unroll.
        (func) => (target.hot && !target.software ? placePrivateArrays(func, launch, target) : func),
      ]),
    );
    const { workgroupBytes, ...module } = printModule(
      finished,
      (callee) => this.lowerCallee(callee),
      launch.localSize,
      target,
    );
    if (workgroupBytes > target.localMemoryBytes) {
      throw new CLError(
        "CL_OUT_OF_RESOURCES",
        `kernel '${kernel.name}' needs ${workgroupBytes} bytes of __local memory, and this device has ` +
          `${target.localMemoryBytes}; use smaller __local arrays and arguments, or smaller work-groups`,
      );
    }
    const { writtenArguments, addressedArguments } = memory;
    const improvable = contains(
      specialised.body,
      (instr) => instr.op === "loop" || instr.op === "call" || instr.type.space === "private",
    );
    return { ...module, improvable, itemsPerInvocation: items, writtenArguments, addressedArguments };
  }

  private lowerCallee(callee: Func): Func {
    const settings = { target: this.target, checkBounds: false };
    return entry(this.lowered, callee, () =>
      this.legalise(this.apply(callee, [this.fence, this.unroll, (func) => lowerMemory(func, settings).func])),
    );
  }

  /** From a function without pointers to one that WGSL can express. */
  private legalise(start: Func): Func {
    const { target } = this;
    return this.apply(start, [
      (func) => lowerSoftFloats(func, this.linker),
      splitVectors,
      lowerLongIntegers,
      lowerNarrowIntegers,
      lowerFences,
      this.optimize,
      (func) => (target.software ? func : delayStores(func)),
      (func) => {
        const predicated = predicate(func, target.forcePredication && !func.library);
        return predicated === func ? func : sweep(predicated);
      },
      (func) => (target.software ? easeSoftwareBuild(func) : func),
      shortenBreaks,
    ]);
  }

  private apply(start: Func, passes: readonly Pass[]): Func {
    return passes.reduce((func, pass) => {
      const result = pass(func);
      this.target.validate?.(result, true);
      return result;
    }, start);
  }
}
