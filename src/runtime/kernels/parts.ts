// Cuts a launch's grid of groups into boxes, for a launch that takes several dispatches.

import type { Triple } from "../../compiler/program.js";

export interface GroupBox {
  readonly first: Triple;
  readonly count: Triple;
}

/** Groups that all have the same size. */
export interface LaunchPart extends GroupBox {
  readonly local: Triple;
}

/**
 * The whole groups, then the smaller ones along the far edges where `local` does not divide `global`. That is their
 * order in the grid, on which a group that waits for earlier ones relies.
 */
export function partsOf(global: Triple, local: Triple): LaunchPart[] {
  const [xs, ys, zs] = global.map((extent, axis) => {
    const whole = Math.floor(extent / local[axis]);
    const inner = { first: 0, count: whole, size: local[axis] };
    const edge = { first: whole, count: 1, size: extent % local[axis] };
    return [inner, edge].filter(({ count, size }) => count > 0 && size > 0);
  });
  return zs.flatMap((z) =>
    ys.flatMap((y) =>
      xs.map(
        (x): LaunchPart => ({
          first: [x.first, y.first, z.first],
          count: [x.count, y.count, z.count],
          local: [x.size, y.size, z.size],
        }),
      ),
    ),
  );
}

/** Boxes of about equal size that make up `box`, each with at most `most` groups and at most `longest` on a side. */
export function* slicesOf({ first, count }: GroupBox, most: number, longest: number): Generator<GroupBox> {
  let room = most;
  const [width, height, depth] = count.map((extent) => {
    const step = Math.max(1, Math.min(extent, longest, Math.floor(room)));
    room /= step;
    return Math.ceil(extent / Math.ceil(extent / step));
  });
  for (let z = 0; z < count[2]; z += depth) {
    for (let y = 0; y < count[1]; y += height) {
      for (let x = 0; x < count[0]; x += width) {
        yield {
          first: [first[0] + x, first[1] + y, first[2] + z],
          count: [Math.min(width, count[0] - x), Math.min(height, count[1] - y), Math.min(depth, count[2] - z)],
        };
      }
    }
  }
}
