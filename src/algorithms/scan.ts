// Scan, and stream compaction as a scan of the kept elements' count.

import text from "../../shaders/algorithms/scan.cl?raw";
import boardHeader from "../../shaders/algorithms/scan_board.h?raw";
import type { Context, DeviceBuffer, Kernel, KernelArg } from "../index.js";
import { Algorithm } from "./algorithm.js";
import type { Compaction, CompactionSettings, Inputs, Scan, ScanSettings } from "./api.js";
import { checkApart, checkElements, checkText, overlap, UINT } from "./checks.js";
import { buildOperator, checkInputs, type Operator, type OperatorSource } from "./operator.js";
import { COMPACTION_FORM, checkFlag, createChecked, SCAN_FORM } from "./settings.js";

/** The quads that each item holds while it waits for earlier tiles. Fewer would leave the memory idle. */
const TILE_ROWS = { words: 8, small: 4 };
/** How often a group looks for an earlier tile's total before it computes that itself. */
const MOST_POLLS = 128;
/** Each post on the board starts a cache line of this many words. */
const LINE_WORDS = 32;

abstract class TileScan extends Algorithm {
  private readonly board = this.scratch(Uint32Array);
  private readonly scanTiles: Kernel;
  private readonly scanRest: Kernel;

  constructor(
    context: Context,
    protected readonly operator: Operator,
  ) {
    super(context);
    this.scanTiles = operator.program.createKernel("scan_tiles");
    this.scanRest = operator.program.createKernel("scan_rest");
  }

  /** `args` are the kernels' last arguments. The kernel for the rest is the one that knows the total. */
  protected launch(count: number, args: KernelArg[], { inPlace = false, needsTotal = false }): void {
    const { tileLength, subtotalBytes, groupItems } = this.operator;
    const tiles = Math.floor(count / tileLength);
    const rest = count % tileLength;
    const postWords = 2 * Math.ceil(subtotalBytes / 4);
    const board = this.board.reserve(tiles * LINE_WORDS * Math.ceil(postWords / LINE_WORDS));
    if (tiles > 0) this.context.queue.fillBuffer(board, 0);
    if (inPlace && tiles > 1) this.launchGroups(this.scanTiles, tiles, [board, 0, ...args], groupItems);
    this.launchGroups(this.scanTiles, tiles, [board, 1, ...args], groupItems);
    if (rest > 0 || needsTotal) this.launchGroups(this.scanRest, 1, [board, tiles, rest, ...args], groupItems);
  }
}

export class PrefixScan extends TileScan implements Scan {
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
      const inPlace = buffers.some((buffer) => overlap(buffer, output));
      this.launch(count, [output, ...buffers, ...parameters], { inPlace });
    });
  }

  /** Scans the start of a buffer in place. */
  scanStart(buffer: DeviceBuffer, count: number): void {
    this.launch(count, [buffer, buffer], { inPlace: true });
  }
}

export class StreamCompaction extends TileScan implements Compaction {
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
      this.launch(count, [output, room, kept, ...buffers, ...parameters], { needsTotal: true });
    });
  }
}

function scanSource({ info }: Context, caller: string, exclusive: boolean): OperatorSource {
  // A software adapter runs few groups at a time, so a late tile has probably not started.
  const macros = {
    EXCLUSIVE: Number(exclusive),
    MOST_POLLS: info.software ? 1 : MOST_POLLS,
    LINE_WORDS,
  };
  // It also takes long to build many copies of an emulated operator.
  const rows = info.software ? { ...TILE_ROWS, small: 1 } : TILE_ROWS;
  return { caller, fileName: "scan.cl", text, headers: { "scan_board.h": boardHeader }, macros, rows };
}

export async function buildScan(context: Context, settings: ScanSettings): Promise<PrefixScan> {
  const source = scanSource(context, "createScan", checkFlag(settings.exclusive, "createScan: exclusive"));
  return new PrefixScan(context, await buildOperator(context, settings, source));
}

export async function buildCompaction(context: Context, settings: CompactionSettings): Promise<StreamCompaction> {
  const keep = checkText(settings.keep, "createCompaction: keep");
  const source = { ...scanSource(context, "createCompaction", true), keep };
  return new StreamCompaction(context, await buildOperator(context, { ...settings, op: "sum" }, source));
}

export function createScan(context: Context, settings: ScanSettings): Promise<Scan> {
  return createChecked("createScan", SCAN_FORM, [context, settings], buildScan, ["enqueue"]);
}

export function createCompaction(context: Context, settings: CompactionSettings): Promise<Compaction> {
  return createChecked("createCompaction", COMPACTION_FORM, [context, settings], buildCompaction, ["enqueue"]);
}
