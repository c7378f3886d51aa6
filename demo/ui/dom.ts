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
  if (output.closest("[data-failed]")) return;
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

const FOR_VISITORS: ReadonlyMap<unknown, string> = new Map([
  ["CL_DEVICE_NOT_AVAILABLE", "The GPU stopped working, and its buffers were lost."],
  ["CL_MEM_OBJECT_ALLOCATION_FAILURE", "The GPU has run out of memory. Closing other tabs may help."],
]);

/** The library's advice on these failures is for programmers, so the page has its own words for them. */
export const visitorMessage = (error: unknown): string => FOR_VISITORS.get(Object(error).code) ?? messageOf(error);

/** Ends a view with its first failure, and offers to start it again. */
export function showFailure(root: HTMLElement, error: unknown): void {
  if ("failed" in root.dataset) return;
  for (const verdict of root.querySelectorAll<HTMLElement>(".verdict")) {
    verdict.textContent = "Stopped";
    verdict.dataset.state = "pending";
  }
  root.dataset.failed = "";
  for (const part of root.querySelectorAll<HTMLElement>(".bench")) part.inert = true;
  const retry = element(
    "button",
    { type: "button", onclick: () => root.dispatchEvent(new Event("restart")) },
    "Try again",
  );
  root.prepend(element("p", { className: "notice failure", role: "alert" }, visitorMessage(error), retry));
}

/** Resolves once the visitor is on this view. */
export async function whenShown(root: HTMLElement): Promise<void> {
  while (root.hidden) await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
}

/** Until the button loses the focus it says that `text` was copied, or else where to find it. */
export async function copyText(button: HTMLElement, text: string, otherwise: string): Promise<void> {
  button.dataset.label ??= button.textContent ?? "";
  button.addEventListener("blur", () => button.replaceChildren(button.dataset.label as string), { once: true });
  button.textContent = otherwise;
  await navigator.clipboard?.writeText(text).then(
    () => (button.textContent = "Copied"),
    () => {},
  );
}

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Wraps a task so that runs never overlap. Calls made during a run lead to one more run after it. */
export function oneAtATime(root: HTMLElement, task: () => Promise<void>): () => Promise<void> {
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
