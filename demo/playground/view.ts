// The playground's toolbar, and the choice of project: an example, a link, a file or one that the user has edited.

import { copyText, element, find } from "../ui/dom.js";
import { acceptFiles } from "./opening.js";
import { Playground } from "./playground.js";
import { Draft, type SavedDraft, savedDrafts } from "./project/drafts.js";
import { EXAMPLE_TITLES, exampleProject } from "./project/examples.js";
import { fromQuery, toQuery } from "./project/links.js";
import { fileKeysOf } from "./project/project.js";

export { default as markup } from "./view.html?raw";

const SAVED_AT = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", hour: "numeric", minute: "numeric" });

function draftOption({ key, savedAt, project }: SavedDraft): HTMLOptionElement {
  const kernels = [...new Set(project.setups[0].steps.map(({ kernel }) => kernel))].slice(0, 2);
  return new Option(`${kernels.join(", ") || project.title} (${SAVED_AT.format(savedAt || 0)})`, key);
}

class Projects {
  readonly playground: Playground;
  private readonly menu: HTMLSelectElement;

  constructor(private readonly root: HTMLElement) {
    this.playground = new Playground(root, () => this.rememberChoice());
    this.menu = find(root, "[name=program]");
    this.menu.addEventListener("change", () => (this.mayLeave() ? this.choose(this.menu.value) : this.listChoices()));
    find(root, "[name=delete]").addEventListener("click", () => this.deleteDraft());
    this.dropUnusedFiles();
  }

  /** Asks the user, if opening another project would lose edits. */
  mayLeave(): boolean {
    return !this.playground.draft.isUnsaved || confirm("Your edits could not be saved. Leave them?");
  }

  open(draft: Draft): void {
    this.playground.open(draft);
    this.rememberChoice();
  }

  /** Takes an example's title or a draft's key. Only examples run by themselves, since they are known to end. */
  async choose(choice: string): Promise<void> {
    const saved = savedDrafts().find(({ key }) => key === choice);
    if (saved) return this.open(new Draft(saved.project, saved.key));
    this.open(new Draft(exampleProject(EXAMPLE_TITLES.includes(choice) ? choice : EXAMPLE_TITLES[0])));
    await this.playground.run();
  }

  /** Opens the link in the address, unless this page made that link from a draft which it still has. */
  openLink(): boolean {
    const [, query] = /^#playground\?(.*)/.exec(location.hash) ?? [];
    if (!query || savedDrafts().some(({ key }) => key === history.state?.choice)) return false;
    if (!this.mayLeave()) return false;
    const { project, damaged } = fromQuery(query);
    this.playground.open(new Draft(project));
    this.listChoices();
    const damage = damaged ? " The link is damaged or cut short, so its steps and buffers are missing." : "";
    this.playground.say(`This program came from a link, so it has not run. Read it, then press Run.${damage}`);
    return true;
  }

  async copyLink(button: HTMLElement): Promise<void> {
    const { playground } = this;
    playground.save();
    const { key, isUnsaved } = playground.draft;
    history.replaceState({ choice: isUnsaved ? undefined : key }, "", `#playground?${toQuery(playground.project)}`);
    if (playground.plannedBuffers.some(({ setup }) => setup.file)) {
      playground.say("A link does not hold data files. Send those along with it.");
    }
    await copyText(button, location.href, "In the address bar");
  }

  private listChoices(): void {
    const { key, project } = this.playground.draft;
    const drafts = savedDrafts().map(draftOption);
    this.menu.replaceChildren(
      element("option", { value: "", hidden: true }, project.title),
      ...(drafts.length > 0 ? [element("optgroup", { label: "Your programs" }, ...drafts)] : []),
      element("optgroup", { label: "Examples" }, ...EXAMPLE_TITLES.map((title) => new Option(title))),
    );
    this.menu.value = key ?? EXAMPLE_TITLES.find((title) => title === project.title) ?? "";
    find(this.root, "[name=delete]").hidden = !key;
  }

  /** A reload then opens this project, and no longer a link that it has moved on from. */
  private rememberChoice(): void {
    this.listChoices();
    const choice = this.menu.value;
    const isKnown = history.state?.choice === choice && location.hash === "#playground";
    if (choice && !isKnown && !this.root.hidden) history.replaceState({ choice }, "", "#playground");
  }

  private dropUnusedFiles(): void {
    void this.playground.files.keepOnly(savedDrafts().flatMap(({ project }) => fileKeysOf(project)));
  }

  private deleteDraft(): void {
    if (!confirm("Delete this program from this browser?")) return;
    this.playground.draft.delete();
    this.dropUnusedFiles();
    void this.choose(EXAMPLE_TITLES[0]);
  }
}

export async function start(root: HTMLElement): Promise<void> {
  const projects = new Projects(root);
  const { playground } = projects;
  const share = find(root, "[name=share]");
  const output = find(root, ".output");

  acceptFiles(root, playground, (project) => {
    if (!projects.mayLeave()) return;
    projects.open(new Draft(project));
    playground.save();
  });
  addEventListener("hashchange", () => projects.openLink());
  share.addEventListener("click", () => projects.copyLink(share));
  function run(event: Event): void {
    event.preventDefault();
    void playground.run();
  }
  root.addEventListener("submit", run);
  root.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run(event));
  root.addEventListener("click", ({ target }) => {
    if ((target as Element).closest("[data-runs]")) output.scrollIntoView({ block: "nearest" });
  });
  addEventListener("beforeunload", (event) => playground.draft.isUnsaved && event.preventDefault());
  if (!projects.openLink()) await projects.choose(history.state?.choice ?? savedDrafts()[0]?.key);
}
