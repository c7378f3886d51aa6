// Scan, and stream compaction as a scan of the kept elements' count.

import text from "../../shaders/algorithms/scan.cl?raw";
import type { Context, DeviceBuffer, Kernel, KernelArg } from "../index.js";
import { Algorithm } from "./algorithm.js";
import type { Compaction, CompactionSettings, Inputs, Scan, ScanSettings } from "./api.js";
import { checkApart, checkElements, checkText, UINT } from "./checks.js";
import { buildOperator, checkInputs, type Operator, planSpans } from "./operator.js";
import { COMPACTION_FORM, checkFlag, createChecked, SCAN_FORM } from "./settings.js";

/** Each group joins all the earlier groups' totals, which bounds their number. */
const MOST_SCANNED_SPANS = 2048;

abstract class SpanScan extends Algorithm {
  private readonly totals = this.scratch(Uint8Array);
  private readonly reduceSpans: Kernel;
  private readonly scanTiles: Kernel;
  private readonly scanRest: Kernel;

  constructor(
    context: Context,
    readonly operator: Operator,
  ) {
    super(context);
    this.reduceSpans = operator.program.createKernel("reduce_spans");
    this.scanTiles = operator.program.createKernel("scan_tiles");
    this.scanRest = operator.program.createKernel("scan_rest");
  }

  /** `outputs` and `inputs` are the kernels' last arguments. The kernel for the rest is the one that knows the total. */
  protected launch(count: number, outputs: KernelArg[], inputs: KernelArg[], needsTotal: boolean): void {
    const { tileLength, subtotalBytes, groupItems } = this.operator;
    const rest = count % tileLength;
    const tiled = count - rest;
    const { span, spans } = planSpans(this.operator, tiled, MOST_SCANNED_SPANS);
    const totals = this.totals.reserve(Math.max(spans, 1) * subtotalBytes);
    const hasRest = rest > 0 || needsTotal;
    const args = [...outputs, ...inputs];
    if (spans > 1 || hasRest)
      this.launchGroups(this.reduceSpans, spans, [tiled, span, totals, null, ...inputs], groupItems);
    this.launchGroups(this.scanTiles, spans, [tiled, span, totals, ...args], groupItems);
    if (hasRest) this.launchGroups(this.scanRest, 1, [tiled, rest, totals, spans, ...args], groupItems);
  }
}

export class PrefixScan extends SpanScan implements Scan {
  enqueue(input: Inputs, output: DeviceBuffer, ...parameters: KernelArg[]): void {
    this.call("Scan", () => {
      const { inputs, result } = this.operator;
      const { buffers, count } = checkInputs(this.operator, input, parameters, "Scan");
      checkElements(output, result, "Scan: the output", count);
      for (const [index, buffer] of buffers.entries()) {
        // Each element is read before it is overwritten only if the two line up.
        if (buffer.byteOffset === output.byteOffset && inputs[index].bytes === result.bytes) continue;
        checkApart(buffer, output, "Scan: the output and an input that it does not line up with");
      }
      this.launch(count, [output], [...buffers, ...parameters], false);
    });
  }

  /** Scans the start of a buffer in place. */
  scanStart(buffer: DeviceBuffer, count: number): void {
    this.launch(count, [buffer], [buffer], false);
  }
}

export class StreamCompaction extends SpanScan implements Compaction {
  enqueue(input: Inputs, output: DeviceBuffer, kept: DeviceBuffer<Uint32Array>, ...parameters: KernelArg[]): void {
    this.call("Compaction", () => {
      const { buffers, count } = checkInputs(this.operator, input, parameters, "Compaction");
      const room = checkElements(output, this.operator.element, "Compaction: the output");
      checkElements(kept, UINT, "Compaction: the count", 1);
      checkApart(kept, output, "Compaction: the count and the output");
      for (const buffer of buffers) {
        checkApart(buffer, output, "Compaction: the output and an input");
        checkApart(buffer, kept, "Compaction: the count and an input");
      }
      this.launch(count, [output, room, kept], [...buffers, ...parameters], true);
    });
  }
}

export async function buildScan(context: Context, settings: ScanSettings): Promise<PrefixScan> {
  const caller = "createScan";
  const macros = { EXCLUSIVE: Number(checkFlag(settings.exclusive, `${caller}: exclusive`)) };
  return new PrefixScan(context, await buildOperator(context, settings, { caller, fileName: "scan.cl", text, macros }));
}

export async function buildCompaction(context: Context, settings: CompactionSettings): Promise<StreamCompaction> {
  const caller = "createCompaction";
  const keep = checkText(settings.keep, `${caller}: keep`);
  const source = { caller, fileName: "scan.cl", text, keep };
  return new StreamCompaction(context, await buildOperator(context, { ...settings, op: "sum" }, source));
}

export function createScan(context: Context, settings: ScanSettings): Promise<Scan> {
  return createChecked("createScan", SCAN_FORM, [context, settings], buildScan, ["enqueue"]);
}

export function createCompaction(context: Context, settings: CompactionSettings): Promise<Compaction> {
  return createChecked("createCompaction", COMPACTION_FORM, [context, settings], buildCompaction, ["enqueue"]);
}
