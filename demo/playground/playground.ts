// One open project: keeps its panels, its plan and its saved draft in step with each edit.

import { BuildError } from "cleat/compiler";
import { element, find, messageOf } from "../ui/dom.js";
import { DataFiles, isPicture } from "./data/files.js";
import { Runner } from "./output/runner.js";
import { BuffersPanel } from "./panels/buffers.js";
import { button } from "./panels/controls.js";
import { createSourceEditor, openSource, underline } from "./panels/editor.js";
import { GeneratedPanels } from "./panels/generated.js";
import { StepsPanel } from "./panels/steps.js";
import { Draft } from "./project/drafts.js";
import { adaptSetup, fileKeysOf, type Project, type StepSetup, toProject } from "./project/project.js";
import type { BufferPlan, Plan } from "./run/plan.js";
import { makePlan } from "./run/plan-steps.js";
import { buildSettings, type Signature, type Translation, translate } from "./translate.js";

const TYPING_PAUSE = 200;

export class Playground {
  draft = new Draft(toProject({}));
  readonly files = new DataFiles();
  private readonly editor;
  private readonly steps: StepsPanel;
  private readonly buffers: BuffersPanel;
  private readonly generated: GeneratedPanels;
  private readonly runner: Runner;
  /** Of the last source that compiled. The panels keep to them while the user is in the middle of an edit. */
  private kernels: readonly Signature[] = [];
  private plan: Plan;
  private compiled: { readonly key: string; readonly translation: Translation | Error } | undefined;
  private timer: number | undefined;
  private restored: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly root: HTMLElement,
    private readonly onSaved: () => void,
  ) {
    const edited = (): void => this.edited(0);
    this.plan = makePlan(this.project, [], this.files);
    this.editor = createSourceEditor(find(root, "[data-source]"), () => {
      this.project.source = this.editor.state.doc.toString();
      this.edited(TYPING_PAUSE);
    });
    this.generated = new GeneratedPanels(root);
    this.runner = new Runner(find(root, ".output"), () => this.buffers.show(this.plan, this.runner.buffers));
    this.steps = new StepsPanel(root, { edited, run: (step) => void this.run(step) });
    this.buffers = new BuffersPanel(root, {
      edited,
      reset: (name) => this.runner.reset(name),
      useFile: (buffer, file) => this.useFile(buffer, file).catch((error) => this.say(messageOf(error))),
    });
    find(root, "[name=reset]").addEventListener("click", () => this.runner.reset());
    // Looking at an example's output in another way is no reason to keep a copy of it.
    find(root, ".output").addEventListener("input", () => this.draft.key && this.save());
    for (const form of root.querySelectorAll("form")) {
      form.addEventListener("input", ({ target }) => {
        const { type } = target as HTMLInputElement;
        this.project.options = this.control("options").value;
        this.project.checkBounds = this.control("bounds").checked;
        this.project.setups[0].rounds = this.control("rounds").value;
        if (type !== "file") this.edited(type === "text" ? TYPING_PAUSE : 0);
      });
    }
  }

  get project(): Project {
    return this.draft.project;
  }

  get plannedBuffers(): readonly BufferPlan[] {
    return this.plan.buffers;
  }

  /** Shows a project without running it. */
  open(draft: Draft): void {
    const { project } = draft;
    this.draft = draft;
    this.kernels = [];
    this.control("options").value = project.options;
    this.control("bounds").checked = project.checkBounds;
    openSource(this.editor, project.source);
    this.compiled = undefined;
    find(this.root, "[data-unsaved]").hidden = true;
    this.say("");
    this.useSetup();
    this.refresh();
    const keys = fileKeysOf(project);
    // The plan says which file is missing, if one cannot be restored.
    if (keys.length > 0) this.restored = Promise.allSettled([this.files.restore(keys)]).then(() => this.refresh());
  }

  /** Runs all the steps, or one alone. */
  async run(only?: StepSetup): Promise<void> {
    const { draft } = this;
    this.say("");
    await this.restored;
    if (draft !== this.draft) return;
    const translation = this.refresh();
    const { project, plan } = this;
    if (translation instanceof Error) {
      return this.runner.refuse(`The source does not build.\n${translation.message.split("\n")[0]}`);
    }
    if (plan.problems.length > 0) return this.runner.refuse(plan.problems.join("\n"));
    const part = only ? { ...plan, rounds: 1, steps: plan.steps.filter(({ setup }) => setup === only) } : plan;
    await this.runner.run({
      source: project.source,
      settings: buildSettings(project, project.checkBounds),
      plan: part,
    });
  }

  async useFile({ setup }: BufferPlan, file: File): Promise<void> {
    setup.file = await this.files.add(file);
    if (isPicture(file)) setup.size = undefined;
    this.edited(0);
  }

  addHeader(name: string, text: string): void {
    this.project.headers = [...this.project.headers.filter((header) => header.name !== name), { name, text }];
    this.edited(0);
  }

  /** Shows a note above the panels, until the next run. */
  say(text: string): void {
    Object.assign(find(this.root, "[data-note]"), { textContent: text, hidden: !text });
  }

  save(): void {
    this.draft.save();
    find(this.root, "[data-unsaved]").hidden = !this.draft.isUnsaved;
    this.onSaved();
  }

  private control(name: string): HTMLInputElement {
    return find(this.root, `[name=${name}]`);
  }

  private edited(pause: number): void {
    this.save();
    clearTimeout(this.timer);
    if (pause > 0) this.timer = window.setTimeout(() => this.refresh(), pause);
    else this.refresh();
  }

  private useSetup(): void {
    const [setup] = this.project.setups;
    this.control("rounds").value = setup.rounds ?? "";
    this.runner.use(setup);
  }

  private compile(): Translation | Error {
    const { project } = this;
    const key = JSON.stringify([project.source, project.options, project.headers]);
    if (this.compiled?.key === key) return this.compiled.translation;
    let translation: Translation | Error;
    try {
      translation = translate(project);
      underline(this.editor, translation.program.warnings);
      const before = JSON.stringify(project.setups);
      if (adaptSetup(project, this.kernels, translation.kernels)) this.useSetup();
      this.kernels = translation.kernels;
      if (this.draft.key && JSON.stringify(project.setups) !== before) this.save();
    } catch (error) {
      translation = error as Error;
      underline(this.editor, error instanceof BuildError ? error.diagnostics : []);
    }
    const log = find(this.root, "[data-log=build]");
    log.textContent = translation instanceof Error ? translation.message : translation.program.buildLog;
    log.classList.toggle("failed", translation instanceof Error);
    this.compiled = { key, translation };
    return translation;
  }

  private refresh(): Translation | Error {
    clearTimeout(this.timer);
    const translation = this.compile();
    const { project, kernels } = this;
    const plan = makePlan(project, kernels, this.files);
    this.plan = plan;
    this.steps.show(project.setups[0], kernels, plan);
    this.buffers.show(plan, this.runner.buffers);
    this.showHeaders();
    const job = { source: project.source, settings: buildSettings(project, false), plan };
    if (translation instanceof Error) this.generated.markOutOfDate();
    else this.generated.show(translation.program, job);
    return translation;
  }

  private showHeaders(): void {
    const { project } = this;
    const chips = project.headers.map((header) => {
      const remove = button("×", `Remove ${header.name}`, () => {
        project.headers = project.headers.filter((each) => each !== header);
        this.edited(0);
      });
      return element("span", { className: "chip" }, element("code", {}, header.name), remove);
    });
    find(this.root, "[data-headers]").replaceChildren(...chips);
  }
}
