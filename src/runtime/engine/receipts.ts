// Notices a batch that never ran. On Metal, one that the watchdog stopped can look finished, with no error.
//
// Each batch has a word in a ledger, which starts as the batch's number and which its last command clears. A read
// brings the ledger along. Earlier batches' words must be 0. The read's own batch copies its word before clearing it,
// and that number cannot be left over from an earlier read.

import { CLError } from "../../compiler/errors.js";
import type { Core } from "./core.js";
import type { ErrorListener } from "./faults.js";
import type { Readback } from "./readback.js";

const LEDGER_WORDS = 1024;

const neverRan = (): CLError =>
  new CLError(
    "CL_OUT_OF_RESOURCES",
    "The GPU did not finish a batch of commands, so the buffers that they write may hold anything. The system's " +
      "watchdog stops work that runs for seconds. Give each launch less to do, and look for an endless loop.",
  );

export class Receipts {
  private readonly ledger: GPUBuffer;
  /** How many batches there have been, and how many of them an audit has covered. */
  private batches = 0;
  private audited = 0;
  private auditWanted = false;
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

  /** Has the next submit check every batch up to itself. Gives false if there is none to check. */
  request(): boolean {
    const { batch } = this.core;
    if (batch.empty && this.audited === this.batches) return false;
    batch.encode();
    this.auditWanted = true;
    return true;
  }

  private renew(): void {
    const numbers = Uint32Array.from({ length: LEDGER_WORDS }, (_, index) => this.batches + 1 + index);
    this.core.device.queue.writeBuffer(this.ledger, 0, numbers);
  }

  private sign(encoder: GPUCommandEncoder): void {
    const { batch, faults } = this.core;
    const place = this.batches++ % LEDGER_WORDS;
    const isFull = place === LEDGER_WORDS - 1;
    for (const witness of faults.witnesses) this.witnesses.add(witness);
    if (this.auditWanted || isFull) faults.watch(this.audit());
    encoder.clearBuffer(this.ledger, 4 * place, 4);
    if (isFull) batch.afterSubmit(() => this.renew());
  }

  private async audit(): Promise<void> {
    const { ledger, batches, audited, witnesses, refusalsAtLastAudit } = this;
    const { faults } = this.core;
    this.auditWanted = false;
    this.audited = batches;
    this.witnesses = new Set();
    this.refusalsAtLastAudit = faults.refusals;
    const count = batches - audited;
    const allRan = await this.readback.read(
      4 * count,
      (encoder, to) => encoder.copyBufferToBuffer(ledger, 4 * (audited % LEDGER_WORDS), to, 0, 4 * count),
      (bytes) => new Uint32Array(bytes).every((word, index) => word === (index === count - 1 ? batches >>> 0 : 0)),
    );
    if (allRan) return;
    // A batch that WebGPU refused has no receipt either, and has a better message of its own.
    await faults.roundTrip();
    if (faults.refusals === refusalsAtLastAudit) throw faults.spoil(neverRan(), witnesses);
  }
}
