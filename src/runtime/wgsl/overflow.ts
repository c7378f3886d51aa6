// WebGPU silently skips a launch whose size, read from a buffer, is past its limit. This turns that into an error.

import { CLError } from "../../compiler/errors.js";
import { OVERFLOWED_OFFSET } from "../engine/control.js";
import type { Engine } from "../engine/engine.js";

const watching = new WeakSet<Engine>();

/** Has the open batch end with a look at the flag that such a launch sets. */
export function watchForOverflow(engine: Engine): void {
  if (watching.has(engine)) return;
  watching.add(engine);
  engine.batch.beforeSubmit(() => {
    watching.delete(engine);
    engine.faults.watch(checkFlag(engine));
  });
}

async function checkFlag({ control, readback, maxGroups }: Engine): Promise<void> {
  const { buffer } = control.state;
  const overflowed = await readback.read(
    4,
    (encoder, destination) => {
      encoder.copyBufferToBuffer(buffer, OVERFLOWED_OFFSET, destination, 0, 4);
      encoder.clearBuffer(buffer, OVERFLOWED_OFFSET, 4);
    },
    (bytes) => new Uint32Array(bytes)[0] !== 0,
  );
  if (!overflowed) return;
  throw new CLError(
    "CL_INVALID_GLOBAL_WORK_SIZE",
    `A WGSL launch sized by a buffer did not run, since it had over ${maxGroups} groups in a dimension. Use larger groups, or more dimensions.`,
  );
}
