// Any series of changes leaves a k-d tree that agrees with brute force.

import fc from "fast-check";
import { expect, test } from "vitest";
import { sharedContext } from "../support/gpu.js";
import { MirroredTree } from "./mirrored-tree.js";
import { filled, seeded } from "./support.js";

const context = await sharedContext();
const CHANGES = ["rebuild", "insert", "insert", "move", "move", "remove", "renumber", "loop", "skipped loop"];

const change = fc.record({
  kind: fc.constantFrom(...CHANGES),
  // Around a leaf, a block, and the spare slots of a small tree.
  size: fc.oneof(fc.nat(40), fc.nat(600), fc.integer({ min: 1000, max: 2600 })),
  seed: fc.nat(),
});

/** In a loop, every point is replaced where the ids allow that, and then some move. */
function changeInLoop({ tree, model }, skipped, draw, size) {
  const onDevice = (points) => context.createBuffer(tree.stride === tree.dimensions ? points : draw.padded(points));
  const [ids, places, all] = [draw.ids(size), draw.points(size), draw.points(model.nextId)];
  const buffers = [context.createBuffer(ids), onDevice(places), onDevice(all)];
  const rebuilds = model.count === model.nextId;
  context.queue.enqueueLoop({ maxIterations: 1, until: context.createBuffer(Uint32Array.of(skipped)) }, () => {
    if (rebuilds) tree.rebuild(buffers[2]);
    tree.move(buffers[0], buffers[1]);
  });
  if (skipped) return;
  if (rebuilds) model.rebuild(all);
  model.move(ids, places);
}

function drawing({ tree, model }, seed, coordinate) {
  const random = seeded(seed);
  const { dimensions, stride } = tree;
  const Type = tree.type === "double" ? Float64Array : Float32Array;
  const spoilt = seed % 4 === 0 ? 0.01 : 0;
  return {
    points: (count) =>
      filled(new Type(count * dimensions), () => (random() < spoilt ? Number.NaN : coordinate(random))),
    padded: (points) =>
      filled(new Type((points.length / dimensions) * stride), (i) => points[i - Math.floor(i / stride)] ?? 0),
    // They include repeats, removed ids, and some not yet given.
    ids: (count) => filled(new Uint32Array(count), () => random() * (model.nextId + 5)),
  };
}

test.each([
  ["float", 3, 4, 6, 150, (random) => Math.floor(random() * 1000)],
  // Far closer together than a float can tell.
  ["double", 2, 2, 2, 1e-4, (random) => 1e9 + random() * 1e-3],
])(
  "%s, %i dimensions, stride %i",
  async (type, dimensions, stride, numRuns, radius, coordinate) => {
    const agrees = async (changes) => {
      const mirror = await MirroredTree.create(context, dimensions, { type, stride });
      for (const { kind, size, seed } of changes) {
        const draw = drawing(mirror, seed, coordinate);
        if (kind === "move") mirror.move(draw.ids(size), draw.points(size));
        else if (kind === "remove") mirror.remove(draw.ids(size));
        else if (kind === "renumber") await mirror.renumber();
        else if (kind.endsWith("loop")) changeInLoop(mirror, kind !== "loop", draw, size);
        else mirror[kind](draw.points(size));
        await mirror.check(draw.points(10), 4);
        if (seed % 3 === 0) await mirror.checkAll(draw.points(5), radius);
        expect(await mirror.tree.count()).toBe(mirror.model.count);
      }
      mirror.tree.release();
    };
    const changes = fc.array(change, { minLength: 10, maxLength: 16 });
    await fc.assert(fc.asyncProperty(changes, agrees), { seed: 1, numRuns, endOnFailure: true });
  },
  180_000,
);
