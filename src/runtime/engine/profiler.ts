// Times launches. Each gets a compute pass of its own, since WebGPU takes timestamps only at a pass's ends.

import type { LaunchTimes } from "../api/queue.js";
import { LARGEST_BATCH } from "./batch.js";
import type { Engine } from "./engine.js";

export class Profiler {
  private readonly querySet: GPUQuerySet;
  private readonly resolved: GPUBuffer;
  private queries = 0;
  /** The timestamps of the open batch, once it is submitted. */
  private results: { stamps?: Promise<BigUint64Array> } = {};
  /** Gives the times of the last launch that was begun. */
  last: (() => Promise<LaunchTimes>) | undefined;

  constructor(private readonly engine: Engine) {
    const { device } = engine;
    const count = 2 * LARGEST_BATCH;
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
    this.querySet = engine.own(device.createQuerySet({ type: "timestamp", count }));
    this.resolved = engine.own(device.createBuffer({ size: 8 * count, usage }));
  }

  /** Opens the pass for a launch. The caller ends it. */
  begin(): void {
    const { engine, querySet, results, queries: first } = this;
    if (first === 0) engine.batch.beforeSubmit(() => this.resolve());
    this.queries += 2;
    engine.batch.beginPass({
      timestampWrites: { querySet, beginningOfPassWriteIndex: first, endOfPassWriteIndex: first + 1 },
    });
    this.last = async () => {
      const stamps = await engine.settle(() => results.stamps as Promise<BigUint64Array>);
      const [start, end] = stamps.subarray(first);
      return { start, end, milliseconds: Math.max(0, Number(end - start)) / 1e6 };
    };
  }

  private resolve(): void {
    const { engine, querySet, resolved, queries } = this;
    this.results.stamps = engine.readback.read(
      8 * queries,
      (encoder, destination) => {
        encoder.resolveQuerySet(querySet, 0, queries, resolved, 0);
        encoder.copyBufferToBuffer(resolved, 0, destination, 0, 8 * queries);
      },
      (bytes) => new BigUint64Array(bytes.slice(0)),
    );
    engine.faults.watch(this.results.stamps);
    this.results = {};
    this.queries = 0;
  }
}
