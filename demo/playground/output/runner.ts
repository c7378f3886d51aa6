// Takes runs in turn, says how each went, and gives a way out of one that does not end.

import { GpuUnavailable } from "../../gpu.js";
import { find, show, visitorMessage } from "../../ui/dom.js";
import { formatBytes, formatCount, formatTime } from "../../ui/format.js";
import type { Setup } from "../project/project.js";
import type { HeldBuffers } from "../run/held-buffers.js";
import { type Job, type Report, Session } from "../run/session.js";
import { Inspector } from "./inspector.js";

const PATIENCE_MILLISECONDS = 4000;
const PRESS_RUN = "Press Run to see the output.";

export class Runner {
  private readonly inspector: Inspector;
  private session: Promise<Session> | undefined;
  private opened: Session | undefined;
  private last: Promise<void> = Promise.resolve();
  /** Counts stops. A run that began before the latest one shows nothing. */
  private stops = 0;
  private isRunning = false;
  private timer: number | undefined;

  /** `onChange` is called when buffers have come or gone. */
  constructor(
    private readonly root: HTMLElement,
    private readonly onChange: () => void,
  ) {
    this.inspector = new Inspector(root, (error) => this.log(visitorMessage(error), true));
    find(root, "[name=stop]").addEventListener("click", () =>
      this.dropSession(
        "Stopped, and the buffers were reset. If the next run does not start, reload the page: your program is saved.",
      ),
    );
  }

  get buffers(): HeldBuffers | undefined {
    return this.opened?.buffers;
  }

  /** Starts afresh, for another program. */
  use(setup: Setup): void {
    this.inspector.use(setup);
    this.reset();
  }

  /** Frees one buffer or all, so that the next run makes them from their first contents. */
  reset(name?: string): void {
    if (this.isRunning) this.dropSession("");
    this.opened?.reset(name);
    if (name === undefined) this.clear(PRESS_RUN);
    else void this.inspector.present();
    this.onChange();
  }

  run(job: Job): Promise<void> {
    const { stops } = this;
    this.isRunning = true;
    const turn = this.last.then(async () => {
      if (stops === this.stops) await this.runNow(job, () => stops === this.stops);
      if (this.last === turn) this.isRunning = false;
    });
    this.last = turn;
    return turn;
  }

  /** Says why a run could not start. */
  refuse(reason: string): void {
    this.inspector.showText("Nothing ran.");
    show(this.root, { report: "" });
    this.log(reason, true);
  }

  private log(text: string, failed = false): void {
    const log = find(this.root, failed ? "[data-log=run]" : "[data-log=printed]");
    log.textContent = text;
  }

  private clear(text: string): void {
    clearTimeout(this.timer);
    find(this.root, "[data-slow]").hidden = true;
    this.inspector.clear(text);
    show(this.root, { report: "" });
    this.log("");
    this.log("", true);
  }

  /** WebGPU cannot cancel work. Destroying the device at least drops what has not started, and frees the page. */
  private dropSession(reason: string): void {
    this.session?.then(
      ({ context }) => context.device.destroy(),
      () => {},
    );
    this.session = this.opened = undefined;
    this.last = Promise.resolve();
    this.stops++;
    this.isRunning = false;
    this.clear(PRESS_RUN);
    this.log(reason, true);
    this.onChange();
  }

  private async open(): Promise<Session> {
    this.session ??= Session.open();
    const opening = this.session;
    const session = await opening;
    if (this.session === opening && !this.opened) {
      this.opened = session;
      const cause = "A kernel that runs for too long can cause that. Press Run to start again.";
      void session.context.lost.then((error) => {
        if (this.opened === session) this.dropSession(`${visitorMessage(error)} ${cause}`);
      });
    }
    return session;
  }

  private async runNow(job: Job, isWanted: () => boolean): Promise<void> {
    this.clear("Running…");
    this.timer = window.setTimeout(() => (find(this.root, "[data-slow]").hidden = false), PATIENCE_MILLISECONDS);
    let outcome: { report: Report } | { error: unknown };
    try {
      outcome = { report: await (await this.open()).run(job) };
    } catch (error) {
      outcome = { error };
    }
    if (!isWanted()) return;
    this.clear("The run failed.");
    this.log(this.opened?.printed ?? "");
    if (this.opened) this.inspector.offer(this.opened.buffers, job.plan);
    this.onChange();
    if ("report" in outcome) {
      await this.inspector.present();
      if (isWanted()) show(this.root, { report: describe(outcome.report, job) });
    } else {
      if (outcome.error instanceof GpuUnavailable) this.session = undefined;
      this.inspector.showText("The run failed.");
      this.log(visitorMessage(outcome.error), true);
    }
  }
}

function describe({ launches, milliseconds, uploaded, downloaded, made }: Report, { plan }: Job): string {
  const kept = plan.buffers.map(({ name }) => name).filter((name) => !made.includes(name));
  return [
    `${formatCount(launches)} ${launches === 1 ? "launch" : "launches"} in ${formatTime(milliseconds)}.`,
    `The run uploaded ${formatBytes(uploaded)} and downloaded ${formatBytes(downloaded)}.`,
    ...(made.length > 0 ? [`It made ${made.join(", ")}.`] : []),
    ...(kept.length > 0 ? [`It kept ${kept.join(", ")} from earlier runs.`] : []),
  ].join(" ");
}
