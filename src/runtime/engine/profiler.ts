// Times launches. Each dispatch gets a compute pass of its own, since WebGPU takes timestamps only at a pass's ends.

import type { LaunchTimes } from "../api/queue.js";
import { LARGEST_BATCH } from "./batch.js";
import type { Core } from "./core.js";
import type { Readback } from "./readback.js";

/** The timestamps of one batch, once it is submitted. */
interface Results {
  stamps?: Promise<BigUint64Array>;
}

/** Where a pass's two timestamps are. */
export interface Lap {
  readonly results: Results;
  readonly index: number;
}

/** The times of a launch, from its first pass to its last. Both must have been submitted. */
export async function timesOf(first: Lap, last: Lap): Promise<LaunchTimes> {
  const start = (await (first.results.stamps as Promise<BigUint64Array>))[first.index];
  const end = (await (last.results.stamps as Promise<BigUint64Array>))[last.index + 1];
  return { start, end, milliseconds: Math.max(0, Number(end - start)) / 1e6 };
}

export class Profiler {
  private readonly querySet: GPUQuerySet;
  private readonly resolved: GPUBuffer;
  private queries = 0;
  private results: Results = {};

  constructor(
    private readonly core: Pick<Core, "device" | "batch" | "faults" | "own">,
    private readonly readback: Readback,
  ) {
    const { device } = core;
    const count = 2 * LARGEST_BATCH;
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
    this.querySet = core.own(device.createQuerySet({ type: "timestamp", count }));
    this.resolved = core.own(device.createBuffer({ size: 8 * count, usage }));
  }

  /** Opens the pass for a dispatch. The caller ends it. */
  begin(): Lap {
    const { core, querySet, results, queries: index } = this;
    if (index === 0) core.batch.beforeSubmit(() => this.resolve());
    this.queries += 2;
    core.batch.beginPass({
      timestampWrites: { querySet, beginningOfPassWriteIndex: index, endOfPassWriteIndex: index + 1 },
    });
    return { results, index };
  }

  private resolve(): void {
    const { core, querySet, resolved, queries } = this;
    this.results.stamps = this.readback.read(
      8 * queries,
      (encoder, destination) => {
        encoder.resolveQuerySet(querySet, 0, queries, resolved, 0);
        encoder.copyBufferToBuffer(resolved, 0, destination, 0, 8 * queries);
      },
      (bytes) => new BigUint64Array(bytes.slice(0)),
    );
    core.faults.watch(this.results.stamps);
    this.results = {};
    this.queries = 0;
  }
}
