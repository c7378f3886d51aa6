// Cuts the library's OpenCL C into top-level definitions and finds each one's name, without parsing any of it.

import { addTo } from "../../../src/compiler/maps.js";

const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//g;
const ATTRIBUTE = /__attribute__\s*\(\(.*?\)\)+/g;
const DIRECTIVE_OR_DELIMITER = /#.*|[{};]/g;

function declaredName(text: string): string | undefined {
  if (text.startsWith("#")) return /^#\s*define\s+(\w+)/.exec(text)?.[1];
  if (text.startsWith("typedef")) return /(\w+)\s*;$/.exec(text)?.[1];
  return /(\w+)\s*[([=]/.exec(text.replace(ATTRIBUTE, ""))?.[1];
}

function* definitionsIn(file: string): Generator<string> {
  const source = file.replace(COMMENT, "");
  let start = 0;
  let depth = 0;
  let isFunction = false;
  for (const { 0: token, index } of source.matchAll(DIRECTIVE_OR_DELIMITER)) {
    if (token === "{" && depth++ === 0) isFunction = source.slice(start, index).trimEnd().endsWith(")");
    if (token === "}") depth--;
    if (depth > 0 || (token === "}" && !isFunction)) continue;
    const end = index + token.length;
    yield source.slice(start, end).trim();
    start = end;
  }
}

/** Adds the text of every function, table, typedef and macro in `files` to `byName`. */
export function indexDefinitions(files: Iterable<string>, byName = new Map<string, string[]>()): Map<string, string[]> {
  for (const file of files) {
    for (const text of definitionsIn(file)) {
      const name = declaredName(text);
      if (name) addTo(byName, name, text);
    }
  }
  return byName;
}
