// Small helpers for the page. Text from users only ever goes in as text nodes.

/** The element that a view's own markup is known to hold. */
export function find<T extends Element = HTMLElement>(root: ParentNode, selector: string): T {
  const found = root.querySelector<T>(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return found;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Fills the elements marked `data-show="NAME"`. */
export function show(root: ParentNode, texts: Record<string, string>): void {
  for (const [name, text] of Object.entries(texts)) find(root, `[data-show="${name}"]`).textContent = text;
}

/** The outcome of a comparison with the CPU. */
export interface Verdict {
  readonly matches: boolean;
  readonly detail: string;
}

/** With no verdict, says that a check is under way. */
export function showVerdict(root: ParentNode, verdict?: Verdict): void {
  const output = find(root, ".verdict");
  output.dataset.state = verdict ? (verdict.matches ? "match" : "mismatch") : "pending";
  if (!verdict) output.textContent = "Running…";
  else {
    const outcome = `${verdict.matches ? "Matches" : "Differs from"} the CPU: `;
    output.replaceChildren(outcome, element("small", {}, verdict.detail));
  }
}

export const chosen = (root: ParentNode, name: string): string =>
  find<HTMLInputElement>(root, `[name="${name}"]:checked`).value;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function showFailure(root: Element, error: unknown): void {
  root.querySelector(".notice.failure")?.remove();
  root.prepend(element("p", { className: "notice failure", role: "alert" }, messageOf(error)));
}

/** Wraps a task so that runs never overlap. Calls made during a run lead to one more run after it. */
export function oneAtATime(root: Element, task: () => Promise<void>): () => Promise<void> {
  let [running, wanted] = [false, false];
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await task().catch((error) => showFailure(root, error));
    }
    running = false;
  };
}
