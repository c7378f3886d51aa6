// The self-test: runs the checks one after another on the visitor's device, and keeps a report up to date.

import { openContext } from "../gpu.js";
import { copyText, find, show, whenShown } from "../ui/dom.js";
import { withStorage } from "../ui/storage.js";
import { CHECKS } from "./checks.js";
import { formatReport } from "./report.js";
import { Run } from "./run.js";

export { default as markup } from "./view.html?raw";

const STORAGE_KEY = "cleat.self-test";

export async function start(root: HTMLElement): Promise<void> {
  const report = find<HTMLTextAreaElement>(root, ".report");
  const progress = find<HTMLProgressElement>(root, "progress");
  const startButton = find(root, "[name=start]");
  const copy = find(root, "[name=copy]");
  let current: Run | undefined;
  let place = "";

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
      place = `${at + 1} of ${checks.length}: ${check.name}`;
      update(run, `Running ${place}.`);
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
    if (current) return end(current, `Stopped by hand at ${place}.`);
    const run = new Run();
    current = run;
    place = "the start";
    startButton.textContent = "Stop";
    end(run, await runAll(run).catch(() => `The browser gave it no GPU at ${place}.`));
  });
  copy.addEventListener("click", () => {
    report.select();
    void copyText(copy, report.value, "Selected, for you to copy");
  });

  report.value = withStorage((storage) => storage.getItem(STORAGE_KEY)) ?? "";
  const origin = report.value ? " The report is from your last visit." : "";
  show(root, { state: `There are ${CHECKS.length} checks.${origin}` });
  // Names the GPU in the page's header, or says why there is none.
  (await openContext()).release();
}
