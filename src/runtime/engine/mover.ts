// Moves bytes to, from and between allocations, at any alignment and in the queue's order.
//
// WebGPU's own commands are used where they can be. They need whole words, two different buffers and the right
// usage flags, and a loop cannot skip them, so a shader does the rest.

import moveSource from "../../../shaders/runtime/move.wgsl?raw";
import type { Triple } from "../../compiler/program.js";
import { roundUp } from "../../compiler/sizes.js";
import { Allocation } from "./allocation.js";
import { type BoxLayout, tightLayout, volumeOf } from "./boxes.js";
import type { Control } from "./control.js";
import type { Core } from "./core.js";
import type { Pacer } from "./pacer.js";
import { helperPipeline, type Pipeline, READ_SLOT, UNIFORM_SLOT, WRITE_SLOT } from "./pipeline.js";
import type { Receipts } from "./receipts.js";
import type { Resource } from "./resource.js";
import { MOST_STAGED_BYTES } from "./staging.js";
import { judgeUpload, uploadBytes } from "./upload.js";

/** Stands other memory in for an argument's during a launch. */
export interface Detour {
  enter(): void;
  leave(): void;
}

const GROUP_SIZE = 128;
const NO_PERIOD = 0xffffffff;
const LEAST_SCRATCH = 2 ** 16;
const LARGEST_KEPT_SCRATCH = 2 ** 24;

export class Mover {
  private pipeline: Pipeline | undefined;
  private spare: Allocation | undefined;
  private readonly words = new Uint32Array(12);

  constructor(
    private readonly core: Core,
    private readonly control: Control,
    private readonly receipts: Receipts,
    private readonly pacer: Pacer,
  ) {}

  /** Memory for use within one command. The next command may overwrite it. */
  scratch(byteLength: number): Allocation {
    if (!this.spare?.live || this.spare.size < byteLength) {
      this.spare?.free();
      const spare = new Allocation(this.core, Math.max(byteLength, LEAST_SCRATCH));
      if (byteLength > LARGEST_KEPT_SCRATCH) queueMicrotask(() => spare.free());
      this.spare = spare;
    }
    this.spare.use();
    return this.spare;
  }

  write(memory: Allocation, offset: number, data: Uint8Array): void {
    memory.use();
    if (!(memory.usage & GPUBufferUsage.COPY_DST)) {
      const scratch = this.scratch(data.length);
      this.write(scratch, 0, data);
      this.copy(scratch, 0, memory, offset, data.length);
      return;
    }
    const start = Math.min(-offset & 3, data.length);
    const end = data.length - ((data.length - start) % 4);
    if (end > start) this.writeWords(memory, offset + start, data.subarray(start, end));
    if (start > 0) this.fill(memory, offset, start, data.subarray(0, start));
    if (end < data.length) this.fill(memory, offset + end, data.length - end, data.subarray(end));
  }

  private writeWords({ buffer }: Allocation, offset: number, data: Uint8Array): void {
    const { batch, faults } = this.core;
    if (!batch.empty && data.length <= MOST_STAGED_BYTES) {
      batch.encode().copyBufferToBuffer(batch.staging.buffer, batch.staging.add(data), buffer, offset, data.length);
      batch.commit();
    } else {
      batch.submit();
      faults.guard(() => uploadBytes(this.core, buffer, offset, data), judgeUpload);
    }
  }

  /** After all commands enqueued so far, `take` sees the bytes, which it may not keep. Resolves with its result. */
  read<T>(
    memory: Allocation,
    offset: number,
    byteLength: number,
    take: (bytes: Uint8Array<ArrayBuffer>) => T,
  ): Promise<T> {
    const { core } = this;
    if (byteLength === 0) return core.settle(async () => take(new Uint8Array(0)));
    memory.use();
    if (!(memory.usage & GPUBufferUsage.COPY_SRC)) {
      const scratch = this.scratch(byteLength);
      this.copy(memory, offset, scratch, 0, byteLength);
      return this.read(scratch, 0, byteLength, take);
    }
    const lead = offset % 4;
    const size = roundUp(lead + byteLength, 4);
    const result = this.receipts.read(
      size,
      (encoder, destination) => encoder.copyBufferToBuffer(memory.buffer, offset - lead, destination, 0, size),
      (bytes) => take(new Uint8Array(bytes, lead, byteLength)),
    );
    return core.settle(() => result);
  }

