// The launch stage: the passes, in order, that turn one kernel into the shader for one shape of launch.

import { CLError } from "./errors.js";
import type { Func, Instr } from "./ir/nodes.js";
import { contains, isNarrow } from "./ir/walk.js";
import type { LaunchShape, Shader, Target } from "./launch.js";
import { entry } from "./maps.js";
import { lowerImages } from "./parts/installed.js";
import { widenBarriers } from "./passes/legalise/barriers.js";
import { shortenBreaks } from "./passes/legalise/breaks.js";
import { widenDivisions } from "./passes/legalise/division.js";
import { lowerFences } from "./passes/legalise/fences.js";
import { fenceHazards } from "./passes/legalise/hazards.js";
import { lowerLongIntegers } from "./passes/legalise/long-integers.js";
import { lowerNarrowIntegers } from "./passes/legalise/narrow-integers.js";
import { predicate } from "./passes/legalise/predicate.js";
import { lowerSoftFloats } from "./passes/legalise/soft-floats.js";
import { splitVectors } from "./passes/legalise/split-vectors.js";
import { lowerMemory } from "./passes/memory/index.js";
import { optimise } from "./passes/optimise/index.js";
import { sweep } from "./passes/optimise/sweep.js";
import { bindArguments } from "./passes/specialise/arguments.js";
import { Linker } from "./passes/specialise/link.js";
import { type Grouping, lowerWorkItems } from "./passes/specialise/work-items.js";
import { coarsen, ITEMS } from "./passes/tune/coarsen.js";
import { combineAccesses } from "./passes/tune/combine.js";
import { delayStores } from "./passes/tune/delay-stores.js";
import { unrollPartly } from "./passes/tune/partial-unroll.js";
import { placePrivateArrays } from "./passes/tune/private-arrays.js";
import { easeSoftwareBuild } from "./passes/tune/software.js";
import { stageStores } from "./passes/tune/stage-stores.js";
import { widenLocals } from "./passes/tune/widen-locals.js";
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
  private readonly optimise: Pass = (func) => optimise(func, this.target);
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
    const specialised = this.specialise(kernel, launch);
    const { func: regrouped, grouping } = this.regroup(specialised, launch);
    const { checkBounds } = this.options;
    const { func: lowered, ...usage } = lowerMemory(this.tune(regrouped, launch), { target, launch, checkBounds });
    const placed = this.apply(lowered, [
      (func) => lowerWorkItems({ ...func, params: [] }, launch, grouping),
      kernel.usesGroups && widenBarriers,
      // Until a kernel is hot, the loops that would make its indices constant are left for the driver to unroll.
      target.hot && !target.software && ((func) => placePrivateArrays(func, launch, target)),
    ]);
    const lowerCallee = (callee: Func): Func => this.lowerCallee(callee);
    const { workgroupBytes, ...module } = printModule(this.legalise(placed), lowerCallee, launch.localSize, target);
    if (workgroupBytes > target.localMemoryBytes) {
      throw new CLError(
        "CL_OUT_OF_RESOURCES",
        `kernel '${kernel.name}' needs ${workgroupBytes} bytes of __local memory, and this device has ` +
          `${target.localMemoryBytes}; use smaller __local arrays and arguments, or smaller work-groups`,
      );
    }
    const improvable = contains(specialised.body, gainsWhenHot);
    return { ...module, ...usage, improvable, itemsPerInvocation: grouping.items };
  }

  private specialise(kernel: KernelInfo, launch: LaunchShape): Func {
    const hasImages = kernel.args.some((arg) => arg.kind === "image");
    return this.apply(kernel.func, [
      (func) => this.linker.link(func),
      (func) => bindArguments(func, kernel, launch),
      this.optimise,
      hasImages && ((func) => this.optimise(lowerImages(func, kernel, launch, this.target))),
      this.fence,
    ]);
  }

  /** A checked build is neither regrouped nor combined, so that it reports each access as it was written. */
  private regroup(func: Func, launch: LaunchShape): { func: Func; grouping: Grouping } {
    const mayRegroup = launch.coarsenable && !this.options.checkBounds;
    const staged = mayRegroup && stageStores(func, launch, this.target);
    if (staged) return { func: this.optimise(staged), grouping: { items: 1, testsRange: true } };
    const coarsened = mayRegroup && coarsen(func, launch);
    if (coarsened) return { func: this.optimise(coarsened), grouping: { items: ITEMS, testsRange: true } };
    return { func, grouping: { items: 1, testsRange: false } };
  }

  private tune(start: Func, launch: LaunchShape): Func {
    const { hot, software, wordMemory } = this.target;
    const mayReshape = !this.options.checkBounds && !wordMemory;
    return this.apply(start, [
      mayReshape && hot && !software && ((func) => widenLocals(func, launch)),
      this.unroll,
      // Copies of a trip are only seen to be neighbours once their counters are sums.
      (func) => (hot && func !== start ? this.optimise(func) : func),
      mayReshape && ((func) => combineAccesses(func, launch)),
    ]);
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
      this.optimise,
      !target.software && delayStores,
      (func) => {
        const predicated = predicate(func, target.forcePredication && !func.library);
        return predicated === func ? func : sweep(predicated);
      },
      target.software && easeSoftwareBuild,
      shortenBreaks,
    ]);
  }

  /** A pass that does not apply is given as `false`. */
  private apply(start: Func, passes: readonly (Pass | false | undefined)[]): Func {
    let func = start;
    for (const pass of passes) {
      if (!pass) continue;
      func = pass(func);
      this.target.validate?.(func, true);
    }
    return func;
  }
}

const gainsWhenHot = (instr: Instr): boolean =>
  instr.op === "loop" || instr.op === "call" || instr.type.space === "private" || isNarrow(instr);
