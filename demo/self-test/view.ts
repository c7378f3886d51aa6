// The self-test: runs the checks one after another on the visitor's device, and keeps a report up to date.

import { type CaseRunner, openCaseRunner } from "../../test/cases/recorded.js";
import { openContext } from "../gpu.js";
import { find, messageOf, show, whenShown } from "../ui/dom.js";
import { withStorage } from "../ui/storage.js";
import { CHECKS, type Check } from "./checks.js";
import { describeDevice, formatReport, type Outcome } from "./report.js";

export { default as markup } from "./view.html?raw";

const STORAGE_KEY = "cleat.self-test";

class Run {
  readonly outcomes: Outcome[] = [];
  device: string[] = [];
  stopped = false;
  private runner: CaseRunner | undefined;

  async runCheck({ name, run }: Check): Promise<void> {
    const runner = this.runner ?? (await this.open());
    const start = performance.now();
    const failure = await run(runner).then(() => undefined, messageOf);
    if (!this.stopped) this.outcomes.push({ name, failure, milliseconds: performance.now() - start });
    // A failure may have cost the device, or left errors behind, so the next check gets a new one.
    if (failure !== undefined) this.close();
  }

  async open(): Promise<CaseRunner> {
    this.runner = await openCaseRunner({ onError: () => {} });
    this.device = describeDevice(this.runner.context);
    return this.runner;
  }

  stop(): void {
    this.stopped = true;
    this.close();
  }

  close(): void {
    this.runner?.context.device.destroy();
    this.runner = undefined;
  }
}

export async function start(root: HTMLElement): Promise<void> {
  const report = find<HTMLTextAreaElement>(root, ".report");
  const progress = find<HTMLProgressElement>(root, "progress");
  const startButton = find(root, "[name=start]");
  const copy = find(root, "[name=copy]");
  let current: Run | undefined;

  function update({ device, outcomes }: Run, state: string): void {
    report.value = formatReport(device, outcomes, state);
    progress.value = outcomes.length;
    const failed = outcomes.filter(({ failure }) => failure !== undefined).length;
    show(root, { passed: String(outcomes.length - failed), failed: String(failed), state });
    // If a check brings the tab down, the report that names it is still here on the next visit.
    withStorage((storage) => storage.setItem(STORAGE_KEY, report.value));
  }

  async function runAll(run: Run): Promise<string> {
    const wanted = find<HTMLInputElement>(root, "[name=only]").value.trim();
    const checks = CHECKS.filter(({ name }) => name.includes(wanted));
    if (checks.length === 0) return `No check has "${wanted}" in its name.`;
    progress.max = checks.length;
    await run.open();
    for (const [at, check] of checks.entries()) {
      await whenShown(root);
      if (run.stopped) break;
      update(run, `Running ${at + 1} of ${checks.length}: ${check.name}.`);
      await run.runCheck(check);
    }
    return wanted ? `Finished the checks with "${wanted}" in their names.` : "Finished all checks.";
  }

  function end(run: Run, state: string): void {
    run.stop();
    if (current !== run) return;
    current = undefined;
    startButton.textContent = "Start";
    update(run, state);
  }

  find(root, "form").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (current)
      return end(
        current,
        `Stopped by hand. ${find(root, "[data-show=state]").textContent?.replace("Running", "It was at")}`,
      );
    const run = new Run();
    current = run;
    startButton.textContent = "Stop";
    end(
      run,
      await runAll(run).catch(
        (error) => `It could not go on, because the browser gave it no GPU (${Object(error).code}).`,
      ),
    );
  });
  copy.addEventListener("blur", () => (copy.textContent = "Copy report"));
  copy.addEventListener("click", async () => {
    report.select();
    await navigator.clipboard?.writeText(report.value).then(
      () => (copy.textContent = "Copied"),
      () => {},
    );
  });
  withStorage((storage) => (report.value = storage.getItem(STORAGE_KEY) ?? ""));
  show(root, {
    state: `There are ${CHECKS.length} checks.${report.value ? " The report is from your last visit." : ""}`,
  });
  // Names the GPU in the page's header, or says why there is none.
  (await openContext()).release();
}
