// The playground: translates as you type, and runs when asked.

import { BuildError, compile, type KernelDescription, type OfflineProgram } from "cleat/compiler";
import { createEditor, READ_ONLY, setText } from "../ui/code.js";
import { find, messageOf, oneAtATime, show } from "../ui/dom.js";
import { formatTime } from "../ui/format.js";
import { type Setup, wgslSettings } from "./controls.js";
import { Display } from "./display.js";
import { createSourceEditor, FILE_NAME, underline } from "./editor.js";
import { EXAMPLES } from "./examples.js";
import { acceptFiles } from "./files.js";
import { LaunchForm } from "./form.js";
import { type Run, Session } from "./session.js";

export { default as markup } from "./view.html?raw";

const TYPING_PAUSE = 200;

class Playground {
  private readonly form: LaunchForm;
  private readonly session = new Session();
  private readonly editor;
  private readonly wgsl;
  private display: Display | undefined;
  private lastRun: Run | undefined;
  private timer: number | undefined;
  private runWanted = false;
  private setup: Setup | undefined;
  /** Runs and displays take turns, since a run releases the buffers on display. */
  private readonly refresh: () => Promise<void>;

  constructor(private readonly root: HTMLElement) {
    this.form = new LaunchForm(root);
    this.editor = createSourceEditor(find(root, "[data-source]"), () => this.translateSoon());
    this.wgsl = createEditor(find(root, "[data-wgsl]"), "wgsl", "Generated WGSL", READ_ONLY);
    this.refresh = oneAtATime(root, () => this.runAndPresent());
    find(root, "form").addEventListener("input", () => this.translateSoon());
    find(root, ".output").addEventListener("change", this.refresh);
  }

  /** Shows a setup without running it. */
  load(setup: Setup): void {
    this.setup = setup;
    this.runWanted = false;
    this.lastRun = undefined;
    this.form.load(setup);
    setText(this.editor, setup.get("source") ?? "");
    this.editor.dispatch({ selection: { anchor: 0 }, scrollIntoView: true });
    for (const part of find(this.root, ".stage").children) (part as HTMLElement).hidden = !part.matches(".empty");
    this.log("run", "");
    show(this.root, { time: "" });
    this.translate();
  }

  run(): Promise<void> {
    find(this.root, "[data-shared]").hidden = true;
    this.runWanted = true;
    return this.refresh();
  }

  /** The part of a link after the question mark. */
  query(): string {
    const controls = [...this.form.data].filter(([, value]) => value).map(([name, value]) => [name, String(value)]);
    return String(new URLSearchParams([...controls, ["source", this.editor.state.doc.toString()]]));
  }

  private log(name: "build" | "run", text: string, failed = false): void {
    const log = find(this.root, `[data-log=${name}]`);
    log.textContent = text;
    log.classList.toggle("failed", failed);
  }

  private translateSoon(): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.translate(), TYPING_PAUSE);
  }

  private translate(): { program: OfflineProgram; kernel: KernelDescription } | undefined {
    clearTimeout(this.timer);
    const start = performance.now();
    let built: ReturnType<Playground["translate"]>;
    try {
      const program = compile(this.editor.state.doc.toString(), {
        fileName: FILE_NAME,
        options: this.form.get("options"),
      });
      underline(this.editor, program.warnings);
      const kernel = this.form.offer(program.kernels);
      if (!kernel) throw new Error("The source has no kernel.");
      built = { program, kernel };
      setText(this.wgsl, program.wgsl(kernel.name, wgslSettings(kernel, this.form.data)));
      this.log("build", program.buildLog);
      show(this.root, { translated: `translated in ${formatTime(performance.now() - start)}` });
    } catch (error) {
      if (error instanceof BuildError) underline(this.editor, error.diagnostics);
      this.log("build", messageOf(error), true);
      show(this.root, { translated: "out of date" });
    }
    return built;
  }

  private async runKernel(): Promise<void> {
    const { setup } = this;
    const built = this.translate();
    if (!built) throw new Error("Fix the errors in the source first.");
    show(this.root, { time: "Running…" });
    const run = await this.session.run(built.program.binary(), built.kernel, this.form.data);
    // Another file, link or example may have been opened meanwhile.
    if (this.setup !== setup) return;
    this.lastRun = run;
    this.log("run", run.printed);
  }

  private async present({ context, outputs, time }: Run): Promise<void> {
    if (this.display?.context !== context) this.display = new Display(context, find(this.root, ".stage"));
    const output = outputs.get(this.form.get("output"));
    if (output) await this.display.present(output, this.form.get("display"));
    show(this.root, { time });
  }

  private async runAndPresent(): Promise<void> {
    const { runWanted } = this;
    this.runWanted = false;
    try {
      if (runWanted) await this.runKernel();
      if (this.lastRun) await this.present(this.lastRun);
    } catch (error) {
      this.log("run", messageOf(error), true);
      show(this.root, { time: "" });
    }
  }
}

export async function start(root: HTMLElement): Promise<void> {
  const playground = new Playground(root);
  const menu = find<HTMLSelectElement>(root, "[name=example]");
  const share = find(root, "[name=share]");

  function open(setup: Setup, example: string, shared = false): void {
    menu.value = example;
    find(root, "[data-shared]").hidden = !shared;
    playground.load(setup);
  }
  function openExample(name: string): Promise<void> {
    open(new Map(Object.entries(EXAMPLES[name])), name);
    return playground.run();
  }
  function openLink(): boolean {
    const [, query] = /^#playground\?(.*)/.exec(location.hash) ?? [];
    if (query) open(new Map(new URLSearchParams(query)), "", true);
    return Boolean(query);
  }

  menu.append(...Object.keys(EXAMPLES).map((name) => new Option(name)));
  menu.addEventListener("change", () => openExample(menu.value));
  acceptFiles(root, (source) => open(new Map([["source", source]]), ""));
  addEventListener("hashchange", openLink);
  root.addEventListener("submit", (event) => {
    event.preventDefault();
    void playground.run();
  });
  root.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    void playground.run();
  });
  share.addEventListener("blur", () => (share.textContent = "Copy link"));
  share.addEventListener("click", async () => {
    history.replaceState(null, "", `#playground?${playground.query()}`);
    share.textContent = "In the address bar";
    await navigator.clipboard?.writeText(location.href).then(
      () => (share.textContent = "Link copied"),
      () => {},
    );
  });
  if (!openLink()) await openExample(Object.keys(EXAMPLES)[0]);
}
