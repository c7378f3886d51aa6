// Reads typed values: numbers as C or JSON write them, with the names of fields if the user likes.

import { type Column, type Data, type ElementType, enteredColumns, packValues, type Value } from "./elements.js";

const WORDS: ReadonlyMap<string, Value> = new Map([
  ["true", 1],
  ["false", 0],
  ["nan", Number.NaN],
  ["inf", Number.POSITIVE_INFINITY],
  ["infinity", Number.POSITIVE_INFINITY],
]);

/** Integers of many digits become bigints, so that none of the digits is lost. */
export function parseNumber(text: string): Value | undefined {
  const [, sign, body] = /^([-+−]?)(.*)$/s.exec(text.toLowerCase()) as RegExpExecArray;
  const [, integer] = /^(0x[\da-f]+|\d+)(?:u?l{0,2}|l{1,2}u)$/.exec(body) ?? [];
  const [, real] = /^((?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)[fh]?$/.exec(body) ?? [];
  const digits = integer ?? real;
  const size = integer?.length > 15 ? BigInt(integer) : digits ? Number(digits) : WORDS.get(body);
  return size !== undefined && sign && sign !== "+" ? -size : size;
}

type Token = { readonly field: string } | { readonly text: string } | { readonly value: Value } | "open" | "close";

const TOKEN =
  /(?:\.(?<designated>\w+)\s*=|"?(?<key>[a-z_]\w*)"?\s*:)|"(?<text>[^"]*)"|'(?<letter>[ -~])'|(?<word>[{}[\]]|[^\s,;{}[\]]+)/gi;

/** Gives nothing unless the whole text is a list of literals. */
function tokenise(list: string): Token[] | undefined {
  const tokens: Token[] = [];
  for (const { groups = {} } of list.matchAll(TOKEN)) {
    const { designated, key, text, letter, word } = groups;
    if (designated ?? key) tokens.push({ field: designated ?? key });
    else if (text !== undefined) tokens.push({ text });
    else if (letter) tokens.push({ value: letter.charCodeAt(0) });
    else if ("{[".includes(word)) tokens.push("open");
    else if ("}]".includes(word)) tokens.push("close");
    else {
      const value = parseNumber(word);
      if (value === undefined) return undefined;
      if (/^-?0\d+$/.test(word)) {
        throw new Error(`"${word}" starts with a zero. Commas separate values, so write a thousand as 1000.`);
      }
      tokens.push({ value });
    }
  }
  return tokens;
}

/** Collects the values of one element after another. */
class Elements {
  readonly values: Value[] = [];
  private readonly columns: readonly Column[];
  private readonly current = new Map<number, Value>();
  private next = 0;

  constructor(private readonly type: ElementType) {
    this.columns = enteredColumns(type);
  }

  add(value: Value): void {
    const { columns, current } = this;
    while (current.has(this.next)) this.next = (this.next + 1) % columns.length;
    current.set(this.next, value);
    this.next = (this.next + 1) % columns.length;
    if (current.size < columns.length) return;
    this.values.push(...columns.map((_, at) => current.get(at) as Value));
    current.clear();
    this.next = 0;
  }

  /** Text in an array is padded with zeros to the array's end. */
  addText(text: string): void {
    const bytes = new TextEncoder().encode(text);
    const [, array] = /^(.*\[)0\]$/.exec(this.columns[this.next].name) ?? [];
    const room = array ? this.columns.filter(({ name }) => name.startsWith(array)).length : bytes.length;
    if (bytes.length > room) throw new Error(`"${text}" is longer than its array of ${room}.`);
    const signed = this.columns[this.next].scalar === "i8";
    for (let at = 0; at < room; at++) this.add(signed ? (bytes[at] << 24) >> 24 : (bytes[at] ?? 0));
  }

  moveTo(field: string): void {
    const open = [...this.columns.keys()].filter(
      (at) => !this.current.has(at) && this.columns[at].name.split(/[.[]/).includes(field),
    );
    if (open.length === 0) throw new Error(`The type ${this.type.name} has no field "${field}" left to fill.`);
    this.next = open.find((at) => at >= this.next) ?? open[0];
  }

  checkComplete(): void {
    if (this.current.size === 0) return;
    const missing = this.columns.find((_, at) => !this.current.has(at))?.name;
    throw new Error(`Each ${this.type.name} takes ${this.columns.length} numbers, and one has none for ${missing}.`);
  }
}

/** Gives nothing if the text is something other than a list of values, such as an expression. */
export function parseValues(list: string, type: ElementType): Data | undefined {
  const tokens = tokenise(list);
  if (!tokens?.length) return undefined;
  const elements = new Elements(type);
  const [only] = tokens;
  if (tokens.length === 1 && typeof only === "object" && "value" in only) {
    // One number stands for every lane, as it does in OpenCL C.
    for (const _ of enteredColumns(type)) elements.add(only.value);
    return packValues(type, elements.values);
  }
  const hasParts = type.columns.some(({ name }) => /[.[]/.test(name));
  let depth = 0;
  for (const token of tokens) {
    if (token === "open") depth++;
    else if (token === "close") {
      if (--depth === 0 || !hasParts) elements.checkComplete();
    } else if ("field" in token) elements.moveTo(token.field);
    else if ("text" in token) elements.addText(token.text);
    else elements.add(token.value);
  }
  elements.checkComplete();
  return elements.values.length > 0 ? packValues(type, elements.values) : undefined;
}
