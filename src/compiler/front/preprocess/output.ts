// Prints preprocessed tokens as a source that needs no headers and keeps their files and lines.

import type { Token } from "../token.js";
import { quote } from "./macros.js";

/** A larger gap between lines takes a `#line`, and a larger one between tokens is shortened. */
const MAX_BLANK_LINES = 8;
const MAX_PADDING = 120;

export function printTokens(tokens: readonly Token[]): string {
  // Switches macros off, so that a name which the program undefined stays as it is.
  let text = "#pragma cleat preprocessed";
  let last: Token | undefined;
  let column = 1;
  for (const token of tokens) {
    if (token.kind === "end") break;
    const gap = last?.file === token.file ? token.line - last.line : -1;
    const ownLine = token.kind === "pragma" || last?.kind === "pragma";
    if (gap > 0 && gap <= MAX_BLANK_LINES) text += "\n".repeat(gap);
    else if (gap !== 0 || ownLine)
      text += `\n#line ${token.line}${last?.file === token.file ? "" : ` ${quote(token.file)}`}\n`;
    if (gap !== 0 || ownLine) column = 1;
    const touches = last && !last.expansion && !token.expansion && last.offset + last.text.length === token.offset;
    const padding = Math.min(MAX_PADDING, Math.max(token.column - column, column === 1 || touches ? 0 : 1));
    text += `${" ".repeat(padding)}${token.kind === "pragma" ? "#pragma " : ""}${token.text}`;
    column += padding + token.text.length;
    last = token;
  }
  return `${text}\n`;
}
