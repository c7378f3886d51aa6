// Tokens, and the places that they came from. A token is also an IR position.

import type { Position } from "../errors.js";

/** One reading of one file. */
export interface Source {
  readonly text: string;
  readonly includedFrom?: Location;
}

/** A place to report. With a source, its line is shown with a caret. */
export interface Location extends Position {
  readonly source?: Source;
  readonly offset?: number;
  /** Set inside a macro's body. The position is then that of the outermost macro's use. */
  readonly expansion?: Expansion;
}

export interface Expansion {
  readonly macro: string;
  /** The token in the macro's definition. */
  readonly spelling: Location;
  readonly outer: Expansion | undefined;
}

/**
 * Keywords are identifiers. A number is any preprocessing number, valid or not. Strings and characters keep their
 * quotes and escapes. Digraphs have their usual spelling. A pragma's text is its tokens after macro expansion, joined
 * by single spaces: `unroll 4`, `pack ( push , 1 )`. An `other` token is a stray character or an unclosed quote.
 */
export type TokenKind = "identifier" | "number" | "string" | "character" | "punctuator" | "pragma" | "other" | "end";

export interface Token extends Location {
  readonly kind: TokenKind;
  readonly text: string;
  readonly source: Source;
  readonly offset: number;
  readonly expansion: Expansion | undefined;
  /** Follows white space. */
  readonly spaced: boolean;
  /** Names a macro, but was met inside that macro's expansion and so is never expanded. */
  readonly frozen: boolean;
}

/** Makes a token at the position of `at`. Every token is made here or in the lexer, so that all have one shape. */
export function tokenAt(
  at: Token,
  kind: TokenKind,
  text: string,
  spaced: boolean = at.spaced,
  expansion: Expansion | undefined = at.expansion,
  frozen = false,
): Token {
  const { file, line, column, source, offset } = at;
  return { kind, text, file, line, column, source, offset, expansion, spaced, frozen };
}

/** A copy for the IR, which must not keep the source alive. */
export const positionOf = ({ file, line, column }: Position): Position => ({ file, line, column });
