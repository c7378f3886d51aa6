// Dispatches that the GPU decides on: those inside `enqueueLoop`, and launches sized by a buffer.
//
// A gate starts each iteration, and sets a word if it is to be skipped. A small dispatch reads that word and returns.
// Any other is indirect, with its groups worked out on the GPU, which costs the host far more but starts no group.

import controlSource from "../../../shaders/runtime/control.wgsl?raw";
import { CLError } from "../../compiler/errors.js";
import { Allocation, type Handle } from "./allocation.js";
import type { Core } from "./core.js";
import { helperPipeline, type Pipeline, READ_SLOT, WRITE_SLOT } from "./pipeline.js";
import type { Readback } from "./readback.js";
import type { Resource } from "./resource.js";

// The layout of `Control` in the shader.
const GROUPS_OFFSET = 16;
const OVERFLOWED_OFFSET = 28;
const SKIPPED_OFFSET = 32;
const UNFOLDED_OVERFLOW = 1;
const DEEPEST_LOOP = 63;
/** The most invocations that are cheaper to start and end at once than an indirect dispatch is. */
const MOST_GATED = { hardware: 2 ** 22, software: 2 ** 14 };

/** A user's buffer of 32-bit counts or flags. */
type Words = Handle<Allocation> & { readonly byteOffset: number; readonly length: number };

type Shaders = Readonly<Record<"gate" | "sizeLaunch", Pipeline>>;

export class Control {
  private depth = 0;
  private memory: Allocation | undefined;
  private pipelines: Shaders | undefined;
  private readonly words = new Uint32Array(8);
  private checksOverflow = false;

  constructor(
    private readonly core: Core,
    private readonly readback: Readback,
  ) {}

  get inLoop(): boolean {
    return this.depth > 0;
  }

  /** A shader's `range` binding: the global size that `sizeLaunch` last found, and in a loop whether to skip. */
  get state(): Allocation {
    if (!this.memory?.live) this.memory = new Allocation(this.core, SKIPPED_OFFSET + 4 * (DEEPEST_LOOP + 1));
    return this.memory;
  }

  /** Whether a dispatch of this many invocations should skip itself. */
  gates(invocations: number): boolean {
    return this.depth > 0 && invocations <= MOST_GATED[this.core.info.software ? "software" : "hardware"];
  }

  loop(iterations: number, until: Words, body: (iteration: number) => void): void {
    const { core } = this;
    if (this.depth === DEEPEST_LOOP) {
      throw new CLError("CL_OUT_OF_RESOURCES", `enqueueLoop can be nested at most ${DEEPEST_LOOP} deep.`);
    }
    until.memory.use();
    const { gate } = this.shaders();
    const pass = (input: Resource, offset: number, count: number): void => {
      this.run(gate, input, offset, count);
      core.batch.commit();
    };
    this.depth++;
    core.epoch++;
    try {
      for (let iteration = 0; iteration < iterations; iteration++) {
        until.check(core, "enqueueLoop: until");
        pass(until.memory, until.byteOffset, 1);
        body(iteration);
      }
    } finally {
      this.depth--;
      core.epoch++;
      if (this.inLoop) pass(core.batch.staging, 0, 0);
    }
  }

  /** Encodes a dispatch that the enclosing loops can skip. `gated` says that its shader sees to that. */
  dispatch(
    pipeline: Pipeline,
    group: GPUBindGroup,
    words: Uint32Array,
    groups: readonly number[],
    gated: boolean,
  ): void {
    const { batch } = this.core;
    if (this.depth === 0 || gated) {
      batch.bind(pipeline, group, words).dispatchWorkgroups(groups[0], groups[1], groups[2]);
      return;
    }
    // With a local size of 1 and no folding, the groups pass through as they are.
    this.words.set([1, 1, 1, 0]);
    this.run(this.shaders().sizeLaunch, batch.staging, batch.staging.add(Uint32Array.from(groups)), 3);
    this.dispatchSized(pipeline, group, words);
  }

  /** Works out the next `dispatchSized` from the work-item counts in `sizes`. */
  sizeLaunch(sizes: Words, localSize: readonly number[], fold: boolean): void {
    this.words.set([...localSize, Number(fold)]);
    this.run(this.shaders().sizeLaunch, sizes.memory, sizes.byteOffset, sizes.length);
    // One count cannot make too many groups of two or more work-items, if they may be folded.
    if (this.checksOverflow || (fold && sizes.length === 1 && localSize[0] > 1)) return;
    this.checksOverflow = true;
    this.core.batch.beforeSubmit(() => this.core.faults.watch(this.checkOverflow()));
  }

  dispatchSized(pipeline: Pipeline, group: GPUBindGroup, words: Uint32Array): void {
    this.core.batch.bind(pipeline, group, words).dispatchWorkgroupsIndirect(this.state.buffer, GROUPS_OFFSET);
  }

  /** WebGPU skips a dispatch with too many groups in silence, so the shader sets a flag. */
  private async checkOverflow(): Promise<void> {
    this.checksOverflow = false;
    const { buffer } = this.state;
    const overflowed = await this.readback.read(
      4,
      (encoder, destination) => {
        encoder.copyBufferToBuffer(buffer, OVERFLOWED_OFFSET, destination, 0, 4);
        encoder.clearBuffer(buffer, OVERFLOWED_OFFSET, 4);
      },
      (bytes) => new Uint32Array(bytes)[0],
    );
    if (overflowed === 0) return;
    const problem =
      overflowed === UNFOLDED_OVERFLOW
        ? `over ${this.core.maxGroups} groups in a dimension, which WGSL cannot have. Use larger groups, or more dimensions`
        : "over 2^31 work-groups. Check the counts in that buffer, or split the launch";
    throw new CLError(
      "CL_INVALID_GLOBAL_WORK_SIZE",
      `A launch sized by a buffer did not run, since it had ${problem}.`,
    );
  }

  private run(pipeline: Pipeline, input: Resource, offset: number, count: number): void {
    this.words.set([this.depth, offset, count, this.core.maxGroups], 4);
    this.core.batch.bind(pipeline, pipeline.bindGroup([input, this.state]), this.words).dispatchWorkgroups(1);
  }

  /** Both are built together, since a build submits, which `dispatch` must not. */
  private shaders(): Shaders {
    const build = (name: string): Pipeline =>
      helperPipeline(this.core, name, controlSource, this.words.length, [READ_SLOT, WRITE_SLOT]);
    this.pipelines ??= { gate: build("gate"), sizeLaunch: build("size_launch") };
    return this.pipelines;
  }
}
