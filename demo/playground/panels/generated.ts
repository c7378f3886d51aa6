// The two panels of generated code: one kernel's WGSL, and the host program.

import type { OfflineProgram, WgslSettings } from "cleat/compiler";
import { createEditor, READ_ONLY, setText } from "../../ui/code.js";
import { download, find, messageOf, show } from "../../ui/dom.js";
import { hostProgram } from "../run/host-program.js";
import type { Plan, StepPlan } from "../run/plan.js";
import type { Job } from "../run/session.js";

/** With more data than this, the host program is written only for a download. */
const MOST_SHOWN_BYTES = 100_000;

function wgslSettings({ local, args }: StepPlan, { buffers }: Plan): WgslSettings {
  const localBytes = args.flatMap((arg) => ("localBytes" in arg ? [[arg.parameter.name, arg.localBytes]] : []));
  const images = args.flatMap((arg) => {
    const image = buffers.find(({ name }) => "buffer" in arg && name === arg.buffer)?.image;
    return image ? [[arg.parameter.name, image]] : [];
  });
  return { local, localBytes: Object.fromEntries(localBytes), images: Object.fromEntries(images) };
}

function shaderOf(program: OfflineProgram, kernel: string, settings: WgslSettings): string {
  try {
    return program.wgsl(kernel, settings);
  } catch (error) {
    return messageOf(error).replace(/^/gm, "// ");
  }
}

export class GeneratedPanels {
  private readonly wgsl;
  private readonly host;
  private readonly stepMenu: HTMLSelectElement;
  private readonly save: HTMLButtonElement;
  private shown: { readonly program: OfflineProgram; readonly job: Job } | undefined;
  private translated: { readonly program: OfflineProgram; readonly launch: string } | undefined;

  constructor(private readonly root: HTMLElement) {
    this.wgsl = createEditor(find(root, "[data-wgsl]"), "wgsl", "Generated WGSL", READ_ONLY);
    this.host = createEditor(find(root, "[data-host]"), "typescript", "Host program", READ_ONLY);
    this.stepMenu = find(root, "[name=translated]");
    this.save = find(root, "[name=host]");
    this.stepMenu.addEventListener("change", () => this.shown && this.show(this.shown.program, this.shown.job));
    this.save.addEventListener("click", () => this.shown && download("host.ts", hostProgram(this.shown.job)));
  }

  show(program: OfflineProgram, job: Job): void {
    const { plan } = job;
    this.shown = { program, job };
    const step = plan.steps[this.stepMenu.selectedIndex] ?? plan.steps[0];
    this.stepMenu.replaceChildren(
      ...plan.steps.map((each) => new Option(`${each.number}. ${each.kernel.name}`, "", false, each === step)),
    );
    if (step) this.showShader(program, step.kernel.name, wgslSettings(step, plan));
    show(this.root, { translated: "without bounds checks" });

    const isLong = plan.buffers.reduce((sum, { bytes }) => sum + (bytes?.length ?? 0), 0) > MOST_SHOWN_BYTES;
    const reasons = isLong ? [...plan.problems, "Its data makes the program too long to show here."] : plan.problems;
    setText(this.host, reasons.length > 0 ? reasons.map((reason) => `// ${reason}`).join("\n") : hostProgram(job));
    this.save.disabled = plan.problems.length > 0;
  }

  markOutOfDate(): void {
    this.shown = undefined;
    this.save.disabled = true;
    show(this.root, { translated: "out of date" });
  }

  /** Most edits of the steps and buffers leave the shader as it is, and a large one is slow to make. */
  private showShader(program: OfflineProgram, kernel: string, settings: WgslSettings): void {
    const launch = JSON.stringify([kernel, settings]);
    if (this.translated?.program === program && this.translated.launch === launch) return;
    this.translated = { program, launch };
    setText(this.wgsl, shaderOf(program, kernel, settings));
  }
}
