// Controls that edit one text of a setup. Their `input` events bubble up to the playground, which saves and plans again.

import { element } from "../../ui/dom.js";

type Texts<Key extends string> = { [key in Key]?: string };

export function textBox<Key extends string>(setup: Texts<NoInfer<Key>>, key: Key, label: string): HTMLInputElement {
  const box = element("input", { type: "text", ariaLabel: label, value: setup[key] ?? "" });
  box.addEventListener("input", () => (setup[key] = box.value));
  return box;
}

export function menu<Key extends string>(
  setup: Texts<NoInfer<Key>>,
  key: Key,
  label: string,
  choices: Iterable<string>,
): HTMLSelectElement {
  const options = Array.from(choices, (choice) => new Option(choice, choice, false, choice === setup[key]));
  const select = element("select", { ariaLabel: label }, ...options);
  select.addEventListener("input", () => (setup[key] = select.value));
  return select;
}

export function button(text: string, label: string, action: () => void): HTMLButtonElement {
  return element(
    "button",
    { type: "button", className: "small", ariaLabel: label, title: label, onclick: action },
    text,
  );
}

/** A control under its title. */
export const labelled = (title: Node | string, control: HTMLElement, className = ""): HTMLElement =>
  element("label", { className }, element("span", {}, title), control);

export const typedName = (name: string, type: string): HTMLElement =>
  element("code", {}, name, " ", element("small", {}, type));

/** A list whose rows are made again only when their shape changes, so that typing never loses the focus. */
export class Rows<Item> {
  private rows: { readonly shape: readonly unknown[]; readonly node: HTMLElement; update(item: Item): void }[] = [];

  constructor(
    private readonly list: HTMLElement,
    private readonly shapeOf: (item: Item) => readonly unknown[],
    private readonly make: (item: Item) => { node: HTMLElement; update(item: Item): void },
  ) {}

  show(items: readonly Item[]): void {
    const focused = this.list.contains(document.activeElement) && document.activeElement?.ariaLabel;
    this.rows = items.map((item) => {
      const shape = this.shapeOf(item);
      const kept = this.rows.find((row) => row.shape.every((part, at) => part === shape[at]));
      const row = kept ?? { shape, ...this.make(item) };
      row.update(item);
      return row;
    });
    const nodes = this.rows.map(({ node }) => node);
    for (const child of [...this.list.children]) if (!nodes.includes(child as HTMLElement)) child.remove();
    for (const [at, node] of nodes.entries()) {
      if (this.list.children[at] !== node) this.list.insertBefore(node, this.list.children[at]);
    }
    if (focused && !this.list.contains(document.activeElement)) {
      this.list.querySelector<HTMLElement>(`[aria-label="${CSS.escape(focused)}"]`)?.focus();
    }
  }
}
