// Takes the files that are dropped on the view or picked with its button, each as what it is: source, header or data.

import { find, messageOf } from "../ui/dom.js";
import { isPicture, readText } from "./data/files.js";
import type { Playground } from "./playground.js";
import { type Project, toProject } from "./project/project.js";
import type { BufferPlan } from "./run/plan.js";

/** The browser's storage has room for about five times this. */
const MOST_SOURCE_BYTES = 1_000_000;

async function roleOf(file: File): Promise<"source" | "header" | "data"> {
  if (/\.(h|clh|hpp|inc)$/i.test(file.name)) return "header";
  if (/\.(cl|ocl|opencl|c)$/i.test(file.name)) return "source";
  return /\.txt$/i.test(file.name) && /kernel\b.*\(/s.test(await readText(file.slice(0, 1e5))) ? "source" : "data";
}

function readSource(file: File): Promise<string> {
  if (file.size <= MOST_SOURCE_BYTES) return readText(file);
  throw new Error(`${file.name} is over ${MOST_SOURCE_BYTES / 1e6} MB, which is too large for the editor.`);
}

/** The buffer that the file was dropped on or is named after, or else the first input that suits it. */
function bufferFor(file: File, buffers: readonly BufferPlan[], droppedOn?: string): BufferPlan | undefined {
  const named = buffers.find(({ name }) => name === (droppedOn ?? file.name.replace(/\.\w+$/, "")));
  const suitable = buffers.filter(({ image }) => Boolean(image) === isPicture(file));
  const choices = suitable.length > 0 ? suitable : buffers;
  return named ?? choices.find(({ parameter }) => parameter.readOnly) ?? choices[0];
}

export function acceptFiles(root: HTMLElement, playground: Playground, openProject: (project: Project) => void): void {
  async function take(files: readonly File[], droppedOn?: string): Promise<void> {
    const roles = await Promise.all(files.map(roleOf));
    const withRole = (role: string): File[] => files.filter((_, at) => roles[at] === role);
    for (const file of withRole("source")) openProject(toProject({ title: file.name, source: await readSource(file) }));
    for (const file of withRole("header")) playground.addHeader(file.name, await readSource(file));
    const notes: string[] = [];
    let free = playground.plannedBuffers;
    for (const file of withRole("data")) {
      const buffer = bufferFor(file, free, droppedOn);
      if (!buffer) throw new Error(`The program has no buffer to take ${file.name}.`);
      await playground.useFile(buffer, file);
      free = free.filter((each) => each !== buffer);
      notes.push(`${buffer.name} now starts as ${file.name}.`);
    }
    playground.say(notes.join(" "));
  }
  const open = (files: FileList | null | undefined, droppedOn?: string): Promise<void> =>
    take([...(files ?? [])], droppedOn).catch((error) => playground.say(messageOf(error)));

  const picker = find<HTMLInputElement>(root, ".toolbar [type=file]");
  const { classList } = find(root, ".workshop");
  find(root, "[name=open]").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    void open(picker.files);
    picker.value = "";
  });
  root.addEventListener("dragleave", () => classList.remove("dropping"));
  root.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("dropping");
  });
  root.addEventListener("drop", (event) => {
    classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void open(
      event.dataTransfer.files,
      (event.target as Element).closest<HTMLElement>("[data-buffer]")?.dataset.buffer,
    );
  });
}
