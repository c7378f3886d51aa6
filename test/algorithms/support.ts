// Seeded data, sizes, and plain CPU references for the algorithms' tests and benchmark.

import type { RealArray } from "../../src/algorithms/index.js";
import type { Context, DeviceBuffer, TypedArray } from "../../src/index.js";

export const NONE = 0xffffffff;

/** Gives numbers in [0, 1), from a Weyl sequence whose bits are mixed. */
export function seeded(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x2c9277b5);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** 0, 1, and each power of two with its neighbours. */
export const sizesAround = (...exponents: number[]): number[] => [
  0,
  1,
  ...exponents.flatMap((k) => [2 ** k - 1, 2 ** k, 2 ** k + 1]),
];

export function filled<T extends TypedArray>(array: T, value: (index: number) => T[number]): T {
  for (let i = 0; i < array.length; i++) array[i] = value(i);
  return array;
}

/** Reads a buffer and releases it. */
export async function take<T extends TypedArray>(context: Context, buffer: DeviceBuffer<T>): Promise<T> {
  const data = await context.queue.readBuffer(buffer);
  buffer.release();
  return data;
}

/** Describes the first place where two arrays differ. It is far quicker than a deep comparison of long ones. */
export function firstDifference(actual: ArrayLike<unknown>, expected: ArrayLike<unknown>): string | undefined {
  if (actual.length !== expected.length) return `${actual.length} elements in place of ${expected.length}`;
  for (let i = 0; i < actual.length; i++) {
    if (!Object.is(actual[i], expected[i])) return `[${i}] of ${actual.length} is ${actual[i]}, not ${expected[i]}`;
  }
  return undefined;
}

export interface Lists {
  readonly ids: number[];
  readonly distancesSquared: number[];
  readonly counts: number[];
}

/** A set of points that is searched by looking at every one. */
export class BruteForce {
  nextId = 0;
  /** A removed point's first coordinate is NaN. */
  private coordinates = new Float64Array(0);

  constructor(private readonly dimensions: number) {}

  get count(): number {
    return this.search(new Float32Array(this.dimensions), 0).counts[0];
  }

  insert(points: RealArray): number {
    const firstId = this.nextId;
    const start = firstId * this.dimensions;
    if (start + points.length > this.coordinates.length) {
      const grown = new Float64Array(2 * start + points.length);
      grown.set(this.coordinates);
      this.coordinates = grown;
    }
    this.coordinates.set(points, start);
    this.nextId += points.length / this.dimensions;
    return firstId;
  }

  remove(ids: Uint32Array): void {
    for (const id of ids) if (id < this.nextId) this.coordinates[id * this.dimensions] = Number.NaN;
  }

  rebuild(points: RealArray): void {
    this.nextId = 0;
    this.insert(points);
  }

  move(ids: Uint32Array, points: RealArray): void {
    const { dimensions } = this;
    const moves = [...ids.entries()].filter(([, id]) => this.has(id));
    for (const [i, id] of moves) this.coordinates.set(this.pointAt(points, i), id * dimensions);
  }

  /** Gives each new id's old one. `length` ids are taken, of which the last may be left without a point. */
  renumber(length: number): number[] {
    const oldIds = Array.from({ length: this.nextId }, (_, id) => id).filter((id) => this.has(id));
    const points = new Float64Array(Math.max(length, oldIds.length) * this.dimensions).fill(Number.NaN);
    points.set(oldIds.flatMap((id) => [...this.pointAt(this.coordinates, id)]));
    this.rebuild(points);
    return Array.from({ length: this.nextId }, (_, id) => oldIds[id] ?? NONE);
  }

  private pointAt(points: RealArray, index: number): RealArray {
    return points.subarray(index * this.dimensions, (index + 1) * this.dimensions);
  }

  private has(id: number): boolean {
    return id < this.nextId && this.pointAt(this.coordinates, id).every(Number.isFinite);
  }

  /** Each query's nearest `limit` points within `radius`, with ties in the order of ids. */
  search(queries: RealArray, limit: number, radius = Number.POSITIVE_INFINITY): Lists {
    const { dimensions, coordinates, nextId } = this;
    const lists: Lists = { ids: [], distancesSquared: [], counts: [] };
    for (let at = 0; at < queries.length; at += dimensions) {
      const ids = new Array<number>(limit).fill(NONE);
      const distances = new Array<number>(limit).fill(Number.POSITIVE_INFINITY);
      let count = 0;
      for (let id = 0; id < nextId; id++) {
        let distance = 0;
        for (let d = 0; d < dimensions; d++) {
          const step = queries[at + d] - coordinates[id * dimensions + d];
          distance += step * step;
        }
        if (!Number.isFinite(distance) || distance > radius * radius) continue;
        count++;
        if (limit === 0 || distance >= distances[limit - 1]) continue;
        const place = distances.findIndex((held) => distance < held);
        ids.splice(place, 0, id);
        distances.splice(place, 0, distance);
        ids.length = distances.length = limit;
      }
      lists.ids.push(...ids);
      lists.distancesSquared.push(...distances);
      lists.counts.push(count);
    }
    return lists;
  }
}
