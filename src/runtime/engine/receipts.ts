// Notices a batch that never ran. On Metal, one that the watchdog stopped can look finished, with no error.
//
// Each batch has a word in a ledger, which starts as the batch's number and which its last command clears. A read
// brings the ledger along. Earlier batches' words must be 0. The read's own batch copies its word as it started,
// and that number cannot be left over from an earlier read.

import { CLError } from "../../compiler/errors.js";
import type { Core } from "./core.js";
import type { ErrorListener } from "./faults.js";
import type { Copy, Readback } from "./readback.js";

const LEDGER_WORDS = 1024;
/** A larger read has a buffer of just its own size. */
const MOST_SHARED_BYTES = 2 ** 16;

const nothing = (): void => {};

const neverRan = (): CLError =>
  new CLError(
    "CL_OUT_OF_RESOURCES",
    "The GPU did not finish a batch of commands, so the buffers that they write may hold anything. The system's " +
      "watchdog stops work that runs for seconds. Give each launch less to do, and look for an endless loop.",
  );

export class Receipts {
  private readonly ledger: GPUBuffer;
  /** How many batches have been submitted, and how many of them an audit has covered. */
  private batches = 0;
  private audited = 0;
  private lastAudit: Promise<void> | undefined;
  private refusalsAtLastAudit = 0;
  /** Those who watch a command of a batch that is not yet audited. */
  private witnesses = new Set<ErrorListener>();

  constructor(
    private readonly core: Pick<Core, "device" | "batch" | "faults" | "own">,
    private readonly readback: Readback,
  ) {
    const usage = GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    this.ledger = core.own(core.device.createBuffer({ size: 4 * LEDGER_WORDS, usage }));
    this.renew();
    core.batch.endEachWith((encoder) => this.sign(encoder));
  }

  /** Whether there is a batch, open or submitted, that no audit has covered. */
  get outstanding(): boolean {
    return !this.core.batch.empty || this.audited < this.batches;
  }

  /** Like `Readback.read`, and also audits every batch up to the open one, which must be submitted next. */
  read<T>(byteLength: number, copy: Copy, take: (bytes: ArrayBuffer) => T): Promise<T> {
    if (byteLength <= MOST_SHARED_BYTES) return this.auditBeside(byteLength, copy, take);
    const result = this.readback.read(byteLength, copy, take);
    this.audit();
    return result;
  }

  /** Audits every batch up to the open one, and resolves once that has run. */
  audit(): Promise<void> {
    const done = this.auditBeside(0, nothing, nothing);
    this.core.faults.watch(done);
    return done;
  }

  /** Settles when the batch that was just submitted has run. Its audit, if it has one, saves asking WebGPU again. */
  lastBatchEnd(): Promise<unknown> {
    const audit = this.audited === this.batches ? this.lastAudit : undefined;
    this.lastAudit = undefined;
    return audit ?? this.core.device.queue.onSubmittedWorkDone();
  }

  private renew(): void {
    const numbers = Uint32Array.from({ length: LEDGER_WORDS }, (_, index) => this.batches + 1 + index);
    this.core.device.queue.writeBuffer(this.ledger, 0, numbers);
  }

  private sign(encoder: GPUCommandEncoder): void {
    const place = this.batches % LEDGER_WORDS;
    const isFull = place === LEDGER_WORDS - 1;
    const isAudited = this.audited > this.batches;
    if (isFull && !isAudited) this.audit();
    else if (!isAudited) this.gatherWitnesses();
    // No later audit looks at the word of a batch that has its own.
    if (this.audited <= this.batches) encoder.clearBuffer(this.ledger, 4 * place, 4);
    this.batches++;
    if (isFull) this.core.batch.afterSubmit(() => this.renew());
  }

  private gatherWitnesses(): void {
    for (const witness of this.core.faults.witnesses) this.witnesses.add(witness);
  }

  /** The receipts share the read's buffer, since a second mapping would lengthen a small read by a quarter. */
  private auditBeside<T>(byteLength: number, copy: Copy, take: (bytes: ArrayBuffer) => T): Promise<T> {
    const { faults } = this.core;
    this.gatherWitnesses();
    const { ledger, audited, witnesses, refusalsAtLastAudit } = this;
    const open = this.batches + 1;
    const count = open - audited;
    this.audited = open;
    this.witnesses = new Set();
    this.refusalsAtLastAudit = faults.refusals;
    let allRan = true;
    const result = this.readback.read(
      byteLength + 4 * count,
      (encoder, to) => {
        copy(encoder, to);
        encoder.copyBufferToBuffer(ledger, 4 * (audited % LEDGER_WORDS), to, byteLength, 4 * count);
      },
      (bytes) => {
        const receipts = new Uint32Array(bytes, byteLength);
        allRan = receipts.every((word, index) => word === (index === count - 1 ? open >>> 0 : 0));
        return take(bytes);
      },
    );
    const judge = async (): Promise<void> => {
      if (allRan) return;
      // A batch that WebGPU refused has no receipt either, and has a better message of its own.
      await faults.roundTrip();
      if (faults.refusals === refusalsAtLastAudit) throw faults.spoil(neverRan(), witnesses);
    };
    this.lastAudit = result.then(judge, judge);
    faults.watch(this.lastAudit);
    return result;
  }
}
