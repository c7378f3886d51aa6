// The public types of the algorithms.

import type { DeviceBuffer, KernelArg, Releasable } from "../index.js";

/** How elements come from the input buffers. */
export interface ElementSettings {
  /** An OpenCL C type: a scalar, a vector, or one that `preamble` declares. */
  type: string;
  /** The name and element type of each input buffer, in order. By default there is one, `x`, of `type`. */
  inputs?: Record<string, string>;
  /** An expression for an element, from the inputs' elements and their index `i`. By default, the only input. */
  map?: string;
  /** The name and OpenCL C type of each further argument of `enqueue`, which `map` and `keep` may use. */
  parameters?: Record<string, string>;
  /** OpenCL C types and functions for the other settings. */
  preamble?: string;
}

export type NamedOperator = "sum" | "product" | "min" | "max" | "argmin" | "argmax";

export interface ReductionSettings extends ElementSettings {
  /** A name, or an expression that joins `a` and `b`. It must be associative, and need not be commutative. */
  op: NamedOperator | (string & Record<never, never>);
  /** With an expression for `op`, an expression for the value that changes nothing when joined. */
  neutral?: string;
}

export interface ScanSettings extends ReductionSettings {
  /** Whether each result leaves out its own element. */
  exclusive?: boolean;
}

export interface CompactionSettings extends ElementSettings {
  /** An expression, over the same names as `map`, that is true for the elements to keep. */
  keep: string;
}

/** One buffer for each of the settings' `inputs`, all with the same number of elements. */
export type Inputs = DeviceBuffer | readonly DeviceBuffer[];

export interface Reduction extends Releasable {
  /** Stores the result in the first element of `output`. */
  enqueue(input: Inputs, output: DeviceBuffer, ...parameters: KernelArg[]): void;
}

export interface Scan extends Releasable {
  /** `output` may be one of the inputs. */
  enqueue(input: Inputs, output: DeviceBuffer, ...parameters: KernelArg[]): void;
}

export interface Compaction extends Releasable {
  /** Stores the kept elements in order, as far as `output` has room, and the number of them all in `count[0]`. */
  enqueue(input: Inputs, output: DeviceBuffer, count: DeviceBuffer<Uint32Array>, ...parameters: KernelArg[]): void;
}

export interface SortSettings {
  keyType: "uint" | "int" | "float" | "ulong" | "long" | "double";
  /** Any OpenCL C type. By default, `uint`. */
  valueType?: string;
  descending?: boolean;
  /** OpenCL C that declares `valueType`. */
  preamble?: string;
}

export interface Sort extends Releasable {
  /** Sorts in place. Equal keys keep their order. */
  enqueue(keys: DeviceBuffer, values?: DeviceBuffer): void;
}

export interface KdTreeSettings {
  /** 1 to 8. */
  dimensions: number;
  /** The elements from one point or query to the next, such as 4 for `float3`. By default, `dimensions`. */
  stride?: number;
  /** The type of coordinates and distances. By default, `float`. */
  type?: "float" | "double";
}

export type RealArray = Float32Array | Float64Array;

/** Each point's coordinates, one point after another. */
export type Points<T extends RealArray = Float32Array> = T | DeviceBuffer<T>;

export type Ids = Uint32Array | DeviceBuffer<Uint32Array>;

/** A list of one length for each query, nearest first. A missing neighbour has id 0xffffffff and distance Infinity. */
export interface Neighbours<T extends RealArray = Float32Array> {
  readonly ids: DeviceBuffer<Uint32Array>;
  readonly distancesSquared: DeviceBuffer<T>;
}

export interface CountedNeighbours<T extends RealArray = Float32Array> extends Neighbours<T> {
  /** How many points each query has within the radius, which may be more than its list holds. */
  readonly counts: DeviceBuffer<Uint32Array>;
}

/** Query `i` has the ids from `offsets[i]` up to `offsets[i + 1]`, in no particular order. */
export interface AllNeighbours {
  readonly offsets: DeviceBuffer<Uint32Array>;
  readonly ids: DeviceBuffer<Uint32Array>;
}

export interface KdTree<T extends RealArray = Float32Array> extends Releasable {
  readonly dimensions: number;
  readonly stride: number;
  readonly type: "float" | "double";
  /** Replaces every point, and point `i` gets id `i`. With an unchanged count it also works inside `enqueueLoop`. */
  rebuild(points: Points<T>): void;
  /** Gives the first new id. Ids count up from 0, and only `rebuild` and `renumber` reuse them. */
  insert(points: Points<T>): number;
  /** Gives these points new places, and they keep their ids. Ids that are not in the tree are ignored. */
  move(ids: Ids, points: Points<T>): void;
  /** Ids that are not in the tree are ignored. */
  remove(ids: Ids): void;
  /** Gives the points ids from 0 again, in the same order. The caller owns the result: each new id's old one. */
  renumber(): DeviceBuffer<Uint32Array>;
  /** The `k` nearest points to each query, for `k` up to 1,024. Without `into`, the caller owns the new buffers. */
  nearest(queries: Points<T>, k: number, into?: Neighbours<T>): Neighbours<T>;
  /** The nearest `limit` points no further than `radius` from each query. */
  within(queries: Points<T>, radius: number, limit: number, into?: CountedNeighbours<T>): CountedNeighbours<T>;
  /** Every point no further than `radius` from each query. Their number is read back, to size the new buffers. */
  allWithin(queries: Points<T>, radius: number): Promise<AllNeighbours>;
  /** The same with no readback. Ids that do not fit in `into.ids` are left out, but the offsets count them. */
  allWithin(queries: Points<T>, radius: number, into: AllNeighbours): AllNeighbours;
  /** Reads back how many points the tree has. */
  count(): Promise<number>;

  /** For `buildProgram`, so that a kernel can include "kd_tree.h". */
  readonly headers: Record<string, string>;
  /**
   * The argument for a kernel's `__global const KdTree*`. It lasts until the next `insert`, `remove` or `renumber`, or
   * a `rebuild` with another count.
   */
  readonly buffer: DeviceBuffer<Uint32Array>;
  /** The number of slots in `buffer`, for a kernel that visits every point. */
  readonly slotCount: number;
}
