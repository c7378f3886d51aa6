// The traces that a file leaves when it was saved in one encoding and read as UTF-8.

import type { Reporter } from "../diagnostics.js";
import type { Token } from "../token.js";

/** What a decoder puts in place of bytes that it cannot read. */
export const UNDECODED = "\uFFFD";
export const NOT_UTF_8 = "the file's encoding is not UTF-8, but perhaps Latin-1; save it as UTF-8";

/** UTF-16 has a zero byte beside each ASCII character, and may start with two bytes that are no UTF-8. */
export function checkNotUtf16(text: string, file: string, reporter: Reporter): void {
  const start = text.slice(0, 16).replace(/^(\uFFFD{1,2}|\u00FF\u00FE|\u00FE\u00FF)/, "");
  if (!/^\0?([^\0]\0){3}/.test(start)) return;
  reporter.fatal({ file, line: 1, column: 1 }, "the file's encoding is UTF-16; save it as UTF-8");
}

/** The lost byte would become three, and change the literal's size and contents. */
export function checkLiteral(literal: Token, reporter: Reporter): void {
  if (!literal.text.includes(UNDECODED)) return;
  reporter.error(literal, `this literal holds U+FFFD in place of a character: ${NOT_UTF_8}`);
}
