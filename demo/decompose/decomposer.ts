// The decompose workload: keys are computed once, and every step splits a new signal with them.

import type { Context, DeviceBuffer, Kernel, Program } from "cleat";
import source from "../../shaders/demo/decompose.cl?raw";
import type { Verdict } from "../ui/dom.js";
import { formatCount } from "../ui/format.js";

export const PARTS = 3;

export class Decomposer {
  readonly samples: number;
  readonly values: DeviceBuffer<Float64Array>;
  readonly results: DeviceBuffer<Float64Array>;
  private readonly keys: DeviceBuffer<Float64Array>;
  private readonly cpuKeys: Float64Array;
  private readonly sample: Kernel;
  private readonly decompose: Kernel;

  static async create(context: Context): Promise<Decomposer> {
    return new Decomposer(context, await context.buildProgram(source, { fileName: "decompose.cl" }));
  }

  private constructor(
    private readonly context: Context,
    readonly program: Program,
  ) {
    const samples = context.info.software ? 1024 : 65536;
    const parts = Float64Array.from({ length: PARTS * samples }, (_, at) => {
      const centre = (Math.floor(at / samples) + 0.5) / PARTS;
      return Math.exp(-((((at % samples) / samples - centre) * 5) ** 2));
    });
    const reference = new Float64Array(samples);
    for (const [at, part] of parts.entries()) reference[at % samples] += part;
    this.samples = samples;
    this.cpuKeys = parts.map((part, at) => part / reference[at % samples]);

    this.values = context.createBuffer(Float64Array, samples);
    this.keys = context.createBuffer(Float64Array, parts.length);
    this.results = context.createBuffer(Float64Array, parts.length);
    const setKeys = program.createKernel("set_decomposition_key");
    setKeys.setArgs(context.createBuffer(reference), context.createBuffer(parts), this.keys);
    context.queue.enqueueKernel(setKeys, { global: [samples, PARTS] });

    this.sample = program.createKernel("sample_signal");
    this.sample.setArg("values", this.values);
    this.decompose = program.createKernel("decompose");
    this.decompose.setArgs(this.values, this.keys, this.results);
  }

  step(seconds: number): void {
    this.sample.setArg("phase", (seconds / 2) % (2 * Math.PI));
    this.context.queue.enqueueKernel(this.sample, { global: this.samples });
    this.context.queue.enqueueKernel(this.decompose, { global: [this.samples, PARTS] });
  }

  /** What a library that cannot keep buffers between launches would do after each step. */
  async roundTrip(): Promise<void> {
    const { queue } = this.context;
    const buffers = [this.values, this.keys, this.results];
    await Promise.all(buffers.map(async (buffer) => queue.writeBuffer(buffer, await queue.readBuffer(buffer))));
  }

  async verify(): Promise<Verdict> {
    const { queue } = this.context;
    const [values, results] = await Promise.all([queue.readBuffer(this.values), queue.readBuffer(this.results)]);
    const exact = results.filter((result, at) => Object.is(result, values[at % this.samples] * this.cpuKeys[at]));
    return {
      matches: exact.length === results.length && values.some(Boolean),
      detail: `${formatCount(exact.length)} of ${formatCount(results.length)} doubles, bit for bit`,
    };
  }
}
