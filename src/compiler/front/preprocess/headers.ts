// Finds the file that an `#include` names.

export interface HeaderSettings {
  readonly headers?: Readonly<Record<string, string>>;
  readonly headerAdvice?: string;
  /** Found by name, when no folder has such a file. */
  readonly suppliedHeaders?: ReadonlyMap<string, string>;
  /** Asked for each path that `headers` lacks. */
  readHeader?(path: string): string | undefined;
}

export interface Header {
  readonly path: string;
  readonly text: string;
}

export class HeaderFinder {
  /** By normalised path. Holds what `readHeader` answered too, so that it is asked once. */
  private readonly texts = new Map<string, string | undefined>();

  constructor(
    private readonly settings: HeaderSettings,
    private readonly includePaths: readonly string[],
  ) {
    for (const [path, text] of Object.entries(settings.headers ?? {})) this.texts.set(normalisePath(path), text);
  }

  /** Looks beside the including file (last, for `<name>`), in each `-I` folder, and then under the name itself. */
  find(name: string, angled: boolean, includer: string): Header | undefined {
    const beside = `${includer}/..`;
    const folders = angled ? [...this.includePaths, ".", beside] : [beside, ...this.includePaths, "."];
    for (const folder of /^([/\\]|[a-z]:)/i.test(name) ? [""] : folders) {
      const path = normalisePath(folder ? `${folder}/${name}` : name);
      if (!this.texts.has(path)) this.texts.set(path, this.settings.readHeader?.(path));
      const text = this.texts.get(path);
      if (text !== undefined) return { path, text };
    }
    const text = this.settings.suppliedHeaders?.get(name);
    return text === undefined ? undefined : { path: `<cleat>/${name}`, text };
  }
}

export function normalisePath(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return (/^[/\\]/.test(path) ? "/" : "") + parts.join("/");
}
