// Prints preprocessed tokens as a source that needs no headers and keeps their files and lines.

import type { Token } from "../token.js";
import { quote } from "./macros.js";

/** A larger gap between lines takes a `#line`, and a larger one between tokens is shortened. */
const MAX_BLANK_LINES = 8;
const MAX_PADDING = 120;

export function printTokens(tokens: readonly Token[], opener = ""): string {
  // Switches macros off, so that a name which the program undefined stays as it is.
  let text = `${opener}#pragma cleat preprocessed`;
  let last: Token | undefined;
  let column = 1;
  for (const token of tokens) {
    if (token.kind === "end") break;
    const lineChange = lineChangeBetween(last, token);
    if (lineChange) column = 1;
    const leastPadding = column === 1 || touches(last, token) ? 0 : 1;
    const padding = Math.min(MAX_PADDING, Math.max(token.column - column, leastPadding));
    text += `${lineChange}${" ".repeat(padding)}${token.kind === "pragma" ? "#pragma " : ""}${token.text}`;
    column += padding + token.text.length;
    last = token;
  }
  return `${text}\n`;
}

/** What takes the text from one token's line to the next's. A pragma has a line to itself. */
function lineChangeBetween(last: Token | undefined, token: Token): string {
  if (last?.file !== token.file) return `\n#line ${token.line} ${quote(token.file)}\n`;
  const gap = token.line - last.line;
  if (gap > 0 && gap <= MAX_BLANK_LINES) return "\n".repeat(gap);
  return gap || token.kind === "pragma" || last.kind === "pragma" ? `\n#line ${token.line}\n` : "";
}

/** Whether the source has nothing between two tokens, so that they will not run together. */
const touches = (last: Token | undefined, token: Token): boolean =>
  !!last && !last.expansion && !token.expansion && last.offset + last.text.length === token.offset;
