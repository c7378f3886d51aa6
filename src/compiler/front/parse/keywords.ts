// The reserved words, sorted by what they do in a declaration.

import { reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { Unit } from "../unit.js";

type Role = "word" | "tag" | "typeof" | "qualifier" | "space" | "access" | "storage" | "attribute" | "other";

export interface Keyword {
  readonly role: Role;
  /** Without the underscores of its other spellings. */
  readonly meaning: string;
}

const WORDS: Record<Role, string> = {
  word: "void char short int long float double half bool _Bool signed __signed __signed__ unsigned",
  tag: "struct union enum",
  typeof: "__typeof __typeof__",
  qualifier: "const __const __const__ volatile __volatile __volatile__ restrict __restrict __restrict__",
  space: "global __global local __local constant __constant private __private",
  access: "read_only __read_only write_only __write_only read_write __read_write",
  storage: "typedef extern static auto register inline __inline __inline__ __forceinline _Noreturn kernel __kernel",
  attribute: "__attribute __attribute__ _Alignas",
  other: "if else for while do switch case default break continue return goto sizeof vec_step true false",
};

export const KEYWORDS: ReadonlyMap<string, Keyword> = new Map(
  Object.entries(WORDS).flatMap(([role, words]) =>
    words.split(" ").map((word) => [word, { role, meaning: word.replace(/^_+|_+$/g, "").toLowerCase() } as Keyword]),
  ),
);

/** Whether a token is an identifier that a program may declare. */
export const isName = ({ kind, text }: Token): boolean => kind === "identifier" && !KEYWORDS.has(text);

export const hasRole = ({ text }: Token, ...roles: Role[]): boolean => roles.includes(KEYWORDS.get(text)?.role as Role);

export function identifier(unit: Unit): Token {
  const { token } = unit;
  if (isName(token)) return unit.next();
  // `int local = 1` reads as two specifiers and no name.
  const word = token.kind === "identifier" || !unit.position ? token : unit.peek(-1);
  const misused = word === token ? KEYWORDS.has(word.text) : hasRole(word, "space", "access", "storage");
  if (misused) reject(word, `expected identifier; '${word.text}' is a keyword in OpenCL C`);
  return reject(token, "expected identifier");
}
