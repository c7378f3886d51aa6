// Times launches. Each gets a compute pass of its own, since WebGPU takes timestamps only at a pass's ends.

import type { LaunchTimes } from "../api/queue.js";
import { LARGEST_BATCH } from "./batch.js";
import type { Core } from "./core.js";
import type { Readback } from "./readback.js";

export class Profiler {
  private readonly querySet: GPUQuerySet;
  private readonly resolved: GPUBuffer;
  private queries = 0;
  /** The timestamps of the open batch, once it is submitted. */
  private results: { stamps?: Promise<BigUint64Array> } = {};
  /** Gives the times of the last launch that was begun. */
  last: (() => Promise<LaunchTimes>) | undefined;

  constructor(
    private readonly core: Pick<Core, "device" | "batch" | "faults" | "own" | "settle">,
    private readonly readback: Readback,
  ) {
    const { device } = core;
    const count = 2 * LARGEST_BATCH;
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
    this.querySet = core.own(device.createQuerySet({ type: "timestamp", count }));
    this.resolved = core.own(device.createBuffer({ size: 8 * count, usage }));
  }

  /** Opens the pass for a launch. The caller ends it. */
  begin(): void {
    const { core, querySet, results, queries: first } = this;
    if (first === 0) core.batch.beforeSubmit(() => this.resolve());
    this.queries += 2;
    core.batch.beginPass({
      timestampWrites: { querySet, beginningOfPassWriteIndex: first, endOfPassWriteIndex: first + 1 },
    });
    this.last = async () => {
      const stamps = await core.settle(() => results.stamps as Promise<BigUint64Array>);
      const [start, end] = stamps.subarray(first);
      return { start, end, milliseconds: Math.max(0, Number(end - start)) / 1e6 };
    };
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
