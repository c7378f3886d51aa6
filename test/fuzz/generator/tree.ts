// Generated source, as a tree of text. The tree records how each part may be simplified without making the program
// undefined, so a guard such as a divisor's `| 1` can never be shrunk away.

export type Part = string | number | Tree | readonly Part[];

export interface Tree {
  parts: readonly Part[];
  /** A node may be replaced by one inside it with the same role: a statement, or an expression of one type. */
  readonly role?: string;
  /** It may also be replaced by this text. */
  readonly simplest?: string;
}

export function code(strings: TemplateStringsArray, ...values: Part[]): Tree {
  return { parts: strings.flatMap((text, i) => (i < values.length ? [text, values[i]] : [text])) };
}

export const commas = (parts: readonly Part[]): Part => parts.map((part, i) => (i > 0 ? [", ", part] : part));

export const statement = (part: Part): Tree => ({ parts: [part, "\n"], role: "statement", simplest: "" });

/** Something that may be deleted whole, but whose statements mean nothing outside it. */
export const sealed = (part: Part): Tree => ({ parts: [part, "\n"], role: "sealed", simplest: "" });

export const isTree = (part: Part): part is Tree => typeof part === "object" && "parts" in part;

export function flatten(part: Part): string {
  if (typeof part !== "object") return `${part}`;
  return (isTree(part) ? part.parts : part).map(flatten).join("");
}

/** The text, indented. */
export function print(part: Part): string {
  let depth = 0;
  let text = "";
  for (const line of flatten(part).split("\n")) {
    if (line.startsWith("}")) depth--;
    if (line) text += `${"  ".repeat(depth)}${line}\n`;
    if (line.endsWith("{")) depth++;
  }
  return text;
}
