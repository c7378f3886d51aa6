// The loop of a view that moves, with its Pause and Check buttons. It does nothing while paused or out of sight.

import { find, showVerdict, type Verdict, whenShown } from "./dom.js";

export interface Animation {
  /** `milliseconds` is how long the animation has run. It resolves when the GPU has done the frame's work. */
  frame(milliseconds: number): Promise<void>;
  /** Compares the present state with the CPU, and must not change it. */
  check(): Promise<Verdict>;
  /** The next frame will not follow straight on from the last. */
  onBreak?(): void;
}

/** A longer wait between frames is a break, as when the tab was in the background. */
const LONGEST_FRAME = 1000;

/** Runs until the view fails. A change of the view's switch, if it has one, asks for a check too. */
export async function animate(root: HTMLElement, { frame, check, onBreak }: Animation): Promise<void> {
  const pause = find(root, "[name=pause]");
  let paused = false;
  let checkWanted = true;
  let wake = (): void => {};
  function setPaused(value: boolean): void {
    paused = value;
    pause.textContent = paused ? "Resume" : "Pause";
    wake();
  }
  function askForCheck(): void {
    checkWanted = true;
    showVerdict(root);
    wake();
  }
  setPaused(matchMedia("(prefers-reduced-motion: reduce)").matches);
  pause.addEventListener("click", () => setPaused(!paused));
  find(root, "[name=check]").addEventListener("click", askForCheck);
  root.querySelector(".switch")?.addEventListener("change", askForCheck);

  for (let [clock, last] = [0, performance.now()]; !("failed" in root.dataset); ) {
    const isIdle = root.hidden || (paused && !checkWanted);
    if (paused && !checkWanted) await new Promise<void>((resolve) => (wake = resolve));
    await whenShown(root);
    const waitStart = performance.now();
    await new Promise(requestAnimationFrame);
    const now = performance.now();
    if (isIdle || now - waitStart > LONGEST_FRAME) onBreak?.();
    else if (!paused) clock += now - last;
    last = now;

    const checks = checkWanted;
    checkWanted = false;
    if (!paused && !root.hidden) await frame(clock);
    const verdict = checks && (await check());
    if (verdict && !checkWanted) showVerdict(root, verdict);
  }
}
