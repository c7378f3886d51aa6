// A dynamic k-d tree is a stack of static parts of falling size. New and moved points join the smallest parts, which
// are rebuilt as one, and a removal only empties its slot. The host plans all of it from the numbers of points, and so
// never waits for the GPU.

import { CLError, type Context, type DeviceBuffer } from "../index.js";
import type { TreeBuilder, TreeState } from "./kd-builder.js";
import type { Counted } from "./kd-inputs.js";
import { BLOCK_POINTS, type PointFormat, partsAfterInsert, TreeMemory } from "./kd-layout.js";

/** 0xffffffff marks a missing neighbour. */
const MOST_IDS = 0xffffffff;
/** Spare slots, as a share of those in use. Outgrowing them rebuilds the whole tree, as merging does more often. */
const HEADROOM = 1 / 8;
/** The share of slots whose removal prompts a count, and the share known to be dead that prompts a relocation. */
const RECOUNT_SHARE = 1 / 8;
const RECLAIM_SHARE = 1 / 4;
const FEWEST_TO_RECLAIM = 256;
/** A rebuild keeps memory of up to this many times its needs. */
const MOST_OVERSIZE = 4;

const sum = (sizes: readonly number[]): number => sizes.reduce((total, size) => total + size, 0);
const capacityFor = (count: number): number => Math.ceil(count * (1 + HEADROOM)) + BLOCK_POINTS;
const emptyState = (memory: TreeMemory): TreeState => ({ memory, parts: [], entries: 0, nextId: 0 });

export class TreeStore {
  state: TreeState;
  /** Changes whenever the ids start again, which outdates any count of the dead that is on its way. */
  numbering = 0;
  /** The GPU's count of dead ids as last read, and the ids passed to `remove` since that read was enqueued. */
  knownDead = 0;
  uncounted = 0;
  /** A loop joined several parts, and the GPU may have skipped that. */
  private partsInDoubt = false;
  /** The points came from `rebuild`, and the next one must find the same memory. */
  private keepsMemory = false;

  constructor(
    private readonly context: Context,
    private readonly format: PointFormat,
    private readonly builder: TreeBuilder,
  ) {
    this.state = emptyState(new TreeMemory(context, format, BLOCK_POINTS));
  }

  get slotCount(): number {
    return sum(this.state.parts);
  }

  /** The tree has no more live points than this. */
  get mostAlive(): number {
    return this.state.nextId - this.knownDead;
  }

  get worthCounting(): boolean {
    return this.uncounted >= Math.max(RECOUNT_SHARE * this.slotCount, FEWEST_TO_RECLAIM);
  }

  get worthReclaiming(): boolean {
    const dead = this.slotCount - this.mostAlive;
    return !this.keepsMemory && dead >= Math.max(RECLAIM_SHARE * this.slotCount, FEWEST_TO_RECLAIM);
  }

  insert(added: Counted): void {
    if (this.state.nextId + added.count > MOST_IDS) {
      const remedy = "Call renumber or rebuild, which start them again from 0.";
      throw new CLError("CL_OUT_OF_RESOURCES", `insert: a tree has only ${MOST_IDS} ids to give. ${remedy}`);
    }
    if (added.count === 0) return;
    if (!this.hasRoomFor(added.count) || this.worthReclaiming) this.relocate(added);
    else this.append(added.count, added);
    this.keepsMemory = false;
  }

  remove(ids: Counted): void {
    if (ids.count === 0 || this.state.entries === 0) return;
    this.builder.remove(this.state, ids);
    this.uncounted += ids.count;
    if (this.worthReclaiming && !this.context.queue.insideLoop) this.relocate();
  }

  /** A few points go to spare slots, as if they were new. Otherwise they stay in theirs, and the whole is rebuilt. */
  move(ids: Counted, places: Counted): void {
    if (ids.count === 0 || this.state.entries === 0) return;
    const appends = this.hasRoomFor(ids.count) && !this.context.queue.insideLoop;
    this.builder.move(this.state, ids, places, appends ? this.slotCount : undefined);
    if (appends) this.append(ids.count);
    else this.buildWhole(this.state);
  }

