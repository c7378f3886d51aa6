// The state of one parse: the position in the tokens, the scope, and the function being defined.

import type { AddressSpace } from "../ir/types.js";
import { LIMITS } from "../limits.js";
import { addTo } from "../maps.js";
import type { LanguageVersion } from "../program.js";
import type { Reporter } from "./diagnostics.js";
import { predefinedNames } from "./predefined-names.js";
import { Rejection, reject } from "./rejection.js";
import { Scope } from "./scope.js";
import type { Location, Token } from "./token.js";
import type { CFunction, CObject, Definition, Entity, Exit, Goto, JumpSite, JumpTarget } from "./tree.js";
import { type NumericType, type PointerType, pointer, type Qualified } from "./types.js";

export interface Dialect {
  readonly library: boolean;
  /** 120 if absent. */
  readonly version?: LanguageVersion;
  /** 32 if absent. */
  readonly addressBits?: 32 | 64;
  /** The type of an unsuffixed floating literal. `Constant` explains `weak`. */
  readonly literals: "double" | "float" | "weak";
}

export interface OpenSwitch {
  readonly type: NumericType;
  readonly cases: JumpTarget[];
  readonly seen: Map<bigint | "default", Token>;
}

export interface OpenFunction {
  readonly declared: CFunction;
  readonly definition: Definition;
  readonly labels: Map<string, JumpTarget>;
  readonly gotos: Goto[];
  targetCount: number;
  /** Of the statement being parsed. */
  site: JumpSite;
  exit?: Exit;
  next?: Exit;
  switch?: OpenSwitch;
}

const NESTING = new Map(Object.entries({ "(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1 }));
const OPENERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

/** 1 for an opening bracket, -1 for a closing one, and 0 for any other token. */
export const nestingOf = ({ text }: Token): number => NESTING.get(text) ?? 0;

export class Unit {
  readonly fileScope: Scope;
  /** In order of definition. */
  readonly functions: CFunction[] = [];
  readonly strings = new Map<string, CObject>();
  /** The variables and compound literals that outlast a function, in order of declaration. */
  readonly statics: CObject[] = [];
  staticBytes = 0;
  function?: OpenFunction;
  /** Above 0 inside `sizeof` and its like, where a call needs no definition. */
  unevaluated = 0;
  /** `#pragma OPENCL FP_CONTRACT` */
  contracts = true;
  /** Whether `cl_khr_subgroup_extended_types` has been enabled by its pragma. */
  extendsSubGroupTypes = false;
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
    public scope: Scope = new Scope(undefined, undefined, predefinedNames(dialect.version, dialect.addressBits)),
  ) {
    this.fileScope = scope;
    for (const token of tokens) {
      if (token.kind === "pragma") addTo(this.pragmas, this.tokens.length, token);
      // GNU's `__extension__` only silences warnings about what follows it.
      else if (token.text !== "__extension__") this.tokens.push(token);
    }
    this.token = this.tokens[0];
  }

  /** Whether the language is OpenCL C 2.0 or later. */
  get isModern(): boolean {
    return (this.dialect.version ?? 120) >= 200;
  }

  get hasLongAddresses(): boolean {
    return this.dialect.addressBits === 64;
  }

  /** The type that a declarator means by a pointer to `to`. */
  pointerTo(to: Qualified): PointerType {
    const space: AddressSpace = to.space ?? (this.isModern ? "generic" : "private");
    return this.sized(pointer(to.type, space, to, to.align));
  }

  /** Gives a pointer its size in memory, which a mere value's type does not know. */
  sized(type: PointerType): PointerType {
    return this.hasLongAddresses ? { ...type, size: 8 } : type;
  }

  /** The tokens from position `start` up to the present one, with nothing between them. */
  textFrom(start: number): string {
    return this.tokens
      .slice(start, this.position)
      .map(({ text }) => text)
      .join("");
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
    const found = this.is(text);
    if (found) this.next();
    return found;
  }

  /** How far ahead the token after the one at `distance` stands. An opening bracket counts with all that it holds. */
  pastGroup(distance: number): number {
    let end = distance;
    let depth = 0;
    do depth += nestingOf(this.peek(end++));
    while (depth > 0 && this.peek(end).kind !== "end");
    return end;
  }

  skipGroup(): void {
    for (let count = this.pastGroup(0); count > 0; count--) this.next();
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
    const what = "ranges, initializer strings and elided braces stand for more values than the limit";
    this.reporter.fatal(at, `${what} of ${LIMITS.impliedValues}; use a loop, or pass the data in a buffer`);
  }

  scoped<T>(parse: () => T, inner: Scope = new Scope(this.scope)): T {
    const outer = this.scope;
    this.scope = inner;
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

  /** Reads again from `start`, since the brackets that are open at the error decide where its statement ends. */
  private skip(start: number, closer?: string): void {
    const failedAt = this.position;
    const open: string[] = [];
    const stopsBefore = (text: string): boolean => {
      if (open.includes("{")) return false;
      return text === "}" || (!!closer && (text === "{" || (text === closer && !open.length)));
    };
    const stopsAfter = (text: string): boolean =>
      text === ";" ? !open.includes("{") : text === "}" && !open.length && !this.is(";") && !this.is(",");
    this.position = start;
    this.token = this.tokens[start];
    while (!this.atEnd && !(this.position >= failedAt && stopsBefore(this.token.text))) {
      const token = this.next();
      if (nestingOf(token) > 0) open.push(token.text);
      else if (nestingOf(token) < 0 && open.includes(OPENERS[token.text]))
        open.length = open.lastIndexOf(OPENERS[token.text]);
      if (open.length > LIMITS.nesting) this.reporter.throwIfFailed();
      if (!closer && this.position >= failedAt && stopsAfter(token.text)) break;
    }
    if (this.position === start && !closer) this.next();
  }
}
