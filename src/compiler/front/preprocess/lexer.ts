// Splits one file into preprocessing tokens. Line splices and trigraphs are rewritten first, and a list of those
// edits maps each token back to its place in the original text.

import type { Reporter } from "../diagnostics.js";
import type { Source, Token, TokenKind } from "../token.js";

const SPLICE_OR_TRIGRAPH = /(?:\\|\?\?\/)[ \t]*(?:\r\n?|\n)|\?\?[=(/)'<!>-]/g;
const TRIGRAPH_ENDS = "=(/)'<!>-";
const TRIGRAPH_MEANINGS = "#[\\]^{|}~";
const PUNCTUATOR = /\.\.\.|%:%:|<<=?|>>=?|->|\+\+|--|&&|\|\||##|<[:%]|[:%]>|%:|[-+*/%&|^<>=!]=?|[.#:?~]/y;
const DIGRAPHS: Record<string, string> = { "<:": "[", ":>": "]", "<%": "{", "%>": "}", "%:": "#", "%:%:": "##" };

const LINE_FEED = 10;
const RETURN = 13;
const QUOTE = 34;
const APOSTROPHE = 39;
const STAR = 42;
const DOT = 46;
const SLASH = 47;
const BACKSLASH = 92;

const isDigit = (c: number): boolean => c >= 48 && c <= 57;
const isLetter = (c: number): boolean => (c >= 97 && c <= 122) || (c >= 65 && c <= 90) || c === 95 || c === 36;
const isNewline = (c: number): boolean => c === LINE_FEED || c === RETURN;

/** NUL, the DOS end-of-file mark and a byte-order mark count as white space. */
function isBlank(c: number): boolean {
  if (c < 128) return c === 32 || c === 9 || c === 11 || c === 12 || c === 0 || c === 26;
  return /\s/.test(String.fromCharCode(c));
}

export class Lexer {
  /** Whether the last token was the first on its line. */
  startedLine = false;
  /** The present line's number. `#line` may set it. */
  line = 1;
  private readonly text: string;
  private position = 0;
  private atLineStart = true;
  private spaced = false;
  /** Where the line starts in the original text. */
  private lineOffset = 0;
  /** Two numbers for each edit: its end in the rewritten text, and the characters removed, negated for a trigraph. */
  private readonly edits: number[] = [];
  private editIndex = 0;
  private removed = 0;

  constructor(
    readonly source: Source,
    public file: string,
    private readonly reporter?: Reporter,
  ) {
    let removed = 0;
    this.text = source.text.replace(SPLICE_OR_TRIGRAPH, (match: string, offset: number) => {
      const replacement = /[\r\n]$/.test(match) ? "" : TRIGRAPH_MEANINGS[TRIGRAPH_ENDS.indexOf(match[2])];
      this.edits.push(offset - removed + replacement.length, replacement ? -2 : match.length);
      removed += match.length - replacement.length;
      return replacement;
    });
    if (this.text.startsWith("\uFEFF")) this.lineOffset = 1;
  }

  next(): Token {
    this.skipSpace(true);
    return this.scan();
  }

  /** Gives nothing at the end of the line, which it does not pass. */
  nextInLine(): Token | undefined {
    this.skipSpace(false);
    if (this.position < this.text.length && !isNewline(this.text.charCodeAt(this.position))) return this.scan();
    this.passEdits(this.position);
    return undefined;
  }

  private skipSpace(passLines: boolean): void {
    const { text } = this;
    while (this.position < text.length) {
      const c = text.charCodeAt(this.position);
      if (isBlank(c)) this.position++;
      else if (isNewline(c)) {
        if (!passLines) return;
        this.passNewline();
        this.atLineStart = true;
      } else if (c === SLASH && text.charCodeAt(this.position + 1) === SLASH) {
        while (this.position < text.length && !isNewline(text.charCodeAt(this.position))) this.position++;
      } else if (c === SLASH && text.charCodeAt(this.position + 1) === STAR) this.skipBlockComment();
      else return;
      this.spaced = true;
    }
  }

  private skipBlockComment(): void {
    const close = this.text.indexOf("*/", this.position + 2);
    if (close < 0) this.reporter?.fatal(this.make("other", "/*", this.position), "unterminated /* comment");
    const end = close < 0 ? this.text.length : close + 2;
    while (this.position < end) {
      if (isNewline(this.text.charCodeAt(this.position))) this.passNewline();
      else this.position++;
    }
  }

  private passNewline(): void {
    this.passEdits(this.position);
    this.position += this.text.startsWith("\r\n", this.position) ? 2 : 1;
    this.line++;
    this.lineOffset = this.position + this.removed;
  }

  private passEdits(position: number): void {
    const { edits } = this;
    for (; this.editIndex < edits.length && edits[this.editIndex] <= position; this.editIndex += 2) {
      const removed = edits[this.editIndex + 1];
      this.removed += Math.abs(removed);
      if (removed < 0) continue;
      this.line++;
      this.lineOffset = edits[this.editIndex] + this.removed;
    }
  }

  private scan(): Token {
    const { text, position: start } = this;
    if (start >= text.length) return this.take("end", start);
    const c = text.charCodeAt(start);
    if (isDigit(c) || (c === DOT && isDigit(text.charCodeAt(start + 1)))) return this.scanNumber();
    if (c === QUOTE || c === APOSTROPHE) return this.scanQuoted(start);
    if (isLetter(c) || this.unicodeLetterLength(start) > 0) return this.scanIdentifier();
    if ("(),;[]{}".includes(text[start])) return this.take("punctuator", start + 1);
    PUNCTUATOR.lastIndex = start;
    if (!PUNCTUATOR.test(text)) return this.take("other", start + ((text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1));
    const end = PUNCTUATOR.lastIndex;
    return this.take("punctuator", end, end > start + 1 ? DIGRAPHS[text.slice(start, end)] : undefined);
  }

  private scanIdentifier(): Token {
    const { text, position: start } = this;
    let end = start;
    let plain = true;
    for (;;) {
      const c = text.charCodeAt(end);
      if (isLetter(c) || isDigit(c)) {
        end++;
        continue;
      }
      if (end === start + 1 && text[start] === "L" && (c === QUOTE || c === APOSTROPHE)) return this.scanQuoted(end);
      const length = this.unicodeLetterLength(end);
      if (length === 0) break;
      end += length;
      plain = false;
    }
    return this.take("identifier", end, plain ? undefined : decodeUniversalNames(text.slice(start, end)));
  }

  /** The length of a letter outside ASCII, written as itself or as `\u00e9`, or 0 if there is none. */
  private unicodeLetterLength(at: number): number {
    const c = this.text.charCodeAt(at);
    if (!(c > 127 || c === BACKSLASH)) return 0;
    const written = /^(?:\\u[\da-fA-F]{4}|\\U000[\da-fA-F]{5}|[^\\])/u.exec(this.text.slice(at, at + 10))?.[0] ?? "";
    return /^(?!\w)\p{ID_Continue}$/u.test(decodeUniversalNames(written)) ? written.length : 0;
  }

  private scanNumber(): Token {
    const { text } = this;
    let end = this.position + 1;
    for (; ; end++) {
      const c = text.charCodeAt(end);
      if (isDigit(c) || isLetter(c) || c === DOT) continue;
      if (!((text[end] === "+" || text[end] === "-") && "eEpP".includes(text[end - 1]))) break;
    }
    return this.take("number", end);
  }

  private scanQuoted(open: number): Token {
    const { text } = this;
    const quote = text.charCodeAt(open);
    let end = open + 1;
    for (let escaped = false; end < text.length && !isNewline(text.charCodeAt(end)); ) {
      const c = text.charCodeAt(end++);
      if (c === quote && !escaped) return this.take(quote === QUOTE ? "string" : "character", end);
      escaped = c === BACKSLASH && !escaped;
    }
    return this.take("other", end);
  }

  private take(kind: TokenKind, end: number, text = this.text.slice(this.position, end)): Token {
    const token = this.make(kind, text, this.position);
    this.position = end;
    this.startedLine = this.atLineStart;
    this.atLineStart = this.spaced = false;
    return token;
  }

  private make(kind: TokenKind, text: string, position: number): Token {
    this.passEdits(position);
    const { file, line, source, spaced } = this;
    const offset = position + this.removed;
    const column = Math.max(1, offset - this.lineOffset + 1);
    return { kind, text, file, line, column, source, offset, expansion: undefined, spaced, frozen: false };
  }
}

function decodeUniversalNames(text: string): string {
  return text.replace(/\\u.{4}|\\U.{8}/g, (name) => String.fromCodePoint(Number.parseInt(name.slice(2), 16)));
}

/** The file of tokens that no program wrote, such as those of a predefined macro. */
export const BUILT_IN_FILE = "<built-in>";

/** Every token of a text that has no directives, the `end` token included. */
export function lex(text: string): Token[] {
  const lexer = new Lexer({ text }, BUILT_IN_FILE);
  const tokens = [lexer.next()];
  while (tokens[tokens.length - 1].kind !== "end") tokens.push(lexer.next());
  return tokens;
}
