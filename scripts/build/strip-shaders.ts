// Shrinks the device code of the built-in library and of the runtime for the published package.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

const LIBRARY = join(import.meta.dirname, "../../shaders/builtins");

const LITERAL_OR_COMMENT = /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\/.*|\/\*[\s\S]*?\*\//g;
/** From a head at column 0 to the closing brace, which ends that line or stands at column 0. */
const FUNCTION = /^\w[^={;]*\)\s*\{(?:.*\}$|[\s\S]*?^\})/gm;
/** A directive, an attribute, or a lower-case word that is not a member, a call or part of a number. */
const DIRECTIVE_OR_WORD = /#.*|__attribute__\(\(.*?\)\)|(?<![\w.]|->)[a-z]\w*\b(?!\s*\()/g;
const KEYWORD =
  /^(do|else|case|default|break|continue|return|goto|const|volatile|static|inline|global|local|constant|private|struct|union|sizeof|true|false|void|bool|(un)?signed|(u?(char|short|int|long)|half|float|double)\d*|\w+_t|\w+_only|(gen|lane)type)$/;
const LETTERS = "xyabcdefghijklmnopqrstuvwz";

/** Drops comments and blank lines. An indented line keeps one space, so that only definitions start at column 0. */
export function stripSource(source: string): string {
  return source
    .replace(LITERAL_OR_COMMENT, (_, literal?: string) => literal ?? " ")
    .replace(/^[ \t]+/gm, " ")
    .replace(/\s*\n/g, "\n")
    .replace(/^\n/, "");
}

const shortName = (index: number): string => LETTERS[index % 26] + (Math.floor(index / 26) || "");

/** The library's own names all start with two underscores, so every other lower-case word is a local. */
function shortenLocals(definition: string): string {
  const names = new Map<string, string>();
  return definition.replace(DIRECTIVE_OR_WORD, (word) => {
    if (/^[#_]/.test(word) || KEYWORD.test(word)) return word;
    names.set(word, names.get(word) ?? shortName(names.size));
    return `${names.get(word)}`;
  });
}

/** Keeps only the spaces that part words, operators, or `0xfe` from a sign, and the line ends around directives. */
function squeeze(source: string): string {
  const tight = (code: string): string =>
    code
      .replace(/\s+/g, " ")
      .replace(/(?<=\w) (?=\w)|(?<=[-+&|/]) (?=[-+&|*])|(?<=\b\d[\w.]*[ep]) |( )/gi, (space, spare) =>
        spare ? "" : space,
      );
  return source
    .split(/\s*^ ?(#.*)\n/m)
    .map((part, index) =>
      index % 2 ? part.replace(/^(#\w+ \w+(?:\(.*?\))? ?)(.*)/, (_, head, rest) => head + tight(rest)) : tight(part),
    )
    .filter(Boolean)
    .join("\n");
}

/** `macros` lists the whole library's. Function names stay, since the WGSL and the compiler use them. */
export function minifyLibrary(source: string, macros: readonly string[]): string {
  const renamed = stripSource(source)
    .replace(FUNCTION, shortenLocals)
    .replace(/\b__\w+/g, (name) => (macros.includes(name) ? `_${macros.indexOf(name)}` : name));
  return `${squeeze(renamed)}\n`;
}

export function librarySources(): string[] {
  const paths = readdirSync(LIBRARY, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".cl"));
  return paths.sort().map((path) => readFileSync(join(LIBRARY, path), "utf8"));
}

export const macrosOf = (sources: readonly string[]): string[] => sources.join("\n").match(/(?<=^#define )\w+/gm) ?? [];

export function stripShaders(): Plugin {
  const macros = macrosOf(librarySources());
  return {
    name: "strip-shaders",
    apply: "build",
    enforce: "pre",
    load: {
      filter: { id: /\/shaders\/(builtins|runtime)\/.*\?raw$/ },
      handler(id) {
        const source = readFileSync(id.replace(/\?raw$/, ""), "utf8");
        const small = id.endsWith(".cl?raw") ? minifyLibrary(source, macros) : stripSource(source);
        return `export default ${JSON.stringify(small)};`;
      },
    },
  };
}
