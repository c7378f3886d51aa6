// The list of buffers: for each, its size, what it starts as, and whether it is on the GPU.

import { element, find } from "../../ui/dom.js";
import { formatBytes } from "../../ui/format.js";
import { SCALARS } from "../data/elements.js";
import { fileNameOf } from "../data/files.js";
import { CHANNEL_ORDERS, CHANNEL_TYPES } from "../data/pictures.js";
import { formatSizes, product } from "../data/sizes.js";
import type { HeldBuffers } from "../run/held-buffers.js";
import type { BufferPlan, Plan } from "../run/plan.js";
import { PLAIN_SCALARS, targetOf } from "../run/plan-buffers.js";
import { button, labelled, menu, Rows, textBox, typedName } from "./controls.js";

interface Item {
  /** As it is on the GPU, if the next run will keep it, and otherwise as that run will make it. */
  readonly plan: BufferPlan;
  readonly state:
    | "on the GPU"
    | "on the GPU, though no step uses it"
    | "changed, so the next run makes it again"
    | "made by the next run";
}

export interface BufferActions {
  edited(): void;
  reset(name: string): void;
  useFile(buffer: BufferPlan, file: File): void;
}

function typeMenus({ name, setup, image, parameter }: BufferPlan): HTMLElement[] {
  if (image) {
    const order = menu(setup, "order", `${name} channels`, CHANNEL_ORDERS);
    const types = image.order === "BGRA" ? [image.type] : Object.keys(CHANNEL_TYPES);
    const type = Object.assign(menu(setup, "type", `${name} channel type`, types), { value: image.type });
    return [labelled("Channels", order), labelled("Channel type", type, "wide")];
  }
  const scalars = PLAIN_SCALARS.map((scalar) => SCALARS[scalar].name);
  return targetOf(parameter) ? [] : [labelled("Holds", menu(setup, "type", `${name} type`, scalars))];
}

export class BuffersPanel {
  private readonly rows: Rows<Item>;

  constructor(
    private readonly root: HTMLElement,
    private readonly actions: BufferActions,
  ) {
    this.rows = new Rows<Item>(
      find(root, "[data-buffers]"),
      ({ plan }) => [plan.setup, plan.setup.file, plan.element.name, plan.parameter.type],
      ({ plan }) => this.makeRow(plan),
    );
  }

  /** Lists the plan's buffers, and then those that only earlier runs have used. */
  show({ buffers }: Plan, held: HeldBuffers | undefined): void {
    const made = held?.plans ?? [];
    const planned = buffers.map((plan): Item => {
      const old = made.find(({ name }) => name === plan.name);
      if (old && held?.keeps(plan)) return { plan: { ...plan, size: old.size }, state: "on the GPU" };
      return { plan, state: old ? "changed, so the next run makes it again" : "made by the next run" };
    });
    const unused = made.filter(({ name }) => !buffers.some((plan) => plan.name === name));
    const items = [...planned, ...unused.map((plan): Item => ({ plan, state: "on the GPU, though no step uses it" }))];
    this.rows.show(items);
    find(this.root, "#buffer-names").replaceChildren(...items.map(({ plan }) => new Option(plan.name)));
  }

  private fileChip({ name, setup }: BufferPlan, file: string): HTMLElement {
    const remove = button("×", `Remove the file from ${name}`, () => {
      setup.file = undefined;
      this.actions.edited();
    });
    return element("div", { className: "chip wide" }, element("code", {}, fileNameOf(file)), remove);
  }

  private makeRow(plan: BufferPlan): { node: HTMLElement; update(item: Item): void } {
    const { name, setup, image, parameter } = plan;
    const picker = element("input", { type: "file", hidden: true, ariaLabel: `${name} file` });
    picker.addEventListener("change", () => {
      for (const file of picker.files ?? []) this.actions.useFile(plan, file);
      picker.value = "";
    });
    const status = element("small", {});
    const reset = button("Reset", `Reset ${name}`, () => this.actions.reset(name));
    const choose = button("File", `Choose a file for ${name}`, () => picker.click());
    const title = typedName(name, image ? parameter.type : plan.element.name);
    const size = textBox(setup, "size", `${name} size`);
    const contents = textBox(setup, "contents", `${name} starts as`);
    const start = setup.file ? this.fileChip(plan, setup.file) : labelled("Starts as", contents, "wide");
    const node = element(
      "li",
      {},
      element("div", { className: "heading" }, element("p", {}, title, status), choose, reset, picker),
      element("div", { className: "fields" }, labelled("Size", size), start, ...typeMenus(plan)),
    );
    node.dataset.buffer = name;
    return {
      node,
      update({ plan, state }) {
        find(node, ".fields").hidden = state === "on the GPU, though no step uses it";
        size.value = setup.size ?? "";
        size.placeholder = formatSizes(plan.size);
        contents.placeholder = plan.expression ? "a test pattern" : "zeros";
        status.textContent = `${formatBytes(product(plan.size) * plan.element.size)}, ${state}`;
        reset.disabled = state === "made by the next run";
      },
    };
  }
}
