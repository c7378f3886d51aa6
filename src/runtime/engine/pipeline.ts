// A compute pipeline with its layout and a cache of its bind groups.

import { CLError } from "../../compiler/errors.js";
import { roundUp } from "../../compiler/sizes.js";
import type { Dispatchable } from "./batch.js";
import type { Core } from "./core.js";
import { inScope } from "./faults.js";
import type { Resource } from "./resource.js";

type Host = Pick<Core, "device" | "batch" | "faults" | "epoch">;

/** One entry of bind group 0. The batch itself supplies `params`, and a resource fills each of the others. */
export type Slot = "params" | Omit<GPUBindGroupLayoutEntry, "binding" | "visibility">;

export const READ_SLOT: Slot = { buffer: { type: "read-only-storage" } };
export const WRITE_SLOT: Slot = { buffer: { type: "storage" } };
export const UNIFORM_SLOT: Slot = { buffer: { type: "uniform" } };

export interface PipelinePlan {
  readonly name: string;
  readonly code: string;
  readonly entryPoint: string;
  readonly slots: readonly Slot[];
  /** For each word of the parameters, its index in the words that a dispatch is given. */
  readonly paramSources: readonly number[];
}

export function compilerFault(kernelName: string, details: string, cause: unknown): CLError {
  const message = `Compiler fault in kernel '${kernelName}'. Please report it, with the kernel's source. ${details}`;
  return new CLError("CL_BUILD_PROGRAM_FAILURE", message, { cause });
}

const MOST_BIND_GROUPS = 256;

export class Pipeline implements Dispatchable {
  private readonly paramSources: Int32Array;
  readonly params: Uint32Array;
  readonly paramBytes: ArrayBuffer;
  readonly immediate: boolean;
  compiled: GPUComputePipeline | undefined;
  /** Whether its code has a loop, so that even a small dispatch may take any time. */
  readonly loops: boolean;
  failure: CLError | undefined;
  private building: Promise<void> | undefined;
  private groupLayout: GPUBindGroupLayout | undefined;
  private readonly groups = new Map<number, { readonly ids: readonly number[]; readonly group: GPUBindGroup }>();

  constructor(
    private readonly core: Host,
    readonly plan: PipelinePlan,
  ) {
    this.paramSources = Int32Array.from(plan.paramSources);
    this.paramBytes = new ArrayBuffer(4 * plan.paramSources.length);
    this.params = new Uint32Array(this.paramBytes);
    this.immediate = !plan.slots.includes("params");
    this.loops = /\b(for|loop|while)\b/.test(plan.code);
  }

  private get layout(): GPUBindGroupLayout {
    this.groupLayout ??= this.core.device.createBindGroupLayout({
      entries: this.plan.slots.map((slot, binding) => ({
        binding,
        visibility: GPUShaderStage.COMPUTE,
        ...(slot === "params" ? { buffer: { hasDynamicOffset: true } } : slot),
      })),
    });
    return this.groupLayout;
  }

  /** Makes it usable at once. If it turns out to be invalid, the commands that are already enqueued still run. */
  require(): void {
    if (this.failure) throw this.failure;
    if (this.compiled) return;
    const { device, faults, batch } = this.core;
    batch.submit();
    this.compiled = faults.guard(
      () => device.createComputePipeline(this.descriptor()),
      (error) => error && this.fail(error.message, " Commands enqueued since its first launch may not have run."),
      "internal",
    );
  }

  /** Builds it off the main thread. */
  build(): Promise<void> {
    this.building ??= this.startBuild();
    return this.building;
  }

  private async startBuild(): Promise<void> {
    if (this.failure) throw this.failure;
    if (this.compiled) return;
    const { device } = this.core;
    const [descriptor, invalid] = inScope(device, "validation", () => this.descriptor());
    try {
      const compiled = await device.createComputePipelineAsync(descriptor);
      this.compiled ??= compiled;
    } catch (error) {
      throw this.fail(((await invalid) ?? (error as Error)).message, "");
    }
  }

  pickParams(words: Uint32Array): boolean {
    const { params, paramSources } = this;
    let changed = false;
    for (let i = 0; i < params.length; i++) {
      const word = words[paramSources[i]];
      if (word !== params[i]) changed = true;
      params[i] = word;
    }
    return changed;
  }

  /** `resources` has one entry for each slot but `params`, in order. */
  bindGroup(resources: readonly Resource[]): GPUBindGroup {
    let hash = 0;
    for (let i = 0; i < resources.length; i++) hash = (Math.imul(hash, 0x9e3779b1) + resources[i].id) & 0x3fffffff;
    const cached = this.groups.get(hash);
    let same = cached !== undefined;
    for (let i = 0; same && i < resources.length; i++) same = cached?.ids[i] === resources[i].id;
    return cached && same ? cached.group : this.createBindGroup(hash, resources);
  }

  private createBindGroup(hash: number, resources: readonly Resource[]): GPUBindGroup {
    const { device, batch, faults } = this.core;
    const params = { buffer: batch.staging.buffer, size: roundUp(this.paramBytes.byteLength, 16) };
    let next = 0;
    const entries = this.plan.slots.map((slot, binding) => ({
      binding,
      resource: slot === "params" ? params : resources[next++].binding,
    }));
    const create = (): GPUBindGroup => device.createBindGroup({ layout: this.layout, entries });
    // The submit reports such a failure, so the guard only keeps it from the device's own error handler.
    const group = resources.some(({ unconfirmed }) => unconfirmed) ? faults.guard(create, () => undefined) : create();
    if (this.groups.size >= MOST_BIND_GROUPS) this.groups.clear();
    this.groups.set(hash, { ids: resources.map(({ id }) => id), group });
    return group;
  }

  private descriptor(): GPUComputePipelineDescriptor {
    const { device } = this.core;
    const { name: label, code, entryPoint } = this.plan;
    const immediateSize = this.immediate ? this.paramBytes.byteLength : 0;
    return {
      label,
      layout: device.createPipelineLayout({ bindGroupLayouts: [this.layout], immediateSize }),
      compute: { module: device.createShaderModule({ label, code }), entryPoint },
    };
  }

  private fail(reason: string, consequence: string): CLError {
    const { name, code } = this.plan;
    this.failure = compilerFault(name, `WebGPU refused its shader.${consequence}\n${reason}\n\n${code}`, reason);
    this.core.epoch++;
    return this.failure;
  }
}

/** A pipeline for one of the runtime's own shaders. Its parameters come first, then its buffers. */
export function helperPipeline(core: Host, name: string, code: string, words: number, slots: Slot[]): Pipeline {
  const paramSources = Array.from({ length: words }, (_, index) => index);
  const pipeline = new Pipeline(core, { name, code, entryPoint: name, slots: ["params", ...slots], paramSources });
  pipeline.require();
  return pipeline;
}
