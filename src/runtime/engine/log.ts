// The buffer that kernels append records to: `printf` calls, and the reports of a checked build.

import { downloaded } from "../../compiler/download.js";
import { CLError } from "../../compiler/errors.js";
import type { LogRecord } from "../../compiler/ir/host-words.js";
import type { KernelInfo } from "../../compiler/program.js";
import { Allocation } from "./allocation.js";
import type { Core } from "./core.js";
import type { Readback } from "./readback.js";

export const LOG_BYTES = 2 ** 22;
/** Each holds a copy of the log, so a long run of batches shares one once there are this many. */
const MOST_PENDING_READS = 8;
const OUT_OF_BOUNDS_WORDS = 4;

/** Leaves out the kernel's code, which the log would keep alive. */
type Author = Pick<KernelInfo, "name" | "args">;
type OutOfBounds = Extract<LogRecord, { kind: "outOfBounds" }>;

function describeOutOfBounds(kernel: Author, record: OutOfBounds, [offset, ...item]: Uint32Array): string {
  const { at, argument, access, accessBytes, object } = record;
  const elementBytes = (argument === undefined ? undefined : kernel.args[argument].layout?.size) || accessBytes;
  const place = at ? `${at.file}:${at.line}:${at.column}: ` : "";
  const name = argument === undefined ? `'${object}'` : `argument ${argument} ('${object}')`;
  return (
    `${place}kernel '${kernel.name}': out-of-bounds ${access} of ${name} at index ` +
    `${Math.floor((offset | 0) / elementBytes)} (${accessBytes} bytes at byte ${offset | 0}), ` +
    `by work-item (${item.join(", ")}). Check the index against the length.`
  );
}

const withOverflowNotice = (text: string, lostBytes: number): string =>
  `${text}${text && !text.endsWith("\n") ? "\n" : ""}cleat: printf buffer overflow: it holds ${LOG_BYTES} bytes, ` +
  `and ${lostBytes} more were lost. Print less, or call finish() between launches.\n`;

export class Log {
  private buffer: Allocation | undefined;
  /** By tag. No record has tag 0, which is what unwritten words hold. */
  private readonly records: ({ readonly kernel: Author; readonly record: LogRecord } | undefined)[] = [undefined];
  private readScheduled = false;
  private pendingReads = 0;
  private printed: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly core: Core,
    private readonly readback: Readback,
    private readonly print = (text: string): void => console.log(text.replace(/\n$/, "")),
  ) {}

  get memory(): Allocation {
    if (!this.buffer?.live) this.buffer = new Allocation(this.core, LOG_BYTES);
    return this.buffer;
  }

  /** Gives the tag of the first of a shader's records. */
  register({ name, args }: Author, records: readonly LogRecord[]): number {
    const kernel = { name, args };
    return this.records.push(...records.map((record) => ({ kernel, record }))) - records.length;
  }

  /** Notes that the open batch may append to the log. */
  touch(): void {
    if (this.readScheduled) return;
    this.readScheduled = true;
    this.core.batch.beforeSubmit((last) => {
      this.readScheduled = false;
      if (last || this.pendingReads < MOST_PENDING_READS) this.drain();
      else this.touch();
    });
  }

  private drain(): void {
    const { buffer } = this.memory;
    this.pendingReads++;
    const contents = this.readback.read(
      LOG_BYTES,
      (encoder, destination) => {
        encoder.copyBufferToBuffer(buffer, 0, destination, 0, LOG_BYTES);
        encoder.clearBuffer(buffer);
      },
      (bytes) => new Uint32Array(bytes.slice(0, 4 + 4 * new Uint32Array(bytes)[0])),
    );
    const delivered = Promise.allSettled([this.printed, contents]).then(async () => {
      this.pendingReads--;
      await this.deliver(await contents);
    });
    this.printed = delivered;
    this.core.faults.watch(delivered);
  }

  private async deliver(words: Uint32Array): Promise<void> {
    const { formatPrintf, recordWords } = await downloaded("its printf formatter", import("../printf.js"));
    let text = "";
    let firstStray: string | undefined;
    let strays = 0;
    let at = 1;
    for (let entry = this.records[words[at]]; entry; entry = this.records[words[at]]) {
      const { kernel, record } = entry;
      const start = at + 1;
      at = start + (record.kind === "printf" ? recordWords(record) : OUT_OF_BOUNDS_WORDS);
      if (record.kind === "printf") text += formatPrintf(record, words.subarray(start, at));
      else if (strays++ === 0) firstStray = describeOutOfBounds(kernel, record, words.subarray(start, at));
    }
    const lostBytes = 4 * (words[0] + 1 - at);
    if (lostBytes > 0 && strays === 0) text = withOverflowNotice(text, lostBytes);
    if (text) this.print(text);
    if (strays === 0) return;
    const others = strays > 1 ? ` There were ${lostBytes > 0 ? "at least " : ""}${strays - 1} more.` : "";
    throw new CLError("CL_OUT_OF_RESOURCES", firstStray + others);
  }
}
