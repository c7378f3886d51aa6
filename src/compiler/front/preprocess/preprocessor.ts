// C99's preprocessor. This file reads files and obeys their directives, and the expander pulls tokens from it.

import { LIMITS } from "../../limits.js";
import { type Reporter, suggestion } from "../diagnostics.js";
import type { BuildOptions } from "../options.js";
import { type Token, tokenAt } from "../token.js";
import { evaluateCondition } from "./condition.js";
import { checkLiteral, checkNotUtf16, NOT_UTF_8, UNDECODED } from "./encoding.js";
import { Expander } from "./expander.js";
import { type Header, HeaderFinder, type HeaderSettings, normalisePath } from "./headers.js";
import { BUILT_IN_FILE, Lexer, lex } from "./lexer.js";
import { isSameDefinition, parseMacro, textOf, unquote } from "./macros.js";
import { Pragmas } from "./pragmas.js";
import { predefinedMacro } from "./predefined.js";

interface PreprocessSettings extends HeaderSettings {
  readonly options?: BuildOptions;
  readonly fileName?: string;
  readonly subgroups?: boolean;
  /** Gives the whole `#define` line for a name that is otherwise no macro. */
  findMacro?(name: string): string | undefined;
  /** Answers `__has_builtin(name)` and its kin. */
  answerQuery?(query: string, name: string): boolean;
}

/** The last token has kind `end`. Errors that it can go on from are left in the reporter. */
export function preprocess(text: string, reporter: Reporter, settings: PreprocessSettings = {}): Token[] {
  return new Preprocessor(reporter, settings).run(text);
}

interface Conditional {
  readonly at: Token;
  /** Whether one of its branches has been chosen. */
  taken: boolean;
  sawElse: boolean;
}

interface OpenFile {
  readonly path: string;
  readonly lexer: Lexer;
  readonly conditionals: Conditional[];
  /** How many tokens and directives it has outside every conditional. */
  outerItems: number;
  /** The macro that its first directive tests with `#ifndef`. */
  guard?: string;
}

const DIRECTIVES = "define undef include if ifdef ifndef elif else endif line pragma error warning".split(" ");

class Preprocessor {
  private readonly expander: Expander;
  private readonly finder: HeaderFinder;
  private readonly pragmas: Pragmas;
  private readonly files: OpenFile[] = [];
  private file!: OpenFile;
  /** Files that need not be read again: always, or while a macro is defined. */
  private readonly guards = new Map<string, string | true>();
  private charactersRead = 0;
  private tokensRead = 0;
  private includeCount = 0;

  constructor(
    private readonly reporter: Reporter,
    private readonly settings: PreprocessSettings,
  ) {
    const { options, subgroups = false } = settings;
    this.finder = new HeaderFinder(settings, options?.includePaths ?? []);
    this.expander = new Expander(
      reporter,
      () => this.read(),
      (name) => predefinedMacro(name, options, subgroups) ?? settings.findMacro?.(name),
      settings.answerQuery,
    );
    this.pragmas = new Pragmas(reporter, this.expander, () => this.guards.set(this.file.path, true));
  }

  run(text: string): Token[] {
    this.open({ path: this.settings.fileName || "program.cl", text });
    const directives = this.settings.options?.directives;
    if (directives) this.open({ path: "<command line>", text: directives });
    const output: Token[] = [];
    for (;;) {
      const token = this.expander.next();
      if (token.text === "_Pragma") this.pragmaOperator(token);
      else if (token.kind === "other") this.reporter.error(token, describeStray(token.text));
      else output.push(token);
      if (token.kind === "string" || token.kind === "character") checkLiteral(token, this.reporter);
      if (token.kind === "end") return output;
      this.checkTokenCount(token, output.length);
    }
  }

  private open({ path, text }: Header, includedFrom?: Token): void {
    this.charactersRead += text.length;
    if (this.charactersRead > LIMITS.sourceLength) {
      const at = includedFrom ?? { file: path, line: 1, column: 1 };
      this.reporter.fatal(at, `the source and its headers are longer than ${LIMITS.sourceLength} characters`);
    }
    checkNotUtf16(text, path, this.reporter);
    const lexer = new Lexer({ text, includedFrom }, path, this.reporter);
    this.file = { path: normalisePath(path), lexer, conditionals: [], outerItems: 0 };
    this.files.push(this.file);
  }

  /** Ends the present file, and says whether there is one to go back to. */
  private close(): boolean {
    const { conditionals, guard, outerItems, path } = this.file;
    for (const { at } of conditionals.splice(0)) this.reporter.error(at, "unterminated conditional directive");
    if (this.files.length === 1) return false;
    if (guard && outerItems === 1 && !this.guards.has(path)) this.guards.set(path, guard);
    this.files.pop();
    this.file = this.files[this.files.length - 1];
    return true;
  }

