// The launch form. It remembers what was typed while the kernel's signature changes under it.

import type { KernelDescription } from "cleat/compiler";
import { find } from "../ui/dom.js";
import { argumentRow, holdsOutput, type Setup } from "./controls.js";

const DEFAULTS = { global: "256", local: "", options: "", display: "table" };

export class LaunchForm {
  private setup: Setup = new Map();
  private signature = "";
  private readonly form: HTMLFormElement;

  constructor(root: HTMLElement) {
    this.form = find(root, "form");
    root.addEventListener("input", ({ target }) => {
      const { form, name, value } = target as HTMLInputElement;
      if (form === this.form) this.setup.set(name, value);
    });
  }

  get data(): FormData {
    return new FormData(this.form);
  }

  /** The text of a control. */
  get(name: string): string {
    return this.control(name).value;
  }

  load(setup: Setup): void {
    this.setup = setup;
    this.signature = "";
    for (const [name, otherwise] of Object.entries(DEFAULTS)) this.control(name).value = setup.get(name) ?? otherwise;
  }

  /** Offers these kernels, shows the chosen one's arguments, and returns it. */
  offer(kernels: readonly KernelDescription[]): KernelDescription | undefined {
    this.fillMenu("kernel", kernels, kernels[0]);
    const kernel = kernels.find(({ name }) => name === this.get("kernel"));
    const args = kernel?.args ?? [];
    if (JSON.stringify(args) !== this.signature) {
      this.signature = JSON.stringify(args);
      find(this.form, "[data-arguments]").replaceChildren(...args.map((arg) => argumentRow(arg, this.setup)));
      const outputs = args.filter(holdsOutput);
      this.fillMenu(
        "output",
        outputs,
        outputs.findLast(({ readOnly }) => !readOnly),
      );
    }
    return kernel;
  }

  private control(name: string): HTMLInputElement | HTMLSelectElement {
    return this.form.elements.namedItem(name) as HTMLInputElement | HTMLSelectElement;
  }

  private fillMenu(menu: string, items: readonly { name: string }[], otherwise?: { name: string }): void {
    const selected = items.find(({ name }) => name === this.setup.get(menu)) ?? otherwise;
    this.control(menu).replaceChildren(
      ...items.map((item) => new Option(item.name, item.name, false, item === selected)),
    );
  }
}
