// Past the device's limit on bindings, a launch's smallest buffers share one. They are copied there and back on the GPU.

import type { BufferShape, LaunchShape } from "../../compiler/launch.js";
import { roundUp } from "../../compiler/sizes.js";
import { BufferView } from "../buffers/buffer.js";
import type { Allocation } from "../engine/allocation.js";
import type { Engine } from "../engine/engine.js";
import type { Detour } from "../engine/mover.js";
import type { Setting } from "./arguments.js";
import { alignmentOf, type Signature } from "./signature.js";
import type { Variant } from "./variant.js";

/** The part of one allocation that a launch's views cover. */
interface Span {
  readonly memory: Allocation;
  readonly indices: readonly number[];
  readonly start: number;
  readonly byteLength: number;
  readonly written: boolean;
}

export interface Packing {
  readonly byteLength: number;
  detourThrough(shared: Allocation): Detour;
}

/** Marks enough buffers as packed in `signature` for `variant` to fit the device, if it has that many. */
export function packSmallest(
  engine: Engine,
  variant: Variant,
  settings: readonly (Setting | undefined)[],
  signature: Pick<Signature, "pack">,
): Packing {
  const spans: Span[] = [];
  for (const binding of variant.bound) {
    if (binding.kind !== "buffer" || !(settings[binding.arguments[0]] instanceof BufferView)) continue;
    const views = binding.arguments.map((index) => settings[index] as BufferView);
    const { memory } = views[0];
    // Moving whole 16-byte units keeps each view's alignment.
    const start = Math.min(...views.map(({ byteOffset }) => byteOffset - (byteOffset % 16)));
    const end = Math.min(memory.size, Math.max(...views.map((view) => roundUp(view.byteOffset + view.byteLength, 16))));
    spans.push({ memory, indices: binding.arguments, start, byteLength: end - start, written: binding.writable });
  }
  const chosen = spans
    .sort((a, b) => a.byteLength - b.byteLength)
    .slice(0, variant.excessBuffers + 1)
    .sort((a, b) => a.indices[0] - b.indices[0]);

  let byteLength = 0;
  const places = chosen.map((span) => {
    const place = byteLength;
    for (const index of span.indices) {
      // No unpacked binding has a number this high.
      signature.pack(index, settings.length, place + (settings[index] as BufferView).byteOffset - span.start);
    }
    byteLength += roundUp(Math.max(span.byteLength, 1), 16);
    return place;
  });
  const { mover } = engine;
  return {
    byteLength,
    detourThrough: (shared) => ({
      enter() {
        for (const [i, span] of chosen.entries())
          mover.copy(span.memory, span.start, shared, places[i], span.byteLength);
      },
      leave() {
        for (const [i, span] of chosen.entries()) {
          if (span.written) mover.copy(shared, places[i], span.memory, span.start, span.byteLength);
        }
      },
    }),
  };
}

/** The shape that the launch has once it is packed. */
export function packedShape(
  engine: Engine,
  variant: Variant,
  settings: readonly (Setting | undefined)[],
  shape: LaunchShape,
): LaunchShape {
  const args = [...shape.args];
  packSmallest(engine, variant, settings, {
    pack(index, binding, byteOffset) {
      const place = { binding, atStart: false, alignment: alignmentOf(byteOffset), granule: 16, packed: true };
      args[index] = { ...(args[index] as BufferShape), ...place };
    },
  });
  return { ...shape, args };
}