  /** The next token of the files that is not part of a directive. */
  private read(): Token {
    for (;;) {
      const { file } = this;
      const token = file.lexer.next();
      if (token.kind === "end") {
        if (this.close()) continue;
        return token;
      }
      this.checkTokenCount(token, ++this.tokensRead);
      if (file.conditionals.length === 0) file.outerItems++;
      if (token.text !== "#" || !file.lexer.startedLine) return token;
      const name = file.lexer.nextInLine();
      const pragma = name && this.directive(name, this.restOfLine());
      if (pragma) return pragma;
    }
  }

  private checkTokenCount(at: Token, count: number): void {
    if (count > LIMITS.tokens) this.reporter.fatal(at, `the program has more than ${LIMITS.tokens} tokens`);
  }

  private restOfLine(): Token[] {
    const { lexer } = this.file;
    const tokens: Token[] = [];
    for (let token = lexer.nextInLine(); token; token = lexer.nextInLine()) {
      this.checkTokenCount(token, ++this.tokensRead);
      tokens.push(token);
    }
    return tokens;
  }

  /** Returns a pragma that the parser must see. */
  private directive(name: Token, rest: Token[]): Token | undefined {
    if (name.text === "pragma") return this.pragmas.obey(name, rest);
    if (name.text === "define" || name.text === "undef") this.define(name, rest);
    else if (name.text === "include") this.include(name, rest);
    else if (name.text === "line") this.setLine(name, this.expander.expandAll(rest, name));
    else if (name.kind === "number") this.setLine(name, [name, ...rest]);
    else if (name.text === "error") this.reporter.error(name, textOf(rest) || "#error");
    else if (name.text === "warning") this.reporter.warning(name, textOf(rest) || "#warning");
    else if (opensConditional(name)) this.openConditional(name, rest);
    else if (endsBranch(name)) {
      if (!this.nextBranch(name, rest)) this.skipBranches();
    } else this.reporter.error(name, `invalid preprocessing directive${suggestion(name.text, DIRECTIVES)}`);
    return undefined;
  }

  private isMacroName(directive: Token, name: Token | undefined): name is Token {
    if (name?.kind === "identifier" && name.text !== "defined") return true;
    this.reporter.error(name ?? directive, `expected a macro name after '${directive.text}'`);
    return false;
  }

  private define(directive: Token, [name, ...rest]: Token[]): void {
    if (!this.isMacroName(directive, name)) return;
    const macro = directive.text === "define" ? parseMacro(name, rest, this.reporter) : undefined;
    const old = this.expander.macros.get(name.text);
    if (macro && old && old.name.file !== BUILT_IN_FILE && !isSameDefinition(macro, old)) {
      this.reporter.warning(name, `'${name.text}' macro redefined`);
      this.reporter.note(old.name, "previous definition is here");
    }
    this.expander.macros.set(name.text, macro ?? null);
  }

  private isDefined(directive: Token, name: Token | undefined): boolean {
    return (
      this.isMacroName(directive, name) && (name.text === "__has_include" || this.expander.find(name.text) !== null)
    );
  }

  private test(directive: Token, rest: Token[]): boolean {
    if (directive.text.endsWith("def")) return this.isDefined(directive, rest[0]) !== directive.text.endsWith("ndef");
    const tokens = this.expander.expandAll(rest, directive, (token) => {
      if (token.text !== "defined" && token.text !== "__has_include") return token;
      const operand = this.readOperand(token);
      const holds =
        token.text === "defined"
          ? this.isDefined(token, operand[0])
          : this.findHeader(token, operand, false) !== undefined;
      return tokenAt(token, "number", holds ? "1" : "0");
    });
    return evaluateCondition(tokens, directive, this.reporter);
  }

  /** One token, or those in parentheses, unexpanded. */
  private readOperand(operator: Token): Token[] {
    const tokens: Token[] = [];
    for (;;) {
      const token = this.expander.nextUnexpanded();
      if (token.kind === "end") this.reporter.fatal(operator, `incomplete operand of '${operator.text}'`);
      if (tokens.length > 0 && token.text === ")") return tokens.slice(1);
      tokens.push(token);
      if (tokens[0].text !== "(") return tokens;
    }
  }

  private openConditional(name: Token, rest: Token[]): void {
    const { file } = this;
    if (file.outerItems === 1 && file.conditionals.length === 0 && name.text === "ifndef") file.guard = rest[0]?.text;
    const taken = this.test(name, rest);
    file.conditionals.push({ at: name, taken, sawElse: false });
    if (!taken) this.skipBranches();
  }

