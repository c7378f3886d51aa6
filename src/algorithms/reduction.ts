// Reduction: many work-groups each join a span, and then one joins their totals.

import text from "../../shaders/algorithms/reduce.cl?raw";
import type { Context, DeviceBuffer, Kernel, KernelArg } from "../index.js";
import { Algorithm } from "./algorithm.js";
import type { Inputs, Reduction, ReductionSettings } from "./api.js";
import { checkElements } from "./checks.js";
import { buildOperator, checkInputs, type Operator } from "./operator.js";
import { createChecked, REDUCTION_FORM } from "./settings.js";

/** Enough groups to keep the memory of a large GPU busy. */
const MOST_REDUCED_SPANS = 512;

/** Cuts the elements into spans of whole tiles, one for each work-group. */
function planSpans({ tileLength }: Operator, count: number): { span: number; spans: number } {
  const tiles = Math.ceil(count / tileLength);
  // For a few tiles, one group is quicker than a second launch.
  const span = tileLength * Math.max(1, tiles <= 4 ? tiles : Math.ceil(tiles / MOST_REDUCED_SPANS));
  return { span, spans: Math.ceil(count / span) };
}

class SpanReduction extends Algorithm implements Reduction {
  private readonly totals = this.scratch(Uint8Array);
  private readonly reduceSpans: Kernel;
  private readonly reduceTotals: Kernel;

  constructor(
    context: Context,
    private readonly operator: Operator,
  ) {
    super(context);
    this.reduceSpans = operator.program.createKernel("reduce_spans");
    this.reduceTotals = operator.program.createKernel("reduce_totals");
  }

  enqueue(input: Inputs, output: DeviceBuffer, ...parameters: KernelArg[]): void {
    this.call("Reduction", () => {
      const { result, subtotalBytes, groupItems } = this.operator;
      const { buffers, count } = checkInputs(this.operator, input, parameters, "Reduction");
      checkElements(output, result, "Reduction: the output", 1);
      const { span, spans } = planSpans(this.operator, count);
      const args = [...buffers, ...parameters];
      if (spans <= 1) {
        this.launchGroups(this.reduceSpans, 1, [count, span, null, output, ...args], groupItems);
        return;
      }
      const totals = this.totals.reserve(spans * subtotalBytes);
      this.launchGroups(this.reduceSpans, spans, [count, span, totals, null, ...args], groupItems);
      this.launchGroups(this.reduceTotals, 1, [totals, spans, output], groupItems);
    });
  }
}

async function buildReduction(context: Context, settings: ReductionSettings): Promise<Reduction> {
  const source = { caller: "createReduction", fileName: "reduce.cl", text, rows: { words: 4, small: 1 } };
  return new SpanReduction(context, await buildOperator(context, settings, source));
}

export function createReduction(context: Context, settings: ReductionSettings): Promise<Reduction> {
  return createChecked("createReduction", REDUCTION_FORM, [context, settings], buildReduction, ["enqueue"]);
}
