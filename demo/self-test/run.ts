// One run of the self-test, on a device of its own.

import { type CaseRunner, openCaseRunner } from "../../test/cases/recorded.js";
import { messageOf } from "../ui/dom.js";
import type { Check } from "./checks.js";
import { describeDevice, type Outcome } from "./report.js";

/** A check that hangs must not keep the others from running. */
const MOST_SECONDS = 120;

export class Run {
  readonly outcomes: Outcome[] = [];
  device: string[] = [];
  stopped = false;
  private runner: CaseRunner | undefined;

  async open(): Promise<CaseRunner> {
    // Each check waits for its own outcome.
    this.runner = await openCaseRunner({ onError: () => {} });
    this.device = describeDevice(this.runner.context);
    return this.runner;
  }

  /** Rejects only if there is no GPU to run it on. */
  async runCheck({ name, run }: Check): Promise<void> {
    const runner = this.runner ?? (await this.open());
    const start = performance.now();
    const failure = await new Promise<string | undefined>((resolve) => {
      setTimeout(resolve, 1000 * MOST_SECONDS, `it did not finish in ${MOST_SECONDS} s`);
      run(runner)
        .then(() => undefined, messageOf)
        .then(resolve);
    });
    if (!this.stopped) this.outcomes.push({ name, failure, milliseconds: performance.now() - start });
    // A failure may have cost the device, or left errors behind, so the next check gets a new one.
    if (failure !== undefined) this.close();
  }

  stop(): void {
    this.stopped = true;
    this.close();
  }

  private close(): void {
    this.runner?.context.device.destroy();
    this.runner = undefined;
  }
}
