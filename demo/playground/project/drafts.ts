// Keeps each project that the user has edited in the browser's storage, under a key of its own.

import { withStorage } from "../../ui/storage.js";
import { type Project, toProject } from "./project.js";

const PREFIX = "cleat.draft.";

export interface SavedDraft {
  readonly key: string;
  readonly savedAt: number;
  readonly project: Project;
}

function read(key: string): SavedDraft[] {
  try {
    const { savedAt, project } = JSON.parse(localStorage[key]);
    return [{ key, savedAt: Number(savedAt), project: toProject(project) }];
  } catch {
    // One damaged entry must not hide the others.
    return [];
  }
}

/** The latest comes first. */
export function savedDrafts(): SavedDraft[] {
  const keys = withStorage((storage) => Object.keys(storage).filter((key) => key.startsWith(PREFIX))) ?? [];
  return keys.flatMap(read).sort((a, b) => b.savedAt - a.savedAt);
}

/** The open project's place in storage. An example or a link gets one when it is first edited. */
export class Draft {
  /** Whether the last save failed, because the storage is full or blocked. */
  isUnsaved = false;
  private stored: string | null;

  constructor(
    readonly project: Project,
    public key?: string,
  ) {
    this.stored = key ? localStorage.getItem(key) : null;
  }

  save(): void {
    this.isUnsaved = true;
    withStorage((storage) => {
      // If another tab has changed this draft meanwhile, both versions are kept.
      const isOwn = this.key && storage.getItem(this.key) === this.stored;
      const key = isOwn ? (this.key as string) : PREFIX + Math.random().toString(36).slice(2);
      const text = JSON.stringify({ savedAt: Date.now(), project: this.project });
      storage.setItem(key, text);
      this.key = key;
      this.stored = text;
      this.isUnsaved = false;
    });
  }

  delete(): void {
    if (this.key) localStorage.removeItem(this.key);
  }
}
