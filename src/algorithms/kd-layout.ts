// Where things lie in a k-d tree's buffer, which shaders/algorithms/kd_tree.h describes, and which parts it has.

import treeHeader from "../../shaders/algorithms/kd_tree.h?raw";
import type { Context, DeviceBuffer } from "../index.js";

/** These two are as in the header. Its quads have room for more parts than 2^32 points can make. */
const LEAF_POINTS = 16;
const HEADER_QUADS = 16;
/** One work-group builds a subtree of this many points. */
export const BLOCK_BITS = 10;
export const BLOCK_POINTS = 2 ** BLOCK_BITS;
/** Each part is this many times the size of the next. Searches visit every part, so it is well above 2. */
const PART_RATIO = 32;
/** One sort cuts a node into at most 2^this slabs. Thin ones slow searches, but save a small tree's launches. */
const mostLevelsASort = (count: number): number => (count <= 2 ** 18 ? 4 : 2);

/** A tree's settings, checked and with their defaults. */
export interface PointFormat {
  readonly dimensions: number;
  readonly stride: number;
  readonly type: "float" | "double";
}

export const realArray = ({ type }: PointFormat): Float32ArrayConstructor | Float64ArrayConstructor =>
  type === "double" ? Float64Array : Float32Array;

const describeTree = (dimensions: number | string, type: string): string => `${dimensions} dimensions of ${type}`;

export function treeHeaders({ dimensions, type }: PointFormat): Record<string, string> {
  const isDouble = type === "double";
  const settings = [
    `#if (defined(KD_DIMENSIONS) && KD_DIMENSIONS != ${dimensions}) || (defined(KD_DOUBLE) && !${Number(isDouble)})`,
    `#error this header is for a tree with ${describeTree(dimensions, type)}; do not define KD_DIMENSIONS or KD_DOUBLE`,
    "#endif",
    ...["#undef KD_DIMENSIONS", `#define KD_DIMENSIONS ${dimensions}`],
    ...(isDouble ? ["#undef KD_DOUBLE", "#define KD_DOUBLE 1"] : []),
  ];
  return { "kd_tree.h": [...settings, treeHeader].join("\n") };
}

/** What is wrong with a tree's buffer as the argument of a parameter of this type, if anything is. */
function headerMismatch({ dimensions, type }: PointFormat, parameterType: string): string | undefined {
  const [, tagType, tagDimensions] = /\bKdTree(Float|Double)(\d)\b/.exec(parameterType) ?? [];
  if (!tagType) return undefined;
  const [built, given] = [describeTree(tagDimensions, tagType.toLowerCase()), describeTree(dimensions, type)];
  if (built === given) return undefined;
  const options = `-DKD_DIMENSIONS=${dimensions}${type === "double" ? " -DKD_DOUBLE" : ""}`;
  return `is a tree with ${given}, but kd_tree.h was compiled for ${built}. Build with tree.headers or ${options}.`;
}

/** The number of `uint4` that hold a point. */
export const recordQuads = (format: PointFormat): number =>
  Math.floor((format.dimensions * realArray(format).BYTES_PER_ELEMENT) / 16) + 1;

/** The sizes of a tree's parts after an insertion. Only the last part is new. */
export function partsAfterInsert(parts: readonly number[], added: number): number[] {
  const kept = [...parts];
  const last = (): number => kept.at(-1) ?? Number.POSITIVE_INFINITY;
  // A single launch rebuilds a part of one block, so small insertions gather there before they merge.
  let size = added + (last() <= BLOCK_POINTS ? (kept.pop() ?? 0) : 0);
  while (size > BLOCK_POINTS && last() < PART_RATIO * size) size += kept.pop() ?? 0;
  return [...kept, size];
}

/** The length of the nodes that each sort splits, from the root down to the blocks. */
export function sortedNodeLengths(count: number, dimensions: number): number[] {
  const levels = 32 - Math.clz32(Math.ceil(count / BLOCK_POINTS) - 1);
  // Each axis gets as many turns as the others, so that a cube is cut into cubes.
  const sorts = Math.min(levels, dimensions * Math.ceil(levels / (dimensions * mostLevelsASort(count))));
  return Array.from({ length: sorts }, (_, done) => BLOCK_POINTS * 2 ** Math.floor((levels * (sorts - done)) / sorts));
}

/** The memory of a tree with room for `capacity` slots. */
export class TreeMemory {
  readonly tree: DeviceBuffer<Uint32Array>;
  /** Pairs of an id and its slot, in the order of ids. */
  readonly directory: DeviceBuffer<Uint32Array>;

  constructor(
    context: Context,
    private readonly format: PointFormat,
    readonly capacity: number,
  ) {
    this.tree = context.createBuffer(Uint32Array, 4 * this.boxesOffset(capacity + LEAF_POINTS), {
      checkParameter: (parameter) => headerMismatch(format, parameter.type),
    });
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
    return HEADER_QUADS + (this.capacity + 2 * boxes) * recordQuads(this.format);
  }
}