  copy(source: Allocation, from: number, destination: Allocation, to: number, byteLength: number): void {
    const size: Triple = [byteLength, 1, 1];
    this.copyBox(source, tightLayout(size, from), destination, tightLayout(size, to), size);
  }

  /** The two boxes may overlap. */
  copyBox(source: Allocation, from: BoxLayout, destination: Allocation, to: BoxLayout, size: Triple): void {
    const { batch } = this.core;
    const byteLength = volumeOf(size);
    if (byteLength === 0) return;
    source.use();
    destination.use();
    if (source === destination) {
      const scratch = this.scratch(byteLength);
      this.copyBox(source, from, scratch, tightLayout(size), size);
      this.copyBox(scratch, tightLayout(size), destination, to, size);
      return;
    }
    this.pacer.admitBytes(byteLength);
    const wholeWords = byteLength === size[0] && (from.offset | to.offset | byteLength) % 4 === 0;
    const copyable = source.usage & GPUBufferUsage.COPY_SRC && destination.usage & GPUBufferUsage.COPY_DST;
    if (wholeWords && copyable && !this.control.inLoop) {
      batch.encode().copyBufferToBuffer(source.buffer, from.offset, destination.buffer, to.offset, byteLength);
      batch.commit();
    } else {
      this.run(this.shader(), source, from, destination, to, size, NO_PERIOD);
    }
  }

  fill(memory: Allocation, offset: number, byteLength: number, pattern: Uint8Array): void {
    const { batch } = this.core;
    if (byteLength === 0) return;
    memory.use();
    this.pacer.admitBytes(byteLength);
    const clearable = (offset | byteLength) % 4 === 0 && memory.usage & GPUBufferUsage.COPY_DST && !this.control.inLoop;
    if (clearable && pattern.every((byte) => byte === 0)) {
      batch.encode().clearBuffer(memory.buffer, offset, byteLength);
      batch.commit();
    } else {
      this.repeat(memory, offset, byteLength, pattern);
    }
  }

  private repeat(memory: Allocation, offset: number, byteLength: number, pattern: Uint8Array): void {
    const pipeline = this.shader();
    // The shader takes whole words, so the pattern is repeated up to a word's end and turned to match the destination.
    const { length } = pattern;
    const lead = offset % 4;
    const repeated = new Uint8Array(length % 4 === 0 ? length : 4 * length);
    for (let i = 0; i < repeated.length; i++) repeated[i] = pattern[(i + 4 * length - lead) % length];
    const { staging } = this.core.batch;
    let source: Resource = staging;
    let start = lead;
    if (repeated.length <= MOST_STAGED_BYTES) {
      start += staging.add(repeated);
    } else {
      const scratch = this.scratch(repeated.length);
      this.writeWords(scratch, 0, repeated);
      source = scratch;
    }
    const size: Triple = [byteLength, 1, 1];
    this.run(pipeline, source, tightLayout(size, start), memory, tightLayout(size, offset), size, repeated.length / 4);
  }

  private shader(): Pipeline {
    this.pipeline ??= helperPipeline(this.core, "move_bytes", moveSource, this.words.length, [
      READ_SLOT,
      WRITE_SLOT,
      UNIFORM_SLOT,
    ]);
    return this.pipeline;
  }

  private run(
    pipeline: Pipeline,
    source: Resource,
    from: BoxLayout,
    destination: Allocation,
    to: BoxLayout,
    [rowBytes, rows, slices]: Triple,
    period: number,
  ): void {
    const { control } = this;
    const { batch, maxGroups } = this.core;
    const mostLead = (to.rowPitch | to.slicePitch) % 4 === 0 ? to.offset % 4 : 3;
    const rowWords = Math.ceil((mostLead + rowBytes) / 4);
    const totalWords = rowWords * rows * slices;
    const { words } = this;
    words.set([from.offset, from.rowPitch, from.slicePitch, to.offset, to.rowPitch, to.slicePitch]);
    words.set([rowBytes, rows, rowWords, totalWords, period, Number(control.inLoop)], 6);
    const groups = Math.ceil(totalWords / GROUP_SIZE);
    const height = Math.ceil(groups / maxGroups);
    const group = pipeline.bindGroup([source, destination, control.state]);
    control.dispatch(pipeline, group, words, [Math.ceil(groups / height), height, 1], control.gates(totalWords));
    batch.commit();
  }
}
