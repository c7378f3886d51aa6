// The state of one parse: the position in the tokens, the scope, and the function being defined.

import { LIMITS } from "../limits.js";
import { addTo } from "../maps.js";
import type { Reporter } from "./diagnostics.js";
import { Rejection, reject } from "./rejection.js";
import { type Entity, Scope } from "./scope.js";
import type { Location, Token } from "./token.js";
import type { CFunction, CObject, Definition, Exit, Goto, Site, Target } from "./tree.js";
import type { NumericType } from "./types.js";

export interface Dialect {
  readonly library: boolean;
  readonly subgroups: boolean;
  /** The type of an unsuffixed floating literal. `Constant` explains `weak`. */
  readonly literals: "double" | "float" | "weak";
}

export interface OpenSwitch {
  readonly type: NumericType;
  readonly cases: Target[];
  readonly seen: Map<unknown, Token>;
}

export interface OpenFunction {
  readonly declared: CFunction;
  readonly definition: Definition;
  readonly labels: Map<string, Target>;
  readonly gotos: Goto[];
  targetCount: number;
  /** Of the statement being parsed. */
  site: Site;
  exit?: Exit;
  next?: Exit;
  switch?: OpenSwitch;
}

const CLOSERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

export class Unit {
  readonly fileScope: Scope;
  /** In order of definition. */
  readonly functions: CFunction[] = [];
  readonly strings = new Map<string, CObject>();
  constantBytes = 0;
  function?: OpenFunction;
  /** Above 0 inside `sizeof` and its like, where a call needs no definition. */
  unevaluated = 0;
  /** `#pragma OPENCL FP_CONTRACT` */
  contracts = true;
  /** `#pragma pack`: the present limit on alignment is last. */
  readonly packing: number[] = [Number.POSITIVE_INFINITY];

  token: Token;
  position = 0;
  private readonly tokens: Token[] = [];
  /** By the position of the token that they stand before. */
  private readonly pragmas = new Map<number, Token[]>();
  private depth = 0;
  private impliedValues = 0;
  private rejections = 0;

  constructor(
    tokens: readonly Token[],
    readonly reporter: Reporter,
    readonly dialect: Dialect,
    public scope: Scope = new Scope(),
  ) {
    this.fileScope = scope;
    for (const token of tokens) {
      if (token.kind !== "pragma") this.tokens.push(token);
      else addTo(this.pragmas, this.tokens.length, token);
    }
    this.token = this.tokens[0];
  }

  peek(distance: number): Token {
    return this.tokens[Math.min(this.position + distance, this.tokens.length - 1)];
  }

  next(): Token {
    const { token } = this;
    if (token.kind !== "end") this.token = this.tokens[++this.position];
    return token;
  }

  is(text: string): boolean {
    return this.token.text === text;
  }

  get atEnd(): boolean {
    return this.token.kind === "end";
  }

  accept(text: string): boolean {
    return this.is(text) && !!this.next();
  }

  /** A closing bracket's error points to `opener` too. */
  expect(text: string, opener?: Token): Token {
    if (this.is(text)) return this.next();
    return reject(this.token, `expected '${text}'`, { at: opener, message: `to match this '${opener?.text}'` });
  }

  /** A semicolon missing at the end of a line is reported there, and parsing goes on as if it stood there. */
  expectSemicolon(after: string): void {
    if (this.accept(";")) return;
    const last = this.peek(-1);
    const width = last.expansion ? 0 : last.text.length;
    const at: Location = { ...last, column: last.column + width, offset: last.offset + width };
    if (last.line === this.token.line && !this.is("}")) reject(at, `expected ';' after ${after}`);
    this.reporter.error(at, `expected ';' after ${after}`);
  }

  /** Gives, once, the pragmas that stand just before the present token. */
  takePragmas(): readonly Token[] | undefined {
    const pragmas = this.pragmas.get(this.position);
    if (pragmas) this.pragmas.delete(this.position);
    return pragmas;
  }

  /** Counts a level of nesting until `leave`, or until a rejection is caught. */
  enter(): void {
    if (++this.depth <= LIMITS.nesting) return;
    this.reporter.fatal(this.token, `nesting is deeper than the limit of ${LIMITS.nesting}; split this into parts`);
  }

  leave(levels = 1): void {
    this.depth -= levels;
  }

  /** Counts values that cost no token of their own. */
  imply(count: number, at: Token): void {
    this.impliedValues += count;
    if (this.impliedValues <= LIMITS.impliedValues) return;
    const what = "ranges and initializer strings stand for more values than the limit";
    this.reporter.fatal(at, `${what} of ${LIMITS.impliedValues}; use a loop, or pass the data in a buffer`);
  }

  scoped<T>(parse: () => T): T {
    const outer = this.scope;
    this.scope = new Scope(outer);
    try {
      return parse();
    } finally {
      this.scope = outer;
    }
  }

  declare(name: Token, entity: Entity): void {
    const earlier = this.scope.names.get(name.text);
    if (earlier && earlier.kind !== "invalid") {
      reject(name, `redefinition of '${name.text}'`, { at: earlier.at, message: "previous definition is here" });
    }
    this.scope.names.set(name.text, entity);
  }

  /**
   * Runs `parse`. If that is rejected, reports why and skips to the end of what it was parsing: past a `;` or a
   * block's `}`, or with `closer` up to that bracket.
   */
  recover<T>(parse: () => T, closer?: string): T | undefined {
    const { position, depth } = this;
    try {
      return parse();
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      this.report(error);
      this.depth = depth;
      this.skip(position, closer);
      return undefined;
    }
  }

  report({ at, message, notes }: Rejection): void {
    if (!message) return;
    // A macro can repeat one error any number of times, and the reporter counts that once.
    if (++this.rejections > 2 * LIMITS.errors) this.reporter.throwIfFailed();
    this.reporter.error(at, message);
    for (const note of notes) if (note.at) this.reporter.note(note.at, note.message);
  }

  private skip(start: number, closer?: string): void {
    const failedAt = this.position;
    const open: string[] = [];
    this.position = start;
    this.token = this.tokens[start];
    while (!this.atEnd) {
      const { text } = this.token;
      const passed = this.position >= failedAt;
      const inBraces = open.includes("{");
      if (passed && !inBraces && (text === "}" || (closer && (text === "{" || (text === closer && !open.length)))))
        break;
      this.next();
      if (text === "(" || text === "[" || text === "{") open.push(text);
      else if (Object.hasOwn(CLOSERS, text) && open.includes(CLOSERS[text])) {
        open.length = open.lastIndexOf(CLOSERS[text]);
      }
      if (open.length > LIMITS.nesting) this.reporter.throwIfFailed();
      if (closer || this.position < failedAt) continue;
      if (text === ";" ? !inBraces : text === "}" && !open.length && !this.is(";") && !this.is(",")) break;
    }
    if (this.position === start && !closer) this.next();
  }
}
