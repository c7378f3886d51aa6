// A k-d tree and a brute-force model that take the same changes, so that every search can be compared.

import { expect } from "vitest";
import { createKdTree, type KdTree, type KdTreeSettings, type RealArray } from "../../src/algorithms/index.js";
import type { Context } from "../../src/index.js";
import { BruteForce, firstDifference, NONE, take } from "./support.js";

/**
 * Comparisons are exact, so tests of `float` use coordinates whose squared distances need no rounding. Points are given
 * packed, and reach the tree with its stride.
 */
export class MirroredTree {
  readonly model: BruteForce;

  static async create(context: Context, dimensions: number, settings?: Partial<KdTreeSettings>): Promise<MirroredTree> {
    return new MirroredTree(context, await createKdTree(context, { dimensions, ...settings }));
  }

  private constructor(
    private readonly context: Context,
    readonly tree: KdTree<RealArray>,
  ) {
    this.model = new BruteForce(tree.dimensions);
  }

  insert(points: RealArray): void {
    expect(this.tree.insert(this.spread(points))).toBe(this.model.insert(points));
  }

  rebuild(points: RealArray): void {
    this.tree.rebuild(this.spread(points));
    this.model.rebuild(points);
  }

  move(ids: Uint32Array, points: RealArray): void {
    this.tree.move(ids, this.spread(points));
    this.model.move(ids, points);
  }

  remove(ids: Uint32Array): void {
    this.tree.remove(ids);
    this.model.remove(ids);
  }

  async renumber(): Promise<void> {
    const oldIds = await take(this.context, this.tree.renumber());
    expect(firstDifference(oldIds, this.model.renumber(oldIds.length))).toBeUndefined();
  }

  /** With a radius, checks `within`, and otherwise `nearest`. */
  async check(queries: RealArray, limit: number, radius?: number): Promise<void> {
    const given = this.spread(queries);
    const hits = radius === undefined ? this.tree.nearest(given, limit) : this.tree.within(given, radius, limit);
    const expected = this.model.search(queries, limit, radius);
    for (const [name, buffer] of Object.entries(hits)) {
      const difference = firstDifference(await take(this.context, buffer), expected[name as keyof typeof hits]);
      expect(difference, `${name} for ${limit} of ${this.model.nextId} points`).toBeUndefined();
    }
  }

  async checkAll(queries: RealArray, radius: number): Promise<void> {
    const found = await this.tree.allWithin(this.spread(queries), radius);
    const [offsets, ids] = [await take(this.context, found.offsets), await take(this.context, found.ids)];
    const { counts } = this.model.search(queries, 0, radius);
    const longest = Math.max(0, ...counts);
    const lists = Uint32Array.from(this.model.search(queries, longest, radius).ids);
    for (const query of counts.keys()) {
      ids.subarray(offsets[query], offsets[query + 1]).sort();
      lists.subarray(query * longest, (query + 1) * longest).sort();
    }
    expect([...offsets.subarray(1)].map((end, query) => end - offsets[query])).toEqual(counts);
    const expected = lists.filter((id) => id !== NONE);
    expect(firstDifference(ids, expected)).toBeUndefined();
  }

  clear(): void {
    this.remove(Uint32Array.from({ length: this.model.nextId }, (_, id) => id));
  }

  /** The padding is NaN, so a point that is read from it goes missing. */
  private spread(points: RealArray): RealArray {
    const { dimensions, stride, type } = this.tree;
    const spread = new (type === "double" ? Float64Array : Float32Array)((points.length / dimensions) * stride);
    spread.fill(Number.NaN);
    for (const [i, x] of points.entries()) spread[Math.floor(i / dimensions) * stride + (i % dimensions)] = x;
    return spread;
  }
}
