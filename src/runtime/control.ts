// Dispatches whose size the GPU decides: those inside `enqueueLoop`, and launches sized by a buffer.
//
// Inside a loop, each dispatch reads its group counts from an entry in a table. A gate runs before each run of
// entries, and zeroes them if the iteration is skipped. A run ends at a submit, and where a nested loop starts or ends.

import controlSource from "../../shaders/runtime/control.wgsl?raw";
import { CLError } from "../compiler/errors.js";
import { Allocation } from "./allocation.js";
import { LARGEST_BATCH } from "./batch.js";
import type { BufferView } from "./buffer.js";
import type { Engine } from "./engine.js";
import { helperPipeline, type Pipeline, READ_SLOT, type Resource, WRITE_SLOT } from "./pipeline.js";
import type { Grouping } from "./range.js";

// The layout of `Control` in the shader.
const GROUPS_OFFSET = 16;
const TABLE_OFFSET = 256;
const ENTRY_BYTES = 16;
const DEEPEST_LOOP = 55;

export class Control {
  private depth = 0;
  private memory: Allocation | undefined;
  private readonly pipelines: { gate?: Pipeline; size_launch?: Pipeline } = {};
  private readonly words = new Uint32Array(8);
  /** A command takes one entry and may open a gate, which takes another. */
  private readonly table = new Uint32Array(4 * 2 * LARGEST_BATCH);
  private entries = 0;
  /** The entry that holds the end of the open run, or -1. */
  private run = -1;

  constructor(private readonly engine: Engine) {}

  get inLoop(): boolean {
    return this.depth > 0;
  }

  /** Starts with the global size of the last launch that `sizeLaunch` prepared. */
  get state(): Allocation {
    this.memory ??= new Allocation(this.engine, TABLE_OFFSET + this.table.byteLength);
    return this.memory;
  }

  loop(iterations: number, until: BufferView, body: (iteration: number) => void): void {
    if (this.depth === DEEPEST_LOOP) {
      throw new CLError("CL_OUT_OF_RESOURCES", `enqueueLoop can be nested at most ${DEEPEST_LOOP} deep.`);
    }
    until.memory.use();
    this.depth++;
    try {
      for (let iteration = 0; iteration < iterations; iteration++) {
        until.check(this.engine, "enqueueLoop: until");
        this.openRun(until.memory, until.byteOffset, 1);
        this.engine.batch.commit();
        body(iteration);
      }
    } finally {
      this.depth--;
      this.run = -1;
    }
  }

  /** Encodes a dispatch, which the enclosing loops can skip. */
  dispatch(pipeline: Pipeline, group: GPUBindGroup, words: Uint32Array, x: number, y: number, z: number): void {
    const { batch } = this.engine;
    if (this.depth === 0) {
      const pass = batch.bind(pipeline, group, words);
      // Each argument adds to the cost of the call.
      if (y * z === 1) pass.dispatchWorkgroups(x);
      else pass.dispatchWorkgroups(x, y, z);
      return;
    }
    const { table } = this;
    if (this.run < 0) this.openRun(batch.staging, 0, 0);
    const entry = this.entries++;
    table[4 * entry] = x;
    table[4 * entry + 1] = y;
    table[4 * entry + 2] = z;
    table[4 * this.run] = this.entries;
    const offset = TABLE_OFFSET + ENTRY_BYTES * entry;
    batch.bind(pipeline, group, words).dispatchWorkgroupsIndirect(this.state.buffer, offset);
  }

  /** Works out the next `dispatchSized` from the work-item counts in `sizes`. */
  sizeLaunch(sizes: BufferView, localSize: readonly number[], { usesGroups, plainGrid }: Grouping): void {
    const pipeline = this.pipeline("size_launch");
    const foldAt = plainGrid ? 0 : this.engine.maxGroups;
    this.words.set([sizes.byteOffset, this.depth, sizes.length, foldAt, ...localSize, Number(usesGroups)]);
    this.runAlone(pipeline, sizes.memory);
  }

  dispatchSized(pipeline: Pipeline, group: GPUBindGroup, words: Uint32Array): void {
    this.engine.batch.bind(pipeline, group, words).dispatchWorkgroupsIndirect(this.state.buffer, GROUPS_OFFSET);
  }

  private openRun(input: Resource, offset: number, count: number): void {
    const pipeline = this.pipeline("gate");
    if (this.entries === 0) this.engine.batch.beforeSubmit(() => this.upload());
    this.run = this.entries++;
    this.table[4 * this.run] = this.entries;
    this.words.set([offset, this.depth, count, this.run]);
    this.runAlone(pipeline, input);
  }

  private runAlone(pipeline: Pipeline, input: Resource): void {
    this.engine.batch.bind(pipeline, pipeline.bindGroup([input, this.state]), this.words).dispatchWorkgroups(1);
  }

  private pipeline(name: "gate" | "size_launch"): Pipeline {
    this.pipelines[name] ??= helperPipeline(this.engine, name, controlSource, 8, [READ_SLOT, WRITE_SLOT]);
    return this.pipelines[name];
  }

  private upload(): void {
    this.engine.device.queue.writeBuffer(this.state.buffer, TABLE_OFFSET, this.table, 0, 4 * this.entries);
    this.entries = 0;
    this.run = -1;
  }
}
