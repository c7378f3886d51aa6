// The shaders of one kernel: one for each shape of launch, found again by comparing a few integers.

import { CLError } from "../../compiler/errors.js";
import type { Binding, LaunchShape, Shader } from "../../compiler/launch.js";
import type { CompiledProgram, KernelInfo } from "../../compiler/program.js";
import { compileShader } from "../../compiler/shader.js";
import type { Engine } from "../engine/engine.js";
import { compilerFault, Pipeline, READ_SLOT, type Slot, WRITE_SLOT } from "../engine/pipeline.js";
import type { Resource } from "../engine/resource.js";
import { MOST_STAGED_BYTES } from "../engine/staging.js";
import { wordIndex, wordStarts } from "./arguments.js";
import { slotOf } from "./bindings.js";

const MOST_VARIANTS = 64;

/** A variant with some inputs as constants. */
export interface Specialisation {
  /** Each is an argument's index, or the number of arguments for the global size. */
  readonly inputs: readonly number[];
  /** The parameter words that the inputs must have, and their indices. */
  readonly words: readonly number[];
  readonly indices: readonly number[];
  /** Absent until it is built, and for good if that fails. */
  variant?: Variant;
}

export class Variant {
  readonly shader: Shader;
  /** How many more storage buffers it binds than the device allows. */
  readonly excessBuffers: number;
  /** The bindings that resources fill, and room for those resources. */
  readonly bound: readonly Binding[];
  readonly resources: Resource[] = [];
  readonly logTag: number;
  readonly readsRange: boolean;
  readonly specialisations: Specialisation[] = [];
  private readonly slots: readonly Slot[];
  private built: Pipeline | undefined;

  constructor(
    private readonly family: Variants,
    readonly shape: LaunchShape,
  ) {
    const { engine, kernel } = family;
    this.shader = family.compile(shape);
    const { bindings, params, records } = this.shader;
    this.slots = bindings.map(slotOf);
    this.bound = bindings.filter(({ kind }) => kind !== "params");
    this.readsRange = bindings.some(({ kind }) => kind === "range");
    const buffers = this.slots.filter((slot) => slot === READ_SLOT || slot === WRITE_SLOT).length;
    this.excessBuffers = buffers - engine.device.limits.maxStorageBuffersPerShaderStage;
    const images = this.slots.filter((slot) => slot !== "params" && slot.texture).length;
    const { maxReadImages } = engine.info.limits;
    if (images > maxReadImages) {
      family.refuse(
        `it reads ${images} images, and this device allows ${maxReadImages}. Use an image array, or buffers.`,
      );
    }
    const mostParamBytes = Math.min(MOST_STAGED_BYTES, engine.device.limits.maxUniformBufferBindingSize);
    if (4 * params.length > mostParamBytes) {
      family.refuse(`its values take over ${mostParamBytes} bytes. Pass large ones in a __constant buffer.`);
    }
    this.logTag = engine.log.register(kernel, records);
  }

  get pipeline(): Pipeline {
    if (this.built) return this.built;
    const { engine, kernel } = this.family;
    const { code, entryPoint, params } = this.shader;
    const starts = wordStarts(kernel.args);
    const paramSources = params.map((word) => wordIndex(word, starts));
    this.built = new Pipeline(engine, { name: kernel.name, code, entryPoint, slots: this.slots, paramSources });
    return this.built;
  }
}

/** Shared by all the `Kernel` objects that a program makes of one kernel. */
export class Variants {
  /** The most recently used comes first. */
  private readonly entries: { readonly signature: Int32Array; readonly variant: Variant }[] = [];

  constructor(
    readonly engine: Engine,
    private readonly program: CompiledProgram,
    readonly kernel: KernelInfo,
  ) {}

  find(signature: Int32Array): Variant | undefined {
    const { entries } = this;
    for (let index = 0; index < entries.length; index++) {
      const entry = entries[index];
      let same = 0;
      while (same < signature.length && entry.signature[same] === signature[same]) same++;
      if (same < signature.length) continue;
      for (let later = index; later > 0; later--) entries[later] = entries[later - 1];
      entries[0] = entry;
      return entry.variant;
    }
    return undefined;
  }

  add(signature: Int32Array, shape: LaunchShape): Variant {
    const variant = new Variant(this, shape);
    if (this.entries.unshift({ signature: signature.slice(), variant }) > MOST_VARIANTS) this.entries.pop();
    return variant;
  }

  compile(shape: LaunchShape): Shader {
    try {
      return compileShader(this.program, this.kernel, shape, this.engine.target);
    } catch (cause) {
      throw cause instanceof CLError ? cause : compilerFault(this.kernel.name, String(cause), cause);
    }
  }

  refuse(problem: string): never {
    throw new CLError("CL_OUT_OF_RESOURCES", `Kernel '${this.kernel.name}': ${problem}`);
  }
}