  /** Obeys `#elif`, `#else` or `#endif`, and says whether the text after it is compiled. */
  private nextBranch(name: Token, rest: Token[]): boolean {
    const { conditionals } = this.file;
    const open = name.text === "endif" ? conditionals.pop() : conditionals.at(-1);
    if (!open) this.reporter.error(name, `#${name.text} without #if`);
    if (!open || name.text === "endif") return true;
    if (open.sawElse) this.reporter.error(name, `#${name.text} after #else`);
    if (conditionals.length === 1) this.file.guard = undefined;
    open.sawElse = name.text === "else";
    if (open.taken) return false;
    open.taken = open.sawElse || this.test(name, rest);
    return open.taken;
  }

  private skipBranches(): void {
    const { lexer } = this.file;
    let depth = 0;
    for (let token = lexer.next(); token.kind !== "end"; token = lexer.next()) {
      const name = token.text === "#" && lexer.startedLine ? lexer.nextInLine() : undefined;
      if (!name) continue;
      if (opensConditional(name)) depth++;
      else if (depth > 0) depth -= name.text === "endif" ? 1 : 0;
      else if (endsBranch(name) && this.nextBranch(name, this.restOfLine())) return;
    }
  }

  private findHeader(directive: Token, rest: Token[], required: boolean): Header | undefined {
    const at = rest[0] ?? directive;
    const written = textOf(at.kind === "string" || at.text === "<" ? rest : this.expander.expandAll(rest, directive));
    const match = /^"([^"]{1,4096})"|^<([^>]{1,4096})>/.exec(written);
    if (!match) return void this.reporter.error(at, 'expected "FILENAME" or <FILENAME>');
    if (++this.includeCount > LIMITS.includes)
      this.reporter.fatal(at, `more than ${LIMITS.includes} files are included`);
    const name = match[1] ?? match[2];
    const header = this.finder.find(name, !match[1], this.file.path);
    if (header || !required) return header;
    const hint = suggestion(name, Object.keys(this.settings.headers ?? {}));
    const usual = this.settings.readHeader
      ? "check its name, and the folders given with -I"
      : "pass its text in the 'headers' setting";
    const { headerAdvice = usual } = this.settings;
    return this.reporter.fatal(at, `'${name}' file not found${hint || `; ${headerAdvice}`}`);
  }

  private include(directive: Token, rest: Token[]): void {
    const header = this.findHeader(directive, rest, true);
    if (!header) return;
    const guard = this.guards.get(header.path);
    if (guard === true || (guard && this.expander.find(guard))) return;
    if (this.files.length > LIMITS.includeDepth) {
      this.reporter.fatal(
        rest[0],
        `#include is nested more than ${LIMITS.includeDepth} deep; add '#pragma once' to the header`,
      );
    }
    this.open(header, rest[0]);
  }

  private setLine(directive: Token, [number, file]: Token[]): void {
    const { lexer } = this.file;
    if (!/^\d{1,10}$/.test(number?.text) || Number(number.text) > 2 ** 31 - 1) {
      this.reporter.error(number ?? directive, "#line needs a line number");
    } else if (file && file.kind !== "string") this.reporter.error(file, "invalid file name for #line");
    else {
      lexer.line = Number(number.text) - 1;
      if (file) lexer.file = unquote(file.text);
    }
  }

  private pragmaOperator(at: Token): void {
    const [open, string, close] = [this.expander.next(), this.expander.next(), this.expander.next()];
    if (open.text !== "(" || string.kind !== "string" || close.text !== ")") {
      this.reporter.fatal(at, "_Pragma takes a parenthesized string literal");
    }
    const tokens = lex(unquote(string.text)).slice(0, -1);
    this.tokensRead += tokens.length;
    this.checkTokenCount(at, this.tokensRead);
    const pragma = this.pragmas.obey(
      at,
      tokens.map(({ kind, text, spaced }) => tokenAt(at, kind, text, spaced)),
    );
    if (pragma) this.expander.putBack(pragma);
  }
}

function opensConditional({ text }: Token): boolean {
  return text === "if" || text === "ifdef" || text === "ifndef";
}

function endsBranch({ text }: Token): boolean {
  return /^(elif|elifdef|elifndef|else|endif)$/.test(text);
}

function describeStray(text: string): string {
  const quote = /^L?(["'])/.exec(text)?.[1];
  if (quote) return `missing terminating ${quote} character`;
  const code = text.codePointAt(0) ?? 0;
  const shown = code > 32 && code < 127 ? `'${text}'` : `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
  return `unexpected character ${shown}${text === UNDECODED ? `: ${NOT_UTF_8}` : ""}`;
}
