// One shader of a kernel, checked against the device's limits, with its pipeline.

import { CLError } from "../../compiler/errors.js";
import type { Binding, LaunchShape, Shader } from "../../compiler/launch.js";
import type { Engine } from "../engine/engine.js";
import { Pipeline, READ_SLOT, type Slot, WRITE_SLOT } from "../engine/pipeline.js";
import type { Resource } from "../engine/resource.js";
import { MOST_STAGED_BYTES } from "../engine/staging.js";
import type { Tuner } from "../tuning/tuner.js";
import type { KernelSummary } from "../workers/summary.js";
import { wordIndex, wordStarts } from "./arguments.js";
import { slotOf } from "./bindings.js";
import type { Draft } from "./draft.js";

export function outOfResources({ name }: KernelSummary, problem: string): CLError {
  return new CLError("CL_OUT_OF_RESOURCES", `Kernel '${name}': ${problem}`);
}

/** A variant with some inputs as constants. */
export interface Specialisation {
  /** Each is an argument's index, or the number of arguments for the global size. */
  readonly inputs: readonly number[];
  /** The parameter words that the inputs must have, and their indices. */
  readonly words: readonly number[];
  readonly indices: readonly number[];
  /** Absent until its code has been downloaded. */
  tuner?: Tuner;
}

export class Variant {
  /** How many more storage buffers it binds than the device allows. */
  readonly excessBuffers: number;
  /** The bindings that resources fill, and room for those resources. */
  readonly bound: readonly Binding[];
  readonly resources: Resource[] = [];
  readonly logTag: number;
  readonly readsRange: boolean;
  readonly specialisations: Specialisation[] = [];
  /** Present if its shader is a draft. */
  draft: Draft | undefined;
  private readonly slots: readonly Slot[];
  private built: Pipeline | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly kernel: KernelSummary,
    readonly shape: LaunchShape,
    readonly shader: Shader,
  ) {
    const { bindings, params, records } = shader;
    this.slots = bindings.map(slotOf);
    this.bound = bindings.filter(({ kind }) => kind !== "params");
    this.readsRange = bindings.some(({ kind }) => kind === "range");
    const buffers = this.slots.filter((slot) => slot === READ_SLOT || slot === WRITE_SLOT).length;
    this.excessBuffers = buffers - engine.device.limits.maxStorageBuffersPerShaderStage;
    const images = this.slots.filter((slot) => slot !== "params" && slot.texture).length;
    const { maxReadImages } = engine.info.limits;
    if (images > maxReadImages) {
      const problem = `it reads ${images} images, and this device allows ${maxReadImages}.`;
      throw outOfResources(kernel, `${problem} Use an image array, or buffers.`);
    }
    const mostParamBytes = Math.min(MOST_STAGED_BYTES, engine.device.limits.maxUniformBufferBindingSize);
    if (4 * params.length > mostParamBytes) {
      const problem = `its values take over ${mostParamBytes} bytes.`;
      throw outOfResources(kernel, `${problem} Pass large ones in a __constant buffer.`);
    }
    this.logTag = engine.log.register(kernel, records);
  }

  get pipeline(): Pipeline {
    if (this.built) return this.built;
    const { engine, kernel, slots } = this;
    const { code, entryPoint, params } = this.shader;
    const starts = wordStarts(kernel.args);
    const paramSources = params.map((word) => wordIndex(word, starts));
    this.built = new Pipeline(engine, { name: kernel.name, code, entryPoint, slots, paramSources });
    return this.built;
  }
}
