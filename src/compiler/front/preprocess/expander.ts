// Expands macros in a stream of tokens. Expansions wait on a stack, and a macro is switched off while its own is
// there, so each token is handled once for each macro that it passes through.

import { LIMITS } from "../../limits.js";
import type { Reporter } from "../diagnostics.js";
import { type Token, tokenAt } from "../token.js";
import { BUILT_IN_FILE, lex } from "./lexer.js";
import { type Macro, parseMacro, quote, substitute, textOf, withSpace } from "./macros.js";
import { QUERY } from "./predefined.js";

/** An empty argument takes the memory of this many tokens. */
const TOKENS_PER_LIST = 4;

interface Pending {
  readonly tokens: readonly Token[];
  index: number;
  readonly macro: Macro | undefined;
}

export class Expander {
  /** `null` marks a name that is known not to be a macro. */
  readonly macros = new Map<string, Macro | null>();
  /** Off for text that has been preprocessed already. */
  enabled = true;
  private readonly stack: Pending[] = [];
  private depth = 0;
  private counter = 0;
  private tokensSpent = 0;
  private charactersSpent = 0;

  constructor(
    private readonly reporter: Reporter,
    private readonly readFile: () => Token,
    /** Gives the `#define` line of a macro that the program has not defined itself. */
    private readonly findDefinition: (name: string) => string | undefined,
    private readonly answerQuery?: (query: string, name: string) => boolean,
  ) {}

  find(name: string): Macro | null {
    let macro = this.macros.get(name);
    if (macro === undefined) {
      const line = this.findDefinition(name);
      const tokens = line === undefined ? undefined : lex(line);
      macro = (tokens && parseMacro(tokens[2], tokens.slice(3, -1), this.reporter)) ?? null;
      this.macros.set(name, macro);
    }
    return macro;
  }

  /** The next token after expansion. */
  next(): Token {
    for (let spaced = false; ; ) {
      const token: Token = spaced ? withSpace(this.nextUnexpanded(), true) : this.nextUnexpanded();
      if (token.kind !== "identifier" || token.frozen || !this.enabled) return token;
      const macro = this.find(token.text);
      if (!macro) return token;
      const args = macro.parameters ? this.readArguments(token, macro, macro.parameters.size) : [];
      if (!args) return token;
      const computed = macro.name.file === BUILT_IN_FILE ? this.compute(token, args) : undefined;
      if (computed) return computed;
      this.spend(token, 1, 0);
      const tokens = substitute(macro, {
        name: token,
        args,
        reporter: this.reporter,
        expand: (argument) => this.expandAll(argument, token),
        spend: (count, characters) => this.spend(token, count, characters),
      });
      spaced = tokens.length === 0 && token.spaced;
      macro.active = true;
      this.stack.push({ tokens, index: 0, macro });
    }
  }

  nextUnexpanded(): Token {
    const { stack } = this;
    while (stack.length > 0) {
      const top = stack[stack.length - 1];
      if (top.index < top.tokens.length) {
        const token = top.tokens[top.index++];
        const freezes = token.kind === "identifier" && !token.frozen && this.macros.get(token.text)?.active;
        return freezes ? tokenAt(token, token.kind, token.text, token.spaced, token.expansion, true) : token;
      }
      if (top.macro) top.macro.active = false;
      stack.pop();
    }
    return this.readFile();
  }

  putBack(token: Token): void {
    this.stack.push({ tokens: [token], index: 0, macro: undefined });
  }

  /** Expands tokens on their own. `rewrite` may replace each result, and may read further tokens to do so. */
  expandAll(tokens: readonly Token[], at: Token, rewrite?: (token: Token) => Token): Token[] {
    if (++this.depth > LIMITS.macroDepth) {
      this.reporter.fatal(at, `macro calls are nested more than ${LIMITS.macroDepth} deep`);
    }
    this.putBack(tokenAt(at, "end", ""));
    this.stack.push({ tokens, index: 0, macro: undefined });
    const output: Token[] = [];
    for (let token = this.next(); token.kind !== "end"; token = this.next()) {
      this.spend(at, 1, 0);
      output.push(rewrite ? rewrite(token) : token);
    }
    this.depth--;
    return output;
  }

  /** Gives nothing if no call follows the name, or after reporting a bad one. */
  private readArguments(name: Token, macro: Macro, count: number): Token[][] | undefined {
    const open = this.nextUnexpanded();
    if (open.text !== "(") {
      this.putBack(open);
      return undefined;
    }
    const args = this.splitArguments(name, macro.variadic ? count : Number.POSITIVE_INFINITY);
    if (count === 0 && args[0].length === 0) args.shift();
    if (macro.variadic && args.length === count - 1) args.push([]);
    if (args.length === count) return args;
    const amount = args.length > count ? "many" : "few";
    this.reporter.error(name, `too ${amount} arguments provided to macro '${name.text}', which takes ${count}`);
    this.reporter.note(macro.name, `macro '${name.text}' defined here`);
    return undefined;
  }

  /** Reads up to the `)` of a call. After `most` arguments have begun, commas belong to the last. */
  private splitArguments(name: Token, most: number): Token[][] {
    const args: Token[][] = [[]];
    for (let depth = 0; ; ) {
      const token = this.nextUnexpanded();
      this.spend(name, 1, 0);
      if (token.kind === "end") this.reporter.fatal(name, `unterminated call of macro '${name.text}'`);
      if (token.text === "(") depth++;
      else if (token.text === ")" && depth-- === 0) return args;
      if (token.text === "," && depth === 0 && args.length < most) {
        this.spend(name, TOKENS_PER_LIST, 0);
        args.push([]);
      } else args[args.length - 1].push(token);
    }
  }

  /** The value of a predefined macro that changes from use to use. */
  private compute(name: Token, args: readonly Token[][]): Token | undefined {
    if (QUERY.test(name.text)) {
      return tokenAt(name, "number", this.answerQuery?.(name.text, textOf(args[0])) ? "1" : "0");
    }
    switch (name.text) {
      case "__LINE__":
        return tokenAt(name, "number", `${name.line}`);
      case "__COUNTER__":
        return tokenAt(name, "number", `${this.counter++}`);
      case "__FILE__":
        this.spend(name, 1, name.file.length);
        return tokenAt(name, "string", quote(name.file));
      default:
        return undefined;
    }
  }

  private spend(at: Token, tokens: number, characters: number): void {
    this.tokensSpent += tokens;
    this.charactersSpent += characters;
    if (this.tokensSpent > LIMITS.expandedTokens) {
      this.reporter.fatal(at, `macro expansion handles more than ${LIMITS.expandedTokens} tokens`);
    }
    if (this.charactersSpent > LIMITS.madeCharacters) {
      this.reporter.fatal(at, `macro expansion makes more than ${LIMITS.madeCharacters} characters`);
    }
  }
}