  /** `afresh` trusts none of the old memory. */
  rebuild(points: Counted, afresh: boolean): void {
    const { memory, entries, nextId } = this.state;
    const { count } = points;
    if (this.context.queue.insideLoop) {
      if (count !== nextId || count !== entries) {
        const message =
          "rebuild cannot change the number of points inside enqueueLoop, where the GPU may skip it. " +
          `Call it once with these ${count} points before the loop.`;
        throw new CLError("CL_INVALID_OPERATION", message);
      }
    } else if (afresh || count > memory.capacity || memory.capacity > MOST_OVERSIZE * capacityFor(count)) {
      this.builder.free();
      this.inNewMemory(count, (fresh) => this.buildWhole(emptyState(fresh), points));
    }
    if (this.state.memory === memory) this.buildWhole(emptyState(memory), points);
    this.restartNumbering();
    this.keepsMemory = true;
  }

  /** Gives each new id's old one. */
  renumber(): DeviceBuffer<Uint32Array> {
    const oldIds = this.context.createBuffer(Uint32Array, this.mostAlive);
    this.relocate(undefined, oldIds);
    this.restartNumbering();
    return oldIds;
  }

  /** Rebuilds the tree as one part in new memory, without the slots known to be dead. */
  relocate(added?: Counted, oldIds: DeviceBuffer | null = null): void {
    const { state, mostAlive: entries } = this;
    this.inNewMemory(entries + (added?.count ?? 0), (memory) => {
      if (entries > 0) this.builder.copySurvivors(state, memory, entries, oldIds);
      this.buildWhole({ memory, parts: [], entries, nextId: oldIds ? entries : state.nextId }, added);
    });
    if (this.state.memory.capacity < state.memory.capacity) this.builder.free();
  }

  private hasRoomFor(slots: number): boolean {
    return this.slotCount + slots <= this.state.memory.capacity;
  }

  private restartNumbering(): void {
    this.numbering++;
    this.knownDead = this.uncounted = 0;
  }

  private inNewMemory(count: number, fill: (memory: TreeMemory) => void): void {
    const old = this.state.memory;
    const memory = new TreeMemory(this.context, this.format, capacityFor(count));
    try {
      fill(memory);
    } finally {
      (this.state.memory === memory ? old : memory).release();
    }
  }

  /** Makes more slots part of the tree. They are for `added`, or else already hold points. */
  private append(slots: number, added?: Counted): void {
    const parts = partsAfterInsert(this.state.parts, slots);
    const index = parts.length - 1;
    if (index === 0 || this.partsInDoubt) {
      this.buildWhole(this.state, added);
      return;
    }
    const count = parts[index];
    const plan = { index, start: sum(parts) - count, kept: count - (added?.count ?? 0), count };
    this.builder.buildPart(this.state, plan, added);
    this.advance(this.state, parts, added);
  }

  /** Builds one part from all of `from`. In a loop the slots stay as many, in case the GPU skips this. */
  private buildWhole(from: TreeState, added?: Counted): void {
    const { queue } = this.context;
    const count = queue.insideLoop ? this.slotCount : from.entries + (added?.count ?? 0);
    if (count > 0) this.builder.buildPart(from, { index: 0, start: 0, kept: from.entries, count }, added);
    else queue.fillBuffer(from.memory.tree, 0);
    this.partsInDoubt = queue.insideLoop && (this.partsInDoubt || this.state.parts.length > 1);
    this.advance(from, count > 0 ? [count] : [], added);
  }

  private advance({ memory, entries, nextId }: TreeState, parts: readonly number[], added?: Counted): void {
    const count = added?.count ?? 0;
    this.state = { memory, parts, entries: entries + count, nextId: nextId + count };
  }
}
