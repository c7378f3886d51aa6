// Shows any buffer as it was after any step of the last run, and downloads it.

import { chosen, download, element, find, show } from "../../ui/dom.js";
import { formatCount } from "../../ui/format.js";
import { formatCsv } from "../data/csv.js";
import { product } from "../data/sizes.js";
import type { Setup } from "../project/project.js";
import type { HeldBuffers } from "../run/held-buffers.js";
import type { BufferPlan, Plan } from "../run/plan.js";
import { makePicture } from "./picture.js";
import { makePlot } from "./plot.js";
import { makeTable, pageLength } from "./table.js";

const FORMS = ["table", "plot", "image"];

/** The last buffer that the run may have written. */
function lastWritten({ steps }: Plan): string | undefined {
  const args = steps.flatMap((step) => step.args);
  return args.flatMap((arg) => ("buffer" in arg && !arg.parameter.readOnly ? arg.buffer : [])).at(-1);
}

export class Inspector {
  private readonly bufferMenu: HTMLSelectElement;
  private readonly momentMenu: HTMLSelectElement;
  private readonly first: HTMLInputElement;
  private readonly stage: HTMLElement;
  private buffers: HeldBuffers | undefined;
  private setup: Setup | undefined;
  /** Counts requests, so that a slow read never shows under a later choice's name. */
  private requests = 0;

  constructor(
    private readonly root: HTMLElement,
    private readonly onError: (error: unknown) => void,
  ) {
    this.bufferMenu = find(root, "[name=buffer]");
    this.momentMenu = find(root, "[name=moment]");
    this.first = find(root, "[name=first]");
    this.stage = find(root, ".stage");
    root.addEventListener("input", ({ target }) => {
      if (this.setup) this.setup.shownAs = chosen(root, "form");
      if (this.setup && target === this.bufferMenu) this.setup.shownBuffer = this.bufferMenu.value;
      void this.present();
    });
    for (const button of root.querySelectorAll<HTMLButtonElement>("[name=page]")) {
      button.addEventListener("click", () => this.turnPage(Number(button.value)));
    }
    for (const button of root.querySelectorAll<HTMLButtonElement>("[name=save]")) {
      button.addEventListener("click", () => this.save(button.value).catch(onError));
    }
  }

  use(setup: Setup): void {
    this.setup = setup;
    this.first.value = "0";
    const form = FORMS.find((each) => each === setup.shownAs) ?? "table";
    find<HTMLInputElement>(this.root, `[name=form][value=${form}]`).checked = true;
  }

  /** Offers no buffer, and shows a text instead. */
  clear(text: string): void {
    this.buffers = undefined;
    this.bufferMenu.replaceChildren();
    this.momentMenu.replaceChildren();
    this.showText(text);
  }

  /** Offers the buffers and the steps of a run, with its last step chosen. */
  offer(buffers: HeldBuffers, plan: Plan): void {
    this.buffers = buffers;
    const names = buffers.plans.map(({ name }) => name);
    const used = plan.buffers.map(({ name }) => name);
    const wanted = [this.setup?.shownBuffer, lastWritten(plan), ...used].find((name) => name && used.includes(name));
    this.bufferMenu.replaceChildren(...names.map((name) => new Option(name, name, false, name === wanted)));
    this.momentMenu.replaceChildren(
      new Option(plan.rounds > 1 ? "before the last round" : "before the run", "0"),
      ...plan.steps.map(({ number }) => new Option(`after step ${number}`, String(number), false, true)),
    );
  }

  showText(text: string): void {
    this.requests++;
    this.display(element("p", { className: "empty" }, text), "");
  }

  /** Shows the chosen buffer. Those that have been reset are no longer offered. */
  async present(): Promise<void> {
    if (!this.buffers) return;
    const names = this.buffers.plans.map(({ name }) => name);
    for (const option of [...this.bufferMenu.options]) if (!names.includes(option.value)) option.remove();
    const plan = this.chosenBuffer();
    this.showText(plan ? "Reading…" : "There is no buffer to show.");
    if (!plan) return;
    const request = this.requests;
    const form = chosen(this.root, "form");
    try {
      const [node, note] = await this.render(plan, form);
      if (request === this.requests) this.display(node, note, form);
    } catch (error) {
      if (request !== this.requests) return;
      this.showText("");
      this.onError(error);
    }
  }

  private chosenBuffer(): BufferPlan | undefined {
    return this.buffers?.plans.find(({ name }) => name === this.bufferMenu.value);
  }

  private read({ name, size }: BufferPlan, first = 0, count = product(size)): Promise<Uint8Array> {
    return (this.buffers as HeldBuffers).read(name, Number(this.momentMenu.value), first, count);
  }

  private firstIndex({ size }: BufferPlan): number {
    return Math.max(0, Math.min(Math.floor(this.first.valueAsNumber || 0), product(size) - 1));
  }

  private async render(plan: BufferPlan, form: string): Promise<[node: Element, note: string]> {
    const length = product(plan.size);
    if (form === "plot") {
      const { plot, note } = makePlot(await this.read(plan), plan.element);
      return [plot, note];
    }
    if (form === "image") {
      const { canvas, note } = makePicture(await this.read(plan), plan);
      return [canvas, note];
    }
    const first = this.firstIndex(plan);
    const table = makeTable(
      await this.read(plan, first, Math.min(length - first, pageLength(plan.element))),
      plan.element,
      first,
    );
    return [element("section", { className: "table", ariaLabel: "The values" }, table), `of ${formatCount(length)}`];
  }

  private display(node: Element, extent: string, form?: string): void {
    this.stage.replaceChildren(node);
    show(this.root, { extent });
    const hasBuffer = this.chosenBuffer() !== undefined;
    find<HTMLFieldSetElement>(this.root, ".downloads").disabled = !form;
    find(this.root, ".pager").hidden = !hasBuffer || chosen(this.root, "form") !== "table";
    this.bufferMenu.disabled = this.momentMenu.disabled = !hasBuffer;
  }

  private turnPage(direction: number): void {
    const plan = this.chosenBuffer();
    if (!plan) return;
    const first = Math.max(0, this.firstIndex(plan) + direction * pageLength(plan.element));
    if (first < product(plan.size)) this.first.valueAsNumber = first;
    void this.present();
  }

  private async save(format: string): Promise<void> {
    const plan = this.chosenBuffer();
    if (!plan) return;
    const name = `${plan.name}.${format}`;
    const bytes = await this.read(plan);
    if (format === "png") makePicture(bytes, plan).canvas.toBlob((blob) => blob && download(name, blob));
    else
      download(name, format === "csv" ? formatCsv(bytes, plan.element, plan.name) : (bytes as Uint8Array<ArrayBuffer>));
  }
}
