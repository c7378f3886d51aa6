// Collects a build's errors, warnings and notes, and renders them as clang does.

import { BuildError, type Diagnostic } from "../errors.js";
import { LIMITS } from "../limits.js";
import type { Expansion, Location } from "./token.js";

/** What `-w` and `-Werror` select. */
export type WarningMode = "report" | "ignore" | "error";

/** Characters shown on each side of the caret in a long line. */
const EXCERPT_REACH = 100;
const MAX_MESSAGE_LENGTH = 1000;
const MAX_EXPANSION_NOTES = 6;
const MAX_INCLUDES_SHOWN = 10;

export class Reporter {
  readonly diagnostics: Diagnostic[] = [];
  /** The rendered text so far. */
  log = "";
  errorCount = 0;
  private warningCount = 0;
  private readonly seen = new Set<string>();
  /** Whether the last error or warning was dropped, so that its notes must be too. */
  private dropped = false;

  constructor(private readonly warningMode: WarningMode = "report") {}

  /** Records an error and returns, unless there are now too many. */
  error(at: Location, message: string): void {
    if (this.isRepeat(at, message)) return;
    if (this.errorCount === LIMITS.errors) this.fatal(at, "too many errors, stopping now");
    this.errorCount++;
    this.add("error", at, message);
  }

  /** Records an error and ends the build. */
  fatal(at: Location, message: string): never {
    this.errorCount++;
    this.add("error", at, message);
    throw this.toError();
  }

  warning(at: Location, message: string): void {
    if (this.warningMode === "error") this.error(at, `${message} [-Werror]`);
    else this.advise(at, message);
  }

  /** A warning that no other compiler gives, about a valid program. `-Werror` leaves it a warning. */
  advise(at: Location, message: string): void {
    if (this.warningMode === "ignore" || this.warningCount === LIMITS.warnings) this.dropped = true;
    else if (!this.isRepeat(at, message)) {
      this.warningCount++;
      this.add("warning", at, message);
    }
  }

  /** Adds to the last error or warning. */
  note(at: Location, message: string): void {
    if (!this.dropped) this.add("note", at, message);
  }

  throwIfFailed(): void {
    if (this.errorCount > 0) throw this.toError();
  }

  toError(): BuildError {
    const count = this.errorCount === 1 ? "1 error" : `${this.errorCount} errors`;
    return new BuildError(`${this.log}${count} generated.\n`, this.diagnostics);
  }

  private isRepeat(at: Location, message: string): boolean {
    const key = `${at.file}:${at.line}:${at.column}:${message}`;
    this.dropped = this.seen.has(key);
    this.seen.add(key);
    return this.dropped;
  }

  private add(severity: Diagnostic["severity"], at: Location, message: string): void {
    if (severity !== "note") this.log += includeChain(at);
    this.write(
      severity,
      at,
      message.length > MAX_MESSAGE_LENGTH ? `${message.slice(0, MAX_MESSAGE_LENGTH)}...` : message,
    );
    const chain: Expansion[] = [];
    for (let link = at.expansion; link; link = link.outer) chain.push(link);
    chain.reverse().splice(MAX_EXPANSION_NOTES / 2, chain.length - MAX_EXPANSION_NOTES);
    for (const { macro, spelling } of chain) this.write("note", spelling, `expanded from macro '${macro}'`);
  }

  private write(severity: Diagnostic["severity"], at: Location, message: string): void {
    const { file, line, column } = at;
    this.diagnostics.push({ severity, file, line, column, message });
    this.log += `${file}:${line}:${column}: ${severity}: ${message}\n${excerpt(at)}`;
  }
}

function includeChain(at: Location): string {
  const lines: string[] = [];
  for (let from = at.source?.includedFrom; from; from = from.source?.includedFrom) {
    lines.push(`In file included from ${from.file}:${from.line}:\n`);
  }
  return lines.slice(0, MAX_INCLUDES_SHOWN).reverse().join("");
}

/** The source line with a caret under it. Tabs are kept, so that the caret lines up at any tab width. */
function excerpt({ source, offset }: Location): string {
  if (!source || offset === undefined) return "";
  const before =
    source.text
      .slice(Math.max(0, offset - EXCERPT_REACH), offset)
      .split(/[\r\n\uFEFF]/)
      .at(-1) ?? "";
  const [after] = source.text.slice(offset, offset + EXCERPT_REACH).split(/[\r\n\0]/);
  return `${before}${after}\n${before.replace(/[^\t]/gu, " ")}^\n`;
}

/** Returns `; did you mean 'x'?` for the candidate nearest to a misspelt name, or nothing if none is near. */
export function suggestion(name: string, candidates: Iterable<string>): string {
  let best = "";
  // One edit more than the most that a slip of the fingers explains.
  let bound = name.length > 64 ? 0 : name.length > 7 ? 3 : name.length > 2 ? 2 : 1;
  for (const candidate of candidates) {
    if (candidate === name || Math.abs(candidate.length - name.length) >= bound) continue;
    const distance = editDistance(name.toLowerCase(), candidate.toLowerCase());
    if (distance < bound) [best, bound] = [candidate, distance];
  }
  return best && `; did you mean '${best}'?`;
}

/** Counts insertions, deletions, replacements and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  let older: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], older[j - 2] + 1);
    }
    [older, last] = [last, row];
  }
  return last[b.length];
}
