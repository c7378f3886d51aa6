// A k-d tree and a brute-force model that take the same changes, so that every search can be compared.

import { expect } from "vitest";
import { createKdTree, type KdTree } from "../../src/algorithms/index.js";
import type { Context } from "../../src/index.js";
import { BruteForce, firstDifference, take } from "./support.js";

/** Comparisons are exact, so tests use coordinates whose squared distances need no rounding in `float`. */
export class MirroredTree {
  readonly model: BruteForce;

  static async create(context: Context, dimensions: number): Promise<MirroredTree> {
    return new MirroredTree(context, await createKdTree(context, { dimensions }));
  }

  private constructor(
    private readonly context: Context,
    readonly tree: KdTree,
  ) {
    this.model = new BruteForce(tree.dimensions);
  }

  insert(points: Float32Array): void {
    expect(this.tree.insert(points)).toBe(this.model.insert(points));
  }

  remove(ids: Uint32Array): void {
    this.tree.remove(ids);
    this.model.remove(ids);
  }

  /** With a radius, checks `within`, and otherwise `nearest`. */
  async check(queries: Float32Array, limit: number, radius?: number): Promise<void> {
    const hits = radius === undefined ? this.tree.nearest(queries, limit) : this.tree.within(queries, radius, limit);
    const expected = this.model.search(queries, limit, radius);
    for (const [name, buffer] of Object.entries(hits)) {
      const difference = firstDifference(await take(this.context, buffer), expected[name as keyof typeof hits]);
      expect(difference, `${name} for ${limit} of ${this.model.nextId} points`).toBeUndefined();
    }
  }

  clear(): void {
    this.remove(Uint32Array.from({ length: this.model.nextId }, (_, id) => id));
  }
}
