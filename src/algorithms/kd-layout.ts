// Where things lie in a k-d tree's buffer, which shaders/algorithms/kd_tree.h describes, and which parts it has.

import treeHeader from "../../shaders/algorithms/kd_tree.h?raw";
import type { Context, DeviceBuffer } from "../index.js";
import { defineMacros } from "./build.js";

const LEAF_POINTS = 16;
/** Has room for more parts than 2^32 points can make. */
const HEADER_QUADS = 16;
/** One work-group builds a subtree of this many points. */
export const BLOCK_BITS = 10;
export const BLOCK_POINTS = 2 ** BLOCK_BITS;
/** Each part is this many times the size of the next. Searches visit every part, so it is well above 2. */
const PART_RATIO = 32;

export function treeHeaders(dimensions: number): Record<string, string> {
  const macros = { KD_DIMENSIONS: dimensions, KD_LEAF_POINTS: LEAF_POINTS, KD_HEADER_QUADS: HEADER_QUADS };
  return { "kd_tree.h": defineMacros(macros) + treeHeader };
}

/** The number of `uint4` that hold a point. */
export const recordQuads = (dimensions: number): number => Math.floor(dimensions / 4) + 1;

/** The sizes of a tree's parts after an insertion. Only the last part is new. */
export function partsAfterInsert(parts: readonly number[], added: number): number[] {
  const kept = [...parts];
  const last = (): number => kept.at(-1) ?? Number.POSITIVE_INFINITY;
  // A single launch rebuilds a part of one block, so small insertions gather there before they merge.
  let size = added + (last() <= BLOCK_POINTS ? (kept.pop() ?? 0) : 0);
  while (size > BLOCK_POINTS && last() < PART_RATIO * size) size += kept.pop() ?? 0;
  return [...kept, size];
}

/** The memory of a tree with room for `capacity` slots. */
export class TreeMemory {
  readonly tree: DeviceBuffer<Uint32Array>;
  /** An id and its slot for each slot, in the order of ids. */
  readonly directory: DeviceBuffer<Uint32Array>;

  constructor(
    context: Context,
    private readonly dimensions: number,
    readonly capacity: number,
  ) {
    this.tree = context.createBuffer(Uint32Array, 4 * this.boxesOffset(capacity + LEAF_POINTS));
    this.directory = context.createBuffer(Uint32Array, 2 * capacity);
  }

  /** A part's row in the header. */
  describePart(start: number, count: number): number[] {
    const leaves = Math.ceil(count / LEAF_POINTS);
    return [start, count, 2 ** (32 - Math.clz32(leaves - 1)), this.boxesOffset(start)];
  }

  release(): void {
    this.tree.release();
    this.directory.release();
  }

  /** Rounding a part's leaves up to a power of two gives it at most four boxes for each whole leaf. */
  private boxesOffset(start: number): number {
    const boxes = 4 * Math.floor(start / LEAF_POINTS);
    return HEADER_QUADS + (this.capacity + 2 * boxes) * recordQuads(this.dimensions);
  }
}
