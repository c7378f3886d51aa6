// Seeded data, sizes, and plain CPU references for the algorithms' tests and benchmark.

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
  private readonly coordinates: number[] = [];
  private readonly alive: boolean[] = [];

  constructor(private readonly dimensions: number) {}

  get nextId(): number {
    return this.alive.length;
  }

  get count(): number {
    return this.alive.filter(Boolean).length;
  }

  insert(points: Float32Array): number {
    const firstId = this.nextId;
    for (const coordinate of points) this.coordinates.push(coordinate);
    for (let at = 0; at < points.length; at += this.dimensions) {
      this.alive.push(points.subarray(at, at + this.dimensions).every(Number.isFinite));
    }
    return firstId;
  }

  remove(ids: Uint32Array): void {
    for (const id of ids) if (id < this.nextId) this.alive[id] = false;
  }

  /** Each query's nearest `limit` points within `radius`, with ties in the order of ids. */
  search(queries: Float32Array, limit: number, radius = Number.POSITIVE_INFINITY): Lists {
    const { dimensions, coordinates, alive } = this;
    const lists: Lists = { ids: [], distancesSquared: [], counts: [] };
    for (let at = 0; at < queries.length; at += dimensions) {
      const ids = new Array<number>(limit).fill(NONE);
      const distances = new Array<number>(limit).fill(Number.POSITIVE_INFINITY);
      const end = queries.subarray(at, at + dimensions).every(Number.isFinite) ? alive.length : 0;
      let count = 0;
      for (let id = 0; id < end; id++) {
        if (!alive[id]) continue;
        let distance = 0;
        for (let d = 0; d < dimensions; d++) distance += (queries[at + d] - coordinates[id * dimensions + d]) ** 2;
        if (distance > radius * radius) continue;
        count++;
        if (!(distance < distances[limit - 1])) continue;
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
