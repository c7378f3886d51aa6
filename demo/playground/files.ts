// Opens a source file that is dropped on the view or picked with its button.

import { find, showFailure } from "../ui/dom.js";

const MAX_FILE_BYTES = 4_000_000;

export function acceptFiles(root: HTMLElement, onSource: (source: string) => void): void {
  const picker = find<HTMLInputElement>(root, "[type=file]");
  const { classList } = find(root, ".workshop");
  async function open(file: File | undefined): Promise<void> {
    if (!file) return;
    if (file.size <= MAX_FILE_BYTES) onSource(await file.text());
    else showFailure(root, `${file.name} is over ${MAX_FILE_BYTES / 1e6} MB, which is too large for the editor.`);
  }
  find(root, "[name=open]").addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    await open(picker.files?.[0]);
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
    if (event.dataTransfer?.files.length) event.preventDefault();
    void open(event.dataTransfer?.files[0]);
  });
}
