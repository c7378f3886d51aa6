// Checks a search for neighbours by looking at every point.

import type { Verdict } from "../ui/dom.js";
import { formatCount } from "../ui/format.js";

const NO_NEIGHBOUR = 0xffffffff;

/**
 * `points` and `queries` hold x and y, and a point of NaN is not in the tree. Distances are compared, since tied
 * points may come in either order.
 */
export function checkNeighbours(points: Float32Array, queries: Float32Array, ids: Uint32Array): Verdict {
  const k = ids.length / (queries.length / 2);
  let [right, existing, invented] = [0, 0, 0];
  for (let query = 0; query < queries.length / 2; query++) {
    const [x, y] = queries.subarray(2 * query);
    const distanceSquared = (id: number): number => (points[2 * id] - x) ** 2 + (points[2 * id + 1] - y) ** 2;
    const best = new Float64Array(k).fill(Infinity);
    for (let id = 0; id < points.length / 2; id++) {
      const distance = distanceSquared(id);
      if (distance < best[k - 1]) best.fill(distance, k - 1).sort();
    }
    const hits = ids.subarray(query * k, (query + 1) * k);
    for (const [rank, wanted] of best.entries()) {
      if (wanted === Infinity) {
        if (hits[rank] !== NO_NEIGHBOUR) invented++;
        continue;
      }
      existing++;
      const isNew = hits.indexOf(hits[rank]) === rank;
      if (isNew && Math.abs(distanceSquared(hits[rank]) - wanted) <= 1e-5 * wanted) right++;
    }
  }
  const found =
    existing > 0 ? `${formatCount(right)} of ${formatCount(existing)} neighbours, by brute force` : "the tree is empty";
  return {
    matches: right === existing && invented === 0,
    detail: invented > 0 ? `${found}, but ${invented} more were found` : found,
  };
}
